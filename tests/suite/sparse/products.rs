//! Products with vectors and matrices, against plain loops.

use warpmat::{Csr, Device, Float, Result};
use warpmat_kernels::algorithms::segments::balance::SLOTS;

use super::{from_entries, from_rows, random_entries};
use crate::common::{
    assert_close, assert_refused, assert_same, device, in_every_layout, unchecked_device, values,
};

const TILE: usize = SLOTS as usize;

/// Each row takes so many columns from its own number on.
fn with_lengths<T: Float>(dev: &Device, lengths: &[usize]) -> Result<Csr<T>> {
    let entries = || lengths.iter().enumerate().flat_map(|(row, &len)| row..row + len);
    let width = entries().max().unwrap_or(0) + 1;
    let ends =
        lengths.iter().scan(0, |end, len| Some(*end + *len as i64).inspect(|next| *end = *next));
    let offsets = dev.vector(&Vec::from_iter([0].into_iter().chain(ends)))?;
    let columns = dev.vector(&Vec::from_iter(entries().map(|it| it as i32)))?;
    Csr::from_offsets(
        [lengths.len(), width],
        &offsets,
        &columns,
        &dev.vector(&whole(columns.size()))?,
    )
}

fn whole<T: Float>(len: usize) -> Vec<T> {
    values::<i8>(len, len as u64).into_iter().map(|it| T::from_f64(f64::from(it % 4))).collect()
}

fn by_loops<T: Float>(a: &Csr<T>, dense: &[T], width: usize) -> Result<Vec<T>> {
    let (rows, columns) = (a.rows().segment_ids()?.values().to_vec()?, a.columns().to_vec()?);
    let mut product = vec![T::ZERO; a.shape()[0] * width];
    for ((row, column), value) in rows.into_iter().zip(columns).zip(a.values().to_vec()?) {
        (0..width).for_each(|at| {
            product[row as usize * width + at] += value * dense[column as usize * width + at]
        });
    }
    Ok(product)
}

fn assert_right<T: Float>(dev: &Device, lengths: &[usize], widths: &[usize]) -> Result<()> {
    let a = with_lengths::<T>(dev, lengths)?;
    for &width in widths {
        let dense = whole(a.shape()[1] * width);
        let product = a.matmul(&dev.matrix([a.shape()[1], width], &dense)?)?;
        assert_same(&product.to_vec()?, &by_loops(&a, &dense, width)?, (&a, width));
    }
    Ok(())
}

#[test]
fn rows_of_any_length_lie_anywhere_in_the_tiles() -> Result<()> {
    let dev = unchecked_device();
    let mut rng = fastrand::Rng::with_seed(1);
    let skewed = Vec::from_iter((0..300).map(|_| (2.0 / rng.f64()).min(3000.0) as usize - 2));
    let giant = [0, 3, 3 * TILE + 5, 0, 0, 64, 65, 1];
    for lengths in [&skewed[..], &giant, &[TILE - 1, 2], &[TILE, TILE - 2], &[1; TILE / 2 + 1]] {
        assert_right::<f64>(&dev, lengths, &[1, 2, 3])?;
        assert_right::<f32>(&dev, lengths, &[1, 8])?;
    }
    assert_right::<f32>(&device(), &[70, 2, TILE, 0], &[1, 4])
}

#[test]
fn a_dense_matrix_of_any_width() -> Result<()> {
    assert_right::<f32>(&device(), &[3, 0, 66], &[0, 5, 16, 33, 132])?;
    assert_right::<f64>(&device(), &[3, 0, 66], &[16, 70])
}

#[test]
fn any_view_comes_in_or_takes_the_result() -> Result<()> {
    let dev = device();
    let a = from_entries::<f32>(&dev, [5, 6], &random_entries([5, 6], 12, 1))?;
    for (shape, out_shape) in [(&[6][..], &[5][..]), (&[6, 4], &[5, 4])] {
        let (width, dense) = (shape.get(1).copied().unwrap_or(1), whole(shape.iter().product()));
        let expected = by_loops(&a, &dense, width)?;
        let mut outs = in_every_layout(&dev, out_shape, &vec![f32::NAN; 5 * width], 0.0)?;
        for (stored, out) in in_every_layout(&dev, shape, &dense, f32::NAN)?.iter().zip(&mut outs) {
            a.matmul_into(&stored.view(), &mut out.view_mut())?;
            assert_same(&out.view().to_vec()?, &expected, stored.name);
        }
    }
    assert_refused(a.matmul(&dev.zeros([5])?), &["[5, 6]", "[5]"]);
    assert_refused(a.matmul(&dev.zeros([6, 1, 1])?), &["[6, 1, 1]"]);
    assert_refused(a.matmul_into(&dev.zeros([6])?, &mut dev.zeros([6])?), &["[5]", "[6]"]);
    assert_refused(a.matmul(&Device::simulator().zeros([6])?), &["opened apart"]);
    Ok(())
}

#[test]
fn what_is_not_stored_meets_no_infinity() -> Result<()> {
    let (dev, inf) = (device(), f64::INFINITY);
    let a = from_rows(&dev, &[[0.0, 2.0], [1.0, 0.0], [0.0, 0.0]])?;
    assert_eq!(a.matmul(&dev.vector(&[inf, 1.0])?)?.to_vec()?, [2.0, inf, 0.0]);
    assert_eq!(
        a.matmul(&dev.matrix([2, 2], &[inf, 1.0, 1.0, inf])?)?.to_vec()?,
        [2.0, inf, inf, 1.0, 0.0, 0.0]
    );
    Ok(())
}

#[test]
fn a_long_row_keeps_its_digits_and_its_bits_under_any_schedule() -> Result<()> {
    const LEN: usize = 2 * TILE;
    let product = |dev: Device, width| {
        let a = with_lengths::<f32>(&dev, &[LEN])?.with_values(dev.full([LEN], 0.1f32)?)?;
        a.matmul(&dev.ones([LEN, width])?)?.to_vec()
    };
    for width in [1, 33] {
        let found = product(device(), width)?;
        assert_close(
            found[0].into(),
            f64::from(0.1f32) * LEN as f64,
            1e-6 * 0.1 * LEN as f64,
            width,
        );
        assert_eq!(found, product(unchecked_device(), width)?);
    }
    Ok(())
}
