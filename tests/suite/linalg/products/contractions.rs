//! Products and sums over pairs of axes.

use warpmat::{Axis, Result};

use crate::common::{assert_close, assert_refused, device, positions, values};

#[test]
fn tensordot_sums_over_its_pairs() -> Result<()> {
    let (dev, xs, ys) = (device(), values::<f64>(24, 1), values::<f64>(40, 2));
    let (a, b) = (dev.array([2, 3, 4], &xs)?, dev.array([4, 5, 2], &ys)?);
    let found = a.tensordot(&b, &[(Axis(0), Axis(2)), (Axis(2), Axis(0))])?;
    assert_eq!(found.shape(), [3, 5]);
    for (found, at) in found.to_vec()?.into_iter().zip(positions(&[3, 5])) {
        let term =
            |p: Vec<usize>| xs[12 * p[0] + 4 * at[0] + p[1]] * ys[10 * p[1] + 2 * at[1] + p[0]];
        assert_close(found, positions(&[2, 4]).map(term).sum(), 1e-14, &at);
    }
    assert_eq!(a.tensordot(&b, &[])?.shape(), [2, 3, 4, 4, 5, 2]);
    assert_refused(a.tensordot(&b, &[(Axis(0), Axis(0))]), &["tensordot", "[2]", "[4]"]);
    assert_refused(a.tensordot(&b, &[(Axis(2), Axis(0)); 2]), &["named twice"]);
    Ok(())
}

#[test]
fn a_batch_has_a_trace_for_each_matrix() -> Result<()> {
    let dev = device();
    assert_eq!(dev.arange(0i32, 12, 1)?.into_shape([2, 2, 3])?.trace()?.to_vec()?, [4, 16]);
    assert_refused(dev.vector(&[1.0f32])?.trace(), &["trace", "fewer than two axes"]);
    Ok(())
}
