//! The crates and the maths that `warpmat-cuda-std` adds.

use warpmat::custom::Grid;
use warpmat::{Matrix, Result, Vector};
use warpmat_toolkit_tests::cuda_std::*;

use crate::common::{assert_close, device};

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
