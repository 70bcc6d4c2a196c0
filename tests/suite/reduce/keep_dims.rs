//! Reduced axes that stay.

use warpmat::{Axis, Ddof, KeepDims, Matrix, Result};

use crate::common::{assert_refused, device, values};

#[test]
fn they_have_length_one_and_change_no_result() -> Result<()> {
    let dev = device();
    let a = dev.array([3, 4, 5], &values::<f64>(60, 1))?;
    for (axes, shape) in [(&[Axis(1)][..], [3, 1, 5]), (&[Axis(2), Axis(0)], [1, 4, 1])] {
        let (means, sds) = a.mean_sd_axis(KeepDims(axes), Ddof(1))?;
        assert_eq!(
            (means.shape(), sds.to_vec()?),
            (&shape[..], a.sd_axis(axes, Ddof(1))?.to_vec()?)
        );
        assert_eq!(a.argmin_axis(KeepDims(axes))?.to_vec()?, a.argmin_axis(axes)?.to_vec()?);
    }
    assert_eq!(a.dot_axis(&a, KeepDims(..))?.shape(), [1, 1, 1]);

    let m = dev.matrix([2, 2], &[1i32, 2, 3, 4])?;
    let mut row: Matrix<i64> = dev.zeros([1, 2])?;
    m.sum_axis_into(KeepDims(Axis(1)), &mut row.t_mut())?;
    assert_eq!(row.to_vec()?, [3, 7]);
    assert_refused(m.sum_axis_into(KeepDims(Axis(1)), &mut row), &["[2, 1]", "[1, 2]"]);
    Ok(())
}
