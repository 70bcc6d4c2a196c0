//! Kernels in rust-cuda's style.

use warpmat::custom::Grid;
use warpmat::{Matrix, Result, Vector};
use warpmat_toolkit_tests::namesake;
use warpmat_toolkit_tests::rust_cuda::*;

use crate::common::{assert_refused, device};

#[test]
fn slices_and_pointers() -> Result<()> {
    let dev = device();
    let (a, b) = (dev.vector(&[1.0f32, 2.0, 3.0])?, dev.vector(&[10.0f32, 20.0, 30.0])?);
    let mut c = dev.full([4], -1.0f32)?;
    // SAFETY: `c` is longer than `a`.
    let mut run = |grid| unsafe { dev.run_grid(add::kernel(), grid, (&a, &b, &mut c)) };
    assert_refused(run(Grid::from(2)), &["`add`", "Grid::threads"]);
    assert_refused(run(Grid::from(2).threads([1025, 1, 1])), &["`add`", "1024"]);
    run(Grid::from(2).threads([2, 1, 1]))?;
    assert_eq!(c.to_vec()?, [11.0, 22.0, 33.0, -1.0]);
    Ok(())
}

#[test]
fn coordinates_and_counting_barriers() -> Result<()> {
    let dev = device();
    let mut out: Vector<u32> = dev.zeros([6 * 24 * 4])?;
    // SAFETY: each thread has a row.
    unsafe {
        dev.run_grid(places::kernel(), Grid::new([2, 1, 2]).threads([4, 3, 2]), (&mut out,))
    }?;
    let row = |i: u32| {
        let (block, t) = (i / 24, i % 24);
        [block % 2 * 4 + t % 4, t / 4 % 3, block / 2 * 2 + t / 12, 96, 16, 1 + block % 2 * 2]
    };
    assert_eq!(out.to_vec()?, Vec::from_iter((0..96).flat_map(row)));
    Ok(())
}

#[test]
fn shuffles_keep_to_their_groups() -> Result<()> {
    let dev = device();
    let mut out: Vector<u32> = dev.zeros([4 * 32])?;
    // SAFETY: each thread has a row.
    unsafe { dev.run_grid(shuffles_in_groups::kernel(), 1, (&mut out,)) }?;
    let out = out.to_vec()?;
    let of_lane = |lane: usize| &out[4 * lane..][..4];
    assert_eq!(
        [0, 9, 13, 20].map(of_lane),
        [[3, 99, 3, 99], [11, 99, 12, 1], [11, 10, 99, 5], [19, 17, 23, 99]]
    );
    Ok(())
}

#[test]
fn shared_memory_and_float_atomics() -> Result<()> {
    let dev = device();
    let x: Vec<f32> = (0..640u16).map(|i| f32::from(i % 13)).collect();
    let expected: f32 = (0..640).map(|i| x[i] * x[i ^ 63] + x[i / 64 * 64 + 5]).sum();
    let run = |kernel| {
        let mut sum = dev.vector(&[0.0f32])?;
        // SAFETY: each thread has a value.
        unsafe { dev.run_grid(kernel, 10, (&dev.vector(&x)?, &mut sum)) }?;
        sum.to_vec()
    };
    assert_eq!(run(through_shared_array::kernel())?, [expected]);
    match run(through_shared_static::kernel()) {
        outcome if dev.is_simulator() => assert_refused(outcome, &["needs a GPU", "shared_array!"]),
        outcome => assert_eq!(outcome?, [expected]),
    }
    Ok(())
}

#[test]
fn warps_reduce_and_match_under_any_mask() -> Result<()> {
    let dev = device();
    let values =
        Vec::from_iter((0..32i32).map(|lane| (lane - 11).wrapping_mul(0x1357_9bd1) | 0x40));
    for mask in [u32::MAX, 0x8421_0f36, 1 << 9] {
        let mut out: Vector<u32> = dev.zeros([11 * 32])?;
        // SAFETY: each lane has a value and a row.
        unsafe {
            dev.run_grid(across_lanes::kernel(), 1, (mask, &dev.vector(&values)?, &mut out))
        }?;
        let (out, lanes) = (out.to_vec()?, (0..32).filter(|lane| mask >> lane & 1 == 1));
        let signed =
            |op: fn(i32, i32) -> i32| lanes.clone().map(|at| values[at]).reduce(op).unwrap() as u32;
        let unsigned =
            |op: fn(u32, u32) -> u32| lanes.clone().map(|at| values[at] as u32).reduce(op).unwrap();
        for lane in lanes.clone() {
            let expected = [
                signed(i32::wrapping_add),
                signed(i32::min),
                signed(i32::max),
                unsigned(u32::min),
                unsigned(u32::max),
                unsigned(|a, b| a & b),
                unsigned(|a, b| a | b),
                unsigned(|a, b| a ^ b),
                lanes.clone().filter(|other| other % 6 == lane % 6).map(|other| 1 << other).sum(),
                mask,
                if mask >> 4 & 1 == 1 { 0 } else { mask },
            ];
            assert_eq!(out[11 * lane..][..11], expected, "lane {lane} of {mask:#x}");
        }
    }
    Ok(())
}

