//! Lead and lag.

use warpmat::{Nullable, Partitions, Rank, Result, ix};

use super::reference::{Reference, keys_in_runs, scattered_keys};
use crate::common::{self, Sample, assert_refused, assert_same};

#[test]
fn lead_is_missing_at_the_end_of_each_run() -> Result<()> {
    let dev = common::device();
    let parts = Partitions::runs(&dev.vector(&[0, 0, 0, 1, 2, 2, 2])?)?;
    let next = parts.lead(&dev.vector(&[1, 2, 3, 4, 5, 6, 7])?, 1)?;
    assert_eq!(next.to_vec()?, [Some(2), Some(3), None, None, Some(6), Some(7), None]);
    Ok(())
}

#[test]
fn a_shift_past_the_partition_is_missing() -> Result<()> {
    let dev = common::device();
    let parts = Partitions::runs(&dev.vector(&[0, 0, 1, 1, 1])?)?;
    let values = dev.vector(&[1, 2, 3, 4, 5])?;
    assert_eq!(parts.lag(&values, 2)?.to_vec()?, [None, None, None, None, Some(3)]);
    assert_eq!(parts.lead(&values, 2)?.to_vec()?, [None, None, Some(5), None, None]);
    for offset in [3, 5, 6, i64::MAX, i64::MIN] {
        assert_eq!(parts.lag(&values, offset)?.to_vec()?, [None; 5]);
        assert_eq!(parts.lead_or(&values, offset, -1)?.to_vec()?, [-1; 5]);
    }
    let nothing = dev.vector::<i32>(&[])?;
    assert_eq!(Partitions::runs(&nothing)?.lag(&nothing, 100)?.to_vec()?, []);
    Ok(())
}

#[test]
fn shifts_match_plain_loops_around_every_tile_edge() -> Result<()> {
    let dev = common::device();
    for rows in common::around(&[2, 16, 32, 127, 511, 2048, 4095]) {
        let values: Vec<u32> = (0..rows as u32).collect();
        let column = dev.vector(&values)?;
        for longest in [2, 70, 100_000] {
            let keys = keys_in_runs(rows, longest, rows as u64);
            let (parts, reference) =
                (Partitions::runs(&dev.vector(&keys)?)?, Reference::runs(&keys));
            for offset in [1, -1, 17, -17, rows as i64 - 1, 1 - rows as i64] {
                let found = parts.lead(&column, offset)?.to_vec()?;
                assert_same(
                    &found,
                    &reference.lead(&values, offset.into()),
                    (rows, longest, offset),
                );
            }
        }
    }
    Ok(())
}

#[test]
fn every_offset_matches_plain_loops() -> Result<()> {
    let dev = common::device();
    let keys = [keys_in_runs(500, 45, 1), keys_in_runs(900, 400, 2)].concat();
    let values: Vec<u32> = (0..keys.len() as u32).collect();
    let (parts, reference) = (Partitions::runs(&dev.vector(&keys)?)?, Reference::runs(&keys));
    let column = dev.vector(&values)?;
    for distance in (0..36).chain(common::around(&[64, 128, 256])) {
        for offset in [distance as i64, -(distance as i64)] {
            let expected = reference.lead(&values, (-offset).into());
            assert_same(&parts.lag(&column, offset)?.to_vec()?, &expected, offset);
        }
    }
    Ok(())
}

fn shifts_any_view<T: Sample>(parts: &Partitions, reference: &Reference) -> Result<()> {
    for shape in [&[70][..], &[70, 1], &[70, 0], &[70, 17], &[70, 2, 3]] {
        let width: usize = shape[1..].iter().product();
        let values = common::values::<T>(70 * width, 4);
        let rows: Vec<&[T]> = (0..70).map(|row| &values[row * width..][..width]).collect();
        let fill = vec![T::HIGHEST; width];
        for stored in common::in_every_layout(parts.device(), shape, &values, T::LOWEST)? {
            for offset in [-2, 18] {
                let shifted = reference.lead(&rows, offset.into());
                let expected: Vec<T> =
                    shifted.iter().flat_map(|row| row.unwrap_or(&fill)).copied().collect();
                let found = parts.lead_or(&stored.view(), offset, T::HIGHEST)?;
                assert_eq!(found.shape(), shape);
                assert_same(&found.to_vec()?, &expected, (stored.name, shape, offset));
            }
        }
    }
    Ok(())
}

