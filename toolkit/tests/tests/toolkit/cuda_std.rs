//! The crates and the maths that `warpmat-cuda-std` adds.

use warpmat::custom::Grid;
use warpmat::{Matrix, Result, Vector};
use warpmat_toolkit_tests::cuda_std::*;

use crate::common::{assert_close, assert_refused, device};

#[test]
fn other_crates_compute_as_on_the_host() -> Result<()> {
    let (dev, x) = (device(), [0.3, 1.7, 4.25, 12.5]);
    let found: Matrix<f32> = dev.run(borrowed_maths::kernel(), [x.len()], (&dev.vector(&x)?,))?;
    let expected = (0..x.len()).flat_map(|i| borrowed_maths(i, &x)).map(f64::from);
    for (at, (found, expected)) in found.to_vec()?.into_iter().zip(expected).enumerate() {
        assert_close(found.into(), expected, 2e-6 * expected.abs(), at);
    }
    Ok(())
}

#[test]
fn coordinates_are_vectors() -> Result<()> {
    let dev = device();
    let mut out: Vector<u32> = dev.zeros([8 * 6])?;
    let grid = Grid::new([2, 3, 1]).threads([4, 2, 1]);
    // SAFETY: each thread has a word.
    unsafe { dev.run_grid(products_of_coordinates::kernel(), grid, (&mut out,)) }?;
    assert_eq!(out.to_vec()?, Vec::from_iter((0..8 * 6).map(|i| i / 8 * (i % 8))));
    Ok(())
}

#[test]
fn a_gpu_rounds_each_way() -> Result<()> {
    let dev = device();
    let (above, below) = (1.0f32 / 3.0, (1.0f32 / 3.0).next_down());
    let outcome: Result<Matrix<f32>> =
        dev.run(thirds::kernel(), [2], (&dev.vector(&[1.0, -1.0])?,));
    if dev.is_simulator() {
        assert_refused(outcome, &["`fdiv_rd` needs a GPU"]);
    } else {
        assert_eq!(
            outcome?.to_vec()?,
            [above, below, above, below, -above, -above, -below, -below]
        );
    }
    Ok(())
}

#[test]
fn a_gpu_tells_its_spaces_apart() -> Result<()> {
    let dev = device();
    let mut out = dev.full([4], 9u32)?;
    // SAFETY: it has its words.
    match unsafe { dev.run_grid(spaces::kernel(), 1, (&mut out,)) } {
        outcome if dev.is_simulator() => assert_refused(outcome, &["gpu_only"]),
        outcome => assert_eq!(outcome.and_then(|()| out.to_vec())?, [1, 0, 7, 0]),
    }
    Ok(())
}