#[test]
fn atomics_through_raw_pointers() -> Result<()> {
    let dev = device();
    let (mut wide, mut floats) = (dev.vector(&[0i64, 0, 5, 0, -1, 1, 0])?, dev.full([3], 2.0f32)?);
    // SAFETY: they are as long as it asks.
    unsafe { dev.run_grid(raw_atomics::kernel(), 3, (&mut wide, &mut floats)) }?;
    let (sum, squares) = ((0..192).sum::<i64>(), (0..192).fold(0, |bits, i| bits ^ (i * i)));
    assert_eq!(wide.to_vec()?, [sum << 32, -sum, -191, -1, !255, 255 << 33 | 1, squares]);
    assert_eq!(floats.to_vec()?, [-94.0, -2.0, 2.0]);
    Ok(())
}

#[test]
fn threads_wait_for_each_other_on_raw_atomics() -> Result<()> {
    let dev = device();
    let (mut words, mut order) = (dev.vector(&[63u32, 0, 0])?, dev.zeros([64])?);
    // SAFETY: these are the words that it asks for.
    unsafe { dev.run_grid(take_turns::kernel(), 1, (&mut words, &mut order)) }?;
    assert_eq!(order.to_vec()?, Vec::from_iter((0..64).rev()));
    Ok(())
}

#[test]
fn an_update_of_core_keeps_its_ordering() -> Result<()> {
    let dev = device();
    let (mut arrived, mut parts) = (dev.vector(&[0u32])?, dev.zeros([1000])?);
    // SAFETY: each block has a word.
    unsafe { dev.run_grid(sum_on_last_arrival::kernel(), 1000, (&mut arrived, &mut parts, 3u32)) }?;
    assert_eq!(parts.to_vec()?[0], 3 * 999 * 500u32);
    Ok(())
}

#[test]
fn integers_of_128_bits_become_floats() -> Result<()> {
    let dev = device();
    // The last three lie at a tie of `f64`, just past one, and just past one of `f32`.
    let halves =
        [0, 0, 0, 7, -1, -7, i64::MIN, 0, i64::MAX, -1, 1, 1 << 11, 1, 1 << 11 | 1, 1, 1 << 40 | 1];
    let found: Matrix<f64> = dev.run(from_wide::kernel(), [8], (&dev.vector(&halves)?,))?;
    assert_eq!(found.to_vec()?, Vec::from_iter((0..8).flat_map(|i| from_wide(i, &halves))));
    Ok(())
}

#[test]
fn a_function_for_the_gpu_runs_nowhere_else() -> Result<()> {
    let dev = device();
    let mut out: Vector<u32> = dev.zeros([32])?;
    // SAFETY: each lane has a word.
    match unsafe { dev.run_grid(lanes_by_hand::kernel(), 1, (&mut out,)) } {
        outcome if dev.is_simulator() => assert_refused(outcome, &["`lane_by_hand`", "gpu_only"]),
        outcome => assert_eq!(outcome.and_then(|()| out.to_vec())?, Vec::from_iter(0..32)),
    }
    Ok(())
}

#[test]
fn a_kernel_may_have_lifetimes_and_the_name_of_its_module() -> Result<()> {
    let dev = device();
    let (words, mut out) = (dev.vector(&[4000u32])?, dev.vector(&[0u32])?);
    let [a, b, c] = [1, 20, 300].map(|number| Borrowing(number, Default::default()));
    // SAFETY: each has its word.
    unsafe {
        dev.run_grid(with_lifetimes::kernel(), 1, (a, b, c, &words, &mut out))?;
        dev.run_grid(namesake::kernel(), 1, (&mut out,))?;
    }
    assert_eq!(out.to_vec()?, [4322]);
    Ok(())
}
