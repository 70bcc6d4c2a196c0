//! Rows, columns, blocks and triangles.

use warpmat::{Device, Matrix, Result, Triangle, ix};

use crate::common::*;

fn counting(dev: &Device) -> Result<Matrix<i32>> {
    dev.arange(0, 12, 1)?.into_shape([3, 4])
}

#[test]
fn rows_and_columns_are_read_and_written() -> Result<()> {
    let dev = device();
    let (mut m, mut row) = (counting(&dev)?, dev.zeros([4])?);
    assert_eq!(m.get_row(1)?.to_vec()?, [4, 5, 6, 7]);
    assert_eq!(m.t().get_row(3)?.to_vec()?, m.get_col(3)?.to_vec()?);
    m.get_row_into(2, &mut row)?;
    m.set_row(0, &row.slice(ix![..;-1])?)?;
    m.set_col(1, &dev.vector(&[-1, -2, -3])?)?;
    assert_refused(m.get_row(3), &["get_row", "index 3", "axis 0"]);
    assert_refused(m.get_col_into(0, &mut row), &["get_col_into", "[3]", "[4]"]);
    assert_refused(m.set_col(0, &row), &["set_col", "3 elements", "4 were given"]);
    assert_eq!(m.to_vec()?, [11, -1, 9, 8, 4, -2, 6, 7, 8, -3, 10, 11]);
    Ok(())
}

#[test]
fn a_block_is_inserted() -> Result<()> {
    let dev = device();
    let (mut m, block) = (counting(&dev)?, dev.eye(2)?);
    m.insert([1, 2], &block)?;
    assert_refused(m.insert([2, 0], &block), &["insert", "2..4", "axis 0"]);
    assert_refused(m.insert([0, usize::MAX], &block), &["axis 1"]);
    assert_eq!(m.to_vec()?, [0, 1, 2, 3, 4, 5, 1, 0, 8, 9, 0, 1]);
    Ok(())
}

#[test]
fn an_overlapping_tile_is_read_first() -> Result<()> {
    let mut m = device().arange(0, 9000, 1)?.into_shape([90, 100])?;
    m.copytile([1, 0], ..89, ..)?;
    assert_same(&m.to_vec()?, &(0..100).chain(0..8900).collect::<Vec<_>>(), "one row down");
    assert_refused(m.copytile([2, 0], ..89, ..), &["copytile", "2..91"]);
    Ok(())
}

#[test]
fn a_vector_is_duplicated_over_rows() -> Result<()> {
    let dev = device();
    let (mut m, v) = (counting(&dev)?, dev.vector(&[-1, -2, -3, -4, -5])?);
    m.duplicate_vector(&v, [2, 3], 2)?;
    assert_refused(m.duplicate_vector(&v, [2, 4], 2), &["steps of 2", "5"]);
    assert_refused(m.duplicate_vector(&v, [2, 3], usize::MAX), &["reach past"]);
    assert_refused(m.duplicate_vector(&v, [4, 1], 1), &["0..4", "axis 0"]);
    assert_eq!(m.to_vec()?, [-1, -3, -5, 3, -1, -3, -5, 7, 8, 9, 10, 11]);
    Ok(())
}

#[test]
fn a_triangle_is_mirrored_in_every_layout() -> Result<()> {
    fn check<T: Sample>(n: usize) -> Result<()> {
        let values = values::<T>(n * n, 4);
        for triangle in [Triangle::Upper, Triangle::Lower] {
            let is_kept = |row, column| (row <= column) == (triangle == Triangle::Upper);
            let expected: Vec<T> = (0..n * n)
                .map(|i| values[if is_kept(i / n, i % n) { i } else { i % n * n + i / n }])
                .collect();
            for mut stored in in_every_layout(&device(), &[n, n], &values, T::ZERO)? {
                stored.view_mut().as_rank_mut::<warpmat::Rank<2>>()?.copy_triangle(triangle)?;
                assert_same(&stored.view().to_vec()?, &expected, (n, triangle, stored.name));
            }
        }
        Ok(())
    }
    for n in [0, 1, 5, 64, 67] {
        for_each_element!(check(n): u8, u16, f32, f64);
    }
    assert_refused(counting(&device())?.copy_triangle(Triangle::Upper), &["[3, 4]", "square"]);
    Ok(())
}
