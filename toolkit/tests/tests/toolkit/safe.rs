//! Safe kernels, over every kind of argument.

use warpmat::custom::CompiledOperator;
use warpmat::{Boxes, Device, Jagged, Matrix, Rank, Result, Vector};
use warpmat_std::__private::Instance;
use warpmat_std::launcher::Entry;
use warpmat_toolkit_tests::operators::Compose;
use warpmat_toolkit_tests::safe::*;

use crate::common::{assert_refused, assert_same, device, in_every_layout, large_cases};

fn counting(len: usize) -> Vec<i32> {
    (0..len as i32).map(|i| i * 7 % 23 - 11).collect()
}

#[test]
fn every_element_is_written_around_each_block_edge() -> Result<()> {
    let dev = device();
    // Large outputs take several elements a thread, from a size that depends on the device.
    let large = if dev.is_simulator() { 25 << 10 } else { 1 << 21 };
    let large = large_cases().then_some([large - 1, large, large + 257, large + 1023]);
    for len in [0, 1, 255, 256, 257, 1025].into_iter().chain(large.into_iter().flatten()) {
        let x: Vec<i64> = (0..len as i64).collect();
        let on_device = dev.vector(&x)?;
        let found: Vector<i64> = dev.run(axpy::kernel(), [len], (3, &on_device, &on_device))?;
        assert_same(&found.to_vec()?, &Vec::from_iter(x.iter().map(|x| 4 * x)), len);
    }
    Ok(())
}

#[test]
fn slices_and_outputs_may_have_any_layout() -> Result<()> {
    let (dev, shape) = (device(), [5, 7]);
    let x: Vec<f32> = (0..35u8).map(f32::from).collect();
    let ones = dev.full(shape, 1.0f32)?;
    for input in in_every_layout(&dev, &shape, &x, -1.0)? {
        for mut output in in_every_layout(&dev, &shape, &[0.0; 35], -1.0)? {
            dev.run_into(axpy::kernel(), (2.0, input.view(), &ones), &mut output.view_mut())?;
            let expected = Vec::from_iter(x.iter().map(|x| 2.0 * x + 1.0));
            assert_same(&output.view().to_vec()?, &expected, (input.name, output.name));
        }
    }
    Ok(())
}

#[test]
fn a_view_is_read_by_coordinates() -> Result<()> {
    let (dev, x) = (device(), Vec::from_iter(0..210u8));
    let expected: Vec<u8> = (0..210).map(|at| x[at % 5 * 42 + at / 5]).collect();
    for stored in in_every_layout(&dev, &[5, 6, 7], &x, 255)? {
        let view = stored.view();
        let found = dev.run(swap_axes::kernel(), [6, 7, 5], (view.as_rank::<Rank<3>>()?,))?;
        assert_same(&found.to_vec()?, &expected, stored.name);
    }
    Ok(())
}

#[test]
fn returning_an_array_adds_an_axis() -> Result<()> {
    let dev = device();
    let x = dev.vector(&[7u32, 9, 11])?;
    let found: Matrix<u32> = dev.run(divide::kernel(), [3], (3, true, &x))?;
    assert_eq!((found.shape(), found.to_vec()?), (&[3, 2][..], vec![3, 1, 3, 0, 4, 2]));
    Ok(())
}

#[test]
fn each_call_has_its_own_element_or_row() -> Result<()> {
    let (dev, x) = (device(), counting(70 * 3));
    for mut stored in in_every_layout(&dev, &[70, 3], &x, 99)? {
        let twos = dev.full([210], 2)?;
        let old = dev.run(exchange::kernel(), [70, 3], (stored.view_mut(), &twos))?;
        assert_same(&old.to_vec()?, &x, stored.name);
        dev.run(running_sums::kernel(), [70], (stored.view_mut().as_rank_mut::<Rank<2>>()?,))?;
        let expected = Vec::from_iter((0..70).flat_map(|row| [row + 2, row + 4, row + 6]));
        assert_same(&stored.view().to_vec()?, &expected, stored.name);
    }
    Ok(())
}

