//! Kernels in rust-cuda's style.

use warpmat::custom::Grid;
use warpmat::{Result, Vector};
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