#[test]
fn values_may_be_any_view_of_any_type() -> Result<()> {
    let dev = common::device();
    let keys = keys_in_runs(70, 30, 3);
    let (parts, reference) = (Partitions::runs(&dev.vector(&keys)?)?, Reference::runs(&keys));
    common::for_each_element!(shifts_any_view(&parts, &reference): f32, i64, u16, bool);
    let keys = scattered_keys(70, 3, 3);
    let parts = Partitions::groups(&dev.vector(&keys)?)?;
    let reference = Reference::groups(&keys, |_| ());
    common::for_each_element!(shifts_any_view(&parts, &reference): f32, i64, u16, bool);
    Ok(())
}

fn partitions_any_view<K: Sample>() -> Result<()> {
    let dev = common::device();
    let distinct = common::values::<K>(600, 5);
    let keys: Vec<K> = keys_in_runs(600, 4, 6).iter().map(|&run| distinct[run as usize]).collect();
    let values: Vec<i32> = (0..600).collect();
    let (column, expected) = (dev.vector(&values)?, Reference::runs(&keys).lead(&values, 1));
    for stored in common::in_every_layout(&dev, &[600], &keys, K::HIGHEST)? {
        let parts = Partitions::runs(&stored.view().as_rank::<Rank<1>>()?)?;
        assert_same(&parts.lead(&column, 1)?.to_vec()?, &expected, (K::DTYPE, stored.name));
    }
    Ok(())
}

#[test]
fn keys_may_be_any_view_of_any_type() -> Result<()> {
    common::for_each_element!(partitions_any_view());
    Ok(())
}

#[test]
fn keys_and_values_may_be_broadcast() -> Result<()> {
    let dev = common::device();
    let seven = dev.vector(&[7u8])?;
    let sevens = seven.broadcast([3])?;
    assert_eq!(Partitions::runs(&sevens)?.lag_or(&sevens, 1, 0)?.to_vec()?, [0, 7, 7]);
    Ok(())
}

#[test]
fn the_rows_of_a_matrix_go_missing_whole() -> Result<()> {
    let dev = common::device();
    let parts = Partitions::runs(&dev.vector(&[0, 0, 1])?)?;
    let next = parts.lead(&dev.matrix([3, 2], &[1, 2, 3, 4, 5, 6])?, 1)?;
    assert_eq!(next.shape(), [3, 2]);
    assert_eq!(next.to_vec()?, [Some(3), Some(4), None, None, None, None]);
    Ok(())
}

#[test]
fn the_fill_is_only_for_the_edge() -> Result<()> {
    let dev = common::device();
    let parts = Partitions::runs(&dev.vector(&[0, 0, 0, 1])?)?;
    let values = Nullable::from_options(&dev, &[Some(1), None, Some(3), None])?;
    assert_eq!(parts.lag_or(&values, 1, 9)?.to_vec()?, [Some(9), Some(1), None, Some(9)]);
    assert_eq!(parts.lead(&values, 1)?.to_vec()?, [None, Some(3), None, None]);
    Ok(())
}

#[test]
fn mismatched_inputs_are_refused() -> Result<()> {
    let dev = common::device();
    let (two, three) = (dev.vector(&[1, 2])?, dev.vector(&[1.0, 2.0, 3.0])?);
    assert_refused(Partitions::runs((&two, &three)), &["runs", "2 rows", "has 3"]);
    let parts = Partitions::runs(&two)?;
    assert_refused(parts.lag(&three, 1), &["lag", "2 rows", "[3]"]);
    assert_refused(parts.lead_or(&two.slice(ix![0])?, 1, 0), &["lead_or", "[]"]);
    let elsewhere = warpmat::Device::simulator().vector(&[1, 2])?;
    assert_refused(parts.lead(&elsewhere, 1), &["lead", "opened apart"]);
    assert_refused(Partitions::runs((&two, &elsewhere)), &["runs", "opened apart"]);
    assert_refused(Nullable::new(three, dev.vector(&[true])?), &["[3]", "[1]"]);
    assert_eq!(parts.lag(&two, 0)?.to_vec()?, [Some(1), Some(2)]);
    Ok(())
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn shifts_more_rows_than_32_bits_count_with_little_scratch() -> Result<()> {
    const ROWS: usize = (1 << 32) + 5;
    let Some((_turn, dev)) = common::gpu_for_huge_case() else { return Ok(()) };
    let mut bytes = dev.zeros::<u8, _>([ROWS])?;
    bytes.slice_mut(ix![-2..])?.copy_from_host(&[7, 7])?;
    let parts = Partitions::runs(&bytes)?;
    common::assert_little_scratch(&dev, ROWS, || parts.lag_or(&bytes, 1 << 32, 9));
    for (offset, end) in [(1, [0, 0, 0, 0, 9, 7]), (1 << 32, [9, 0, 0, 0, 9, 9])] {
        assert_eq!(parts.lag_or(&bytes, offset, 9)?.slice(ix![-6..])?.to_vec()?, end);
    }
    Ok(())
}