#[test]
fn segments_are_read_and_owned() -> Result<()> {
    let dev = device();
    let mut jagged = Jagged::from_rows(&dev, &[vec![1, 2, 3], vec![], vec![5]])?;
    dev.run(running_sums::kernel(), [3], (&mut jagged,))?;
    assert_eq!(jagged.to_rows()?, [vec![1, 3, 6], vec![], vec![7]]);
    assert_eq!(dev.run(ends::kernel(), [3], (&jagged,))?.to_vec()?, [1, 6, -1, -1, 7, 7]);
    assert_refused(dev.run(running_sums::kernel(), [4], (&mut jagged,)), &["3 segments"]);
    let hollow = Jagged::from_rows(&dev, &[[0; 0]])?;
    assert_eq!(dev.run(ends::kernel(), [1], (&hollow,))?.to_vec()?, [-1, -1]);
    Ok(())
}

#[test]
fn one_launch_covers_all_boxes() -> Result<()> {
    let dev = device();
    let values = dev.vector(&Vec::from_iter(0..9))?;
    let boxes = Boxes::from_shapes(values, &[[0, 4], [2, 3], [5, 0], [1, 2], [1, 1]])?;
    assert_eq!(dev.run(mirrored::kernel(), [9], (&boxes,))?.to_vec()?, [2, 1, 0, 5, 4, 3, 7, 6, 8]);
    Ok(())
}

#[test]
fn calls_count_together_through_atomics() -> Result<()> {
    let dev = device();
    let mut bins: Vector<u32> = dev.zeros([3])?;
    dev.run(histogram::kernel(), [1000], (&mut bins, &dev.vector(&Vec::from_iter(0..1000u32))?))?;
    assert_eq!(bins.to_vec()?, [334, 333, 333]);
    Ok(())
}

#[test]
fn tiles_share_in_rounds_and_may_overhang() -> Result<()> {
    let dev = device();
    for [m, k, n] in [[8, 8, 8], [1, 17, 9], [23, 7, 16], [3, 0, 2], [0, 4, 4]] {
        let (a, b) = (counting(m * k), counting(n * k));
        let (left, right) = (dev.matrix([m, k], &a)?, dev.matrix([n, k], &b)?);
        let found = dev.run(product::kernel(), [m, n], (&left, right.t()))?;
        let dot = |at: usize| (0..k).map(|i| a[at / n * k + i] * b[at % n * k + i]).sum();
        assert_same(&found.to_vec()?, &Vec::from_iter((0..m * n).map(dot)), [m, k, n]);
    }
    Ok(())
}

#[test]
fn phases_follow_each_other() -> Result<()> {
    let (dev, x) = (device(), counting(100));
    let found = dev.run(shuffled::kernel(), [4, 25], (&dev.vector(&x)?,))?;
    let expected = |i: usize| -i64::from(*x.get(i / 48 * 48 + 47 - (i + 1) % 48).unwrap_or(&7));
    assert_eq!(found.to_vec()?, Vec::from_iter((0..100).map(expected)));
    Ok(())
}

#[test]
fn a_shared_value_may_have_unwritten_bytes() -> Result<()> {
    let dev = device();
    let found = dev.run(reversed_bytes::kernel(), [8], (&dev.vector(&[1u8, 2, 3])?,))?;
    assert_eq!(found.to_vec()?, [99, 99, 99, 99, 99, 3, 2, 1]);
    Ok(())
}

