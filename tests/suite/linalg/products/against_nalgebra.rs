//! Agreement with an independent library.

use warpmat::{Result, Side, Triangle};

use super::reference::{assert_small_ratio, tame_triangle};
use crate::common::unchecked_device;
use crate::linalg::dense::Dense;

#[test]
fn product_and_solve() -> Result<()> {
    let dev = unchecked_device();
    let (a, b) = (tame_triangle::<f64>(131, Triangle::Lower), Dense::drawn::<f64>([131, 45], 1));
    let (left, right) = (a.upload::<f64>(&dev)?, b.upload(&dev)?);
    let product = a.to_nalgebra() * b.to_nalgebra();
    let solution = a.to_nalgebra().solve_lower_triangular(&b.to_nalgebra()).unwrap();
    for (what, ours, theirs) in [
        ("product", left.matmul(&right)?, product),
        ("solve", left.triangular(Triangle::Lower)?.solve(Side::Left, &right)?, solution),
    ] {
        let (expected, scale) = (Dense::from_nalgebra(&theirs), b.map(|_, _, _| 1.0));
        assert_small_ratio::<f64>(&Dense::download(&ours)?, &expected, &scale, what);
    }
    Ok(())
}
