//! Each way to a matrix, and what can be read off one.

use warpmat::{Axis, Csr, Result};

use super::{from_entries, from_rows, random_entries};
use crate::common::{assert_refused, assert_same, device};

fn parts(a: &Csr<f64>) -> Result<(Vec<i64>, Vec<u32>, Vec<f64>)> {
    Ok((a.offsets().to_vec()?, a.columns().to_vec()?, a.values().to_vec()?))
}

#[test]
fn coordinates_in_any_order_are_summed_and_agree_with_the_dense_matrix() -> Result<()> {
    let dev = device();
    for (shape, count) in [([1, 1], 3), ([40, 3], 9), ([7, 11], 200), ([5, 4], 0)] {
        let (entries, mut dense) =
            (random_entries(shape, count, 1), vec![0.0; shape[0] * shape[1]]);
        entries.iter().for_each(|&(row, column, value)| {
            dense[row as usize * shape[1] + column as usize] += value
        });
        let (a, dense) = (from_entries::<f64>(&dev, shape, &entries)?, dev.matrix(shape, &dense)?);
        assert_eq!(a.to_dense()?.to_vec()?, dense.to_vec()?);
        assert!(
            a.rows()
                .with_values(a.columns().try_clone()?)?
                .to_rows()?
                .iter()
                .all(|row| row.is_sorted_by(|a, b| a < b))
        );
        assert_eq!(a.transpose()?.to_dense()?.to_vec()?, dense.t().to_vec()?);
        assert_eq!(parts(&a.transpose()?.transpose()?)?, parts(&a)?);
        assert_eq!(Csr::from_dense(&dense.t())?.to_dense()?.to_vec()?, dense.t().to_vec()?);
        assert_eq!(
            parts(&Csr::from_offsets(shape, a.offsets(), a.columns(), a.values())?)?,
            parts(&a)?
        );

        assert_eq!(a.diagonal()?.to_vec()?, dense.diagonal(0)?.to_vec()?);
        for axis in [Axis(0), Axis(1)] {
            assert_eq!(a.sum_axis(axis)?.to_vec()?, dense.sum_axis(axis)?.to_vec()?);
            assert!(a.mean_axis(axis)?.sub(&dense.mean_axis(axis)?)?.abs()?.amax()? < 1e-14);
            assert_eq!(a.amin_axis(axis)?.to_vec()?, dense.amin_axis(axis)?.to_vec()?);
            assert_eq!(a.amax_axis(axis)?.to_vec()?, dense.amax_axis(axis)?.to_vec()?);
        }
    }
    Ok(())
}

#[test]
fn rows_whose_columns_are_out_of_order_or_repeat_are_put_right() -> Result<()> {
    let dev = device();
    let (offsets, values) = (dev.vector(&[0u64, 3, 3, 4])?, dev.vector(&[1.0, 2.0, 4.0, 1e-300])?);
    let a = Csr::from_offsets([3, 3], &offsets, &dev.vector(&[2i64, 0, 2, 1])?, &values)?;
    assert_eq!(parts(&a)?, (vec![0, 2, 2, 3], vec![0, 2, 1], vec![2.0, 5.0, 1e-300]));
    Ok(())
}

#[test]
fn a_nan_is_stored_and_zeros_are_not() -> Result<()> {
    let a = from_rows(&device(), &[[-0.0, f64::NAN], [3.0, 0.0]])?;
    assert_same(&a.values().to_vec()?, &[f64::NAN, 3.0], ());
    assert_same(&a.amax_axis(Axis(1))?.to_vec()?, &[f64::NAN, 3.0], ());
    assert_eq!(a.diagonal()?.to_vec()?, [0.0; 2]);
    Ok(())
}

#[test]
fn scaling_keeps_the_pattern() -> Result<()> {
    let dev = device();
    let mut a = from_rows(&dev, &[[1.0, 0.0, 2.0], [0.0, 3.0, 0.0]])?;
    assert_eq!(a.scale(2.0)?.values().to_vec()?, [2.0, 4.0, 6.0]);
    assert_eq!(a.scale_rows(&dev.vector(&[10.0, 0.0])?)?.values().to_vec()?, [10.0, 20.0, 0.0]);
    assert_eq!(
        a.scale_columns(&dev.vector(&[1.0, 10.0, 100.0])?)?.values().to_vec()?,
        [1.0, 200.0, 30.0]
    );
    a.values_mut().fill(1.0)?;
    assert_eq!(a.to_dense()?.to_vec()?, [1.0, 0.0, 1.0, 0.0, 1.0, 0.0]);
    assert_refused(a.scale_rows(&dev.zeros([3])?), &["scale_rows", "2 factors, not 3"]);
    Ok(())
}

#[test]
fn a_side_may_be_empty_or_very_long() -> Result<()> {
    let dev = device();
    for shape @ [rows, columns] in [[0, 0], [0, 3], [3, 0]] {
        let a = from_entries::<f32>(&dev, shape, &[])?;
        assert_eq!(a.matmul(&dev.zeros([columns])?)?.to_vec()?, vec![0.0; rows]);
        assert_eq!(
            (a.transpose()?.shape(), a.diagonal()?.size(), a.to_dense()?.size()),
            ([columns, rows], 0, 0)
        );
        assert_eq!(a.mean_axis(Axis(1))?.is_nan()?.to_vec()?, vec![true; rows]);
    }
    assert_refused(from_entries::<f32>(&dev, [3, 0], &[])?.amin_axis(Axis(1)), &["no elements"]);
    let last = i32::MAX as u32 - 1;
    let wide = from_entries::<f64>(&dev, [2, i32::MAX as usize], &[(1, last, 1.0), (1, 0, 2.0)])?;
    assert_eq!(parts(&wide)?, (vec![0, 0, 2], vec![0, last], vec![2.0, 1.0]));
    Ok(())
}

#[test]
fn a_bad_index_or_offset_is_named() -> Result<()> {
    let dev = device();
    let (values, good) = (dev.vector(&[1.0, 2.0, 3.0])?, dev.vector(&[0, 1, 1])?);
    let coo = |rows: &[i64]| Csr::from_coo([2, 2], &dev.vector(rows)?, &good, &values);
    assert_refused(coo(&[0, 2, 5]), &["entry 1", "row 2", "0..2"]);
    assert_refused(coo(&[0, 1, -1]), &["entry 2", "row -1"]);
    assert_refused(coo(&[1 << 32, 0, 0]), &["entry 0", "row 4294967296"]);
    assert_refused(coo(&[0, 1]), &["3 values", "2 row indices"]);
    assert_refused(Csr::from_coo([2, 1], &good, &good, &values), &["entry 1", "column 1"]);
    assert_refused(Csr::from_coo([2, 1 << 31], &good, &good, &values), &["2^31 - 1"]);
    let csr = |offsets: &[i32]| Csr::from_offsets([2, 2], &dev.vector(offsets)?, &good, &values);
    assert_refused(csr(&[0, 3]), &["3 offsets, not 2"]);
    assert_refused(csr(&[0, 4, 3]), &["position 1", "offset 4"]);
    assert_refused(csr(&[1, 2, 3]), &["position 0"]);
    assert_refused(csr(&[0, 1, 3])?.sum_axis(Axis(2)), &["no axis 2"]);
    Ok(())
}