#[test]
fn a_run_can_be_replayed() -> Result<()> {
    let dev = device();
    let (mut own, x) = (dev.matrix([2, 2], &[1, 2, 3, 4])?, dev.vector(&[5, 6, 7, 8])?);
    let (recording, old) = dev.record(|| dev.run(exchange::kernel(), [4], (own.t_mut(), &x)))?;
    assert_eq!((old.to_vec()?, own.to_vec()?), (vec![1, 3, 2, 4], vec![5, 7, 6, 8]));
    recording.try_replay()?;
    assert_eq!(old.to_vec()?, [5, 6, 7, 8]);
    Ok(())
}

#[test]
fn what_types_cannot_tell_is_refused_before_anything_runs() -> Result<()> {
    let dev = device();
    let (mut own, x) = (dev.matrix([2, 2], &[1, 2, 3, 4])?, dev.vector(&[0; 4])?);
    assert_refused(
        dev.run(exchange::kernel(), [3], (&mut own, &x)),
        &["4 elements", "3 positions"],
    );
    assert_refused(dev.run(running_sums::kernel(), [4], (&mut own,)), &["2 rows", "4 positions"]);
    assert_refused(dev.run(product::kernel(), [4], (&own, &own)), &["product", "2 axes", "[4]"]);
    assert_refused(dev.run(axpy::kernel(), [4], (1, &x, &x)), &["axpy<i32>", "`for` list"]);
    assert_refused(dev.run(running_sums::kernel(), [1 << 40, 1 << 40], (&mut own,)), &["limit"]);
    let elsewhere = Device::simulator().vector(&[0; 4])?;
    assert_refused(dev.run(exchange::kernel(), [4], (&mut own, &elsewhere)), &["opened apart"]);
    assert_eq!(own.to_vec()?, [1, 2, 3, 4]);
    Ok(())
}

/// One kernel, whose types and tile a feature might change.
macro_rules! versions {
    ($($version:ident: $input:ty, $output:ty, $side:literal;)*) => {
        $(
            #[warpmat::gpu_module]
            #[allow(dead_code, reason = "none is launched")]
            mod $version {
                use warpmat_std::safe::{Phases, share};

                type Input = $input;
                type Output = $output;
                const SIDE: usize = $side;

                #[warpmat_std::kernel(tile = [SIDE])]
                pub fn same_name(i: usize, x: &[Input]) -> impl Phases<Output> {
                    share(x[i], |tile| tile[0] as Output)
                }
            }
        )*

        const FINGERPRINTS: [u32; 5] = [$(<$version::same_name as Instance>::FINGERPRINT.unwrap()),*];
    };
}

versions! {
    first: u32, u32, 8;
    again: u32, u32, 8;
    wider_input: u64, u32, 8;
    wider_output: u32, u64, 8;
    larger_tile: u32, u32, 9;
}

#[test]
fn ptx_that_was_built_for_other_types_is_told_apart() {
    let [own, same, others @ ..] = FINGERPRINTS;
    assert_eq!(own, same);
    assert!(!others.contains(&own));

    let agrees = |fingerprint: u32| {
        let ptx = format!(".entry exchange()\n// fingerprint {fingerprint}\n{{}}").leak();
        Entry::new::<exchange>("exchange", "", vec![("exchange", 75, &*ptx)].leak())
            .agrees_with_ptx()
    };
    assert!(agrees(<exchange as Instance>::FINGERPRINT.unwrap()) && !agrees(own));
}

/// With feature `cuda`, these hold the PTX that the builder made.
#[test]
fn each_kind_of_kernel_agrees_with_its_own_ptx() {
    macro_rules! check {
        ($($kernel:expr),*) => {$(
            let entry = $kernel.parts().0.entry().unwrap();
            assert_eq!(entry.ptx.is_empty(), cfg!(not(feature = "cuda")), "{}", entry.name);
            assert!(entry.agrees_with_ptx(), "{}", entry.name);
        )*};
    }
    check!(axpy::<i64>::kernel(), divide::kernel(), running_sums::kernel(), histogram::kernel());
    check!(ends::kernel(), mirrored::kernel(), product::kernel(), Compose::kernels().witness);
}
