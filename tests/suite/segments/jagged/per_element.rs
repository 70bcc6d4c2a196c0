//! One result for each element.

use warpmat::{Rank, Result};
use warpmat_kernels::Scalar;

use super::{TILE, assert_rows, mixed_lengths, patterns, per_row, sample};
use crate::common::{
    Sample, around, assert_close, device, for_each_element, in_every_layout, large_cases,
    unchecked_device, values,
};

fn running_sums<T: Sample>(row: &[T]) -> Vec<f64> {
    let add = |sum: &mut f64, value: &T| {
        *sum += value.to_f64();
        Some(*sum)
    };
    row.iter().scan(0.0, add).collect()
}

fn check_cumsum<T: Sample>(dev: &warpmat::Device, lengths: &[usize], name: &str) -> Result<()> {
    let (rows, jagged) = sample::<T>(dev, lengths)?;
    let (found, expected) =
        (jagged.cumsum()?.values().to_vec()?, per_row(&rows, running_sums).concat());
    assert_eq!(found.len(), expected.len());
    let tolerance = if size_of::<T::Sum>() == 4 { 1e-5 } else { 1e-11 };
    for (element, (found, expected)) in found.into_iter().zip(expected).enumerate() {
        assert_close(found.cast(), expected, tolerance, (name, T::DTYPE, element));
    }
    Ok(())
}

#[test]
fn cumulative_sums_start_again_at_each_segment() -> Result<()> {
    let dev = device();
    for (name, lengths) in patterns() {
        check_cumsum::<i32>(&dev, &lengths, &name)?;
    }
    for_each_element!(check_cumsum(&dev, &mixed_lengths(7), "mixed"));
    Ok(())
}

#[test]
fn cumulative_sums_look_far_back() -> Result<()> {
    if large_cases() {
        check_cumsum::<i32>(&unchecked_device(), &[9, 70 * TILE, 0, 33 * TILE, 2], "long")?;
        check_cumsum::<i32>(&unchecked_device(), &around(&[32 * TILE - 1]), "whole nodes")?;
    }
    Ok(())
}

#[test]
fn each_element_knows_its_segment_and_place() -> Result<()> {
    let dev = device();
    for (name, lengths) in patterns() {
        let (rows, jagged) = sample::<u8>(&dev, &lengths)?;
        let ids: Vec<_> = (0..).zip(&lengths).map(|(segment, &len)| vec![segment; len]).collect();
        assert_rows(&jagged.segment_ids()?, &ids, &name)?;
        assert_rows(
            &jagged.places()?,
            &per_row(&rows, |row| (0..row.len() as i64).collect()),
            &name,
        )?;
    }
    Ok(())
}

#[test]
fn one_value_a_segment_is_spread_from_any_layout() -> Result<()> {
    fn check<T: Sample>() -> Result<()> {
        let (dev, lengths) = (device(), [2, 0, 40, 1]);
        let (jagged, values) = (sample::<f32>(&dev, &lengths)?.1, values::<T>(lengths.len(), 8));
        let expected: Vec<_> =
            values.iter().zip(lengths).map(|(&value, len)| vec![value; len]).collect();
        for stored in in_every_layout(&dev, &[lengths.len()], &values, T::ONE)? {
            let spread = jagged.spread(&stored.view().as_rank::<Rank<1>>()?)?;
            assert_rows(&spread, &expected, stored.name)?;
        }
        Ok(())
    }
    for_each_element!(check(): bool, f32, f64);
    Ok(())
}
