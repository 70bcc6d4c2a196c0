//! Partitions of equal keys anywhere, and keys of several columns.

use warpmat::{Partitions, Rank, Result};

use super::reference::{Reference, keys_in_runs, scattered_keys};
use crate::common::{self, Sample, assert_refused, assert_same};

#[test]
fn a_key_that_comes_back_joins_its_group_but_starts_a_new_run() -> Result<()> {
    let dev = common::device();
    let (keys, values) = (dev.vector(&[0, 0, 1, 0, 0])?, dev.vector(&[1, 2, 3, 4, 5])?);
    assert_eq!(Partitions::runs(&keys)?.lag(&values, 2)?.to_vec()?, [None; 5]);
    let grouped = Partitions::groups(&keys)?.lag(&values, 2)?;
    assert_eq!(grouped.to_vec()?, [None, None, None, Some(1), Some(2)]);
    Ok(())
}

#[test]
fn nans_are_one_key_and_so_are_zeros() -> Result<()> {
    let dev = common::device();
    let keys = [f64::NAN, -f64::NAN, 0.0, -0.0, f64::from_bits(u64::MAX), 0.0];
    let (wide, narrow) = (dev.vector(&keys)?, dev.vector(&keys.map(|key| key as f32))?);
    let values = dev.vector(&[1, 2, 3, 4, 5, 6])?;
    for runs in [Partitions::runs(&wide)?, Partitions::runs(&narrow)?] {
        assert_eq!(runs.lag_or(&values, 1, 0)?.to_vec()?, [0, 1, 0, 3, 0, 0]);
    }
    for groups in [Partitions::groups(&wide)?, Partitions::groups(&narrow)?] {
        assert_eq!(groups.lag_or(&values, 1, 0)?.to_vec()?, [0, 1, 0, 3, 2, 4]);
    }
    Ok(())
}

#[test]
fn shifts_match_plain_loops_around_every_tile_edge() -> Result<()> {
    let dev = common::device();
    let sizes = common::around(&[1, 128, 1024, 4096]).into_iter().chain([9000]);
    for (rows, groups) in sizes.zip([1, 40, 100_000, 7].into_iter().cycle()) {
        let values: Vec<u32> = (0..rows as u32).collect();
        let column = dev.vector(&values)?;
        let keys = scattered_keys(rows, groups, rows as u64);
        let parts = Partitions::groups(&dev.vector(&keys)?)?;
        let reference = Reference::groups(&keys, |_| ());
        for offset in [-1, 0, 25] {
            let expected = reference.lead(&values, offset.into());
            assert_same(&parts.lead(&column, offset)?.to_vec()?, &expected, (rows, groups, offset));
        }
    }
    Ok(())
}

fn groups_any_view<K: Sample>() -> Result<()> {
    let dev = common::device();
    let distinct = common::values::<K>(9, 1);
    let keys: Vec<K> =
        common::values::<u8>(200, 2).iter().map(|&k| distinct[k as usize % 9]).collect();
    let bits: Vec<u64> = keys.iter().map(|key| key.to_f64().to_bits()).collect();
    let values: Vec<i32> = (0..200).collect();
    let (column, expected) =
        (dev.vector(&values)?, Reference::groups(&bits, |_| ()).lead(&values, 1));
    let same = dev.zeros::<u8, _>([200])?;
    // Each type takes a layout of its own, since sorts are slow on the checked simulator.
    let layouts = common::in_every_layout(&dev, &[200], &keys, K::HIGHEST)?;
    let stored = &layouts[K::DTYPE as usize % layouts.len()];
    let keys = stored.view().as_rank::<Rank<1>>()?;
    for parts in [Partitions::groups(&keys)?, Partitions::groups((&same, &keys))?] {
        assert_same(&parts.lead(&column, 1)?.to_vec()?, &expected, (K::DTYPE, stored.name));
    }
    Ok(())
}

#[test]
fn keys_may_be_any_view_of_any_type() -> Result<()> {
    common::for_each_element!(groups_any_view());
    Ok(())
}

#[test]
fn keys_may_be_several_columns_and_ordered_by_others() -> Result<()> {
    const ROWS: usize = 1500;
    let dev = common::device();
    let shops = keys_in_runs(ROWS, 300, 1);
    let (open, hours) = (common::values::<bool>(ROWS, 2), common::values::<i64>(ROWS, 3));
    let pairs: Vec<(bool, i32)> = open.iter().copied().zip(shops.iter().copied()).collect();
    let (shop, is_open, hour) = (dev.vector(&shops)?, dev.vector(&open)?, dev.vector(&hours)?);
    let values: Vec<u32> = (0..ROWS as u32).collect();
    let column = dev.vector(&values)?;
    let cases = [
        (Partitions::runs((&is_open, &shop))?, Reference::runs(&pairs)),
        (Partitions::groups((&is_open, &shop))?, Reference::groups(&pairs, |_| ())),
        (
            Partitions::groups_ordered_by((&is_open, &shop), &hour)?,
            Reference::groups(&pairs, |row| hours[row]),
        ),
        (
            Partitions::groups_ordered_by(&is_open, (&hour, &shop))?,
            Reference::groups(&open, |row| (hours[row], shops[row])),
        ),
    ];
    for (case, (parts, reference)) in cases.iter().enumerate() {
        assert_same(&parts.lag(&column, 1)?.to_vec()?, &reference.lead(&values, -1), case);
    }
    Ok(())
}

#[test]
fn unfit_keys_are_refused() -> Result<()> {
    let dev = common::device();
    let (one, two) = (dev.vector(&[1])?, dev.vector(&[1.0, 2.0])?);
    assert_refused(Partitions::groups_ordered_by(&two, &one), &["ordered_by", "2 rows", "has 1"]);
    assert_refused(Partitions::groups(&one.broadcast([1 << 40])?), &["groups", "2^32"]);
    Ok(())
}

#[test]
fn many_scattered_rows_match_plain_loops() -> Result<()> {
    if !common::large_cases() {
        return Ok(());
    }
    let dev = common::unchecked_device();
    let keys = scattered_keys(100_003, 5000, 1);
    let values: Vec<f64> = common::values(keys.len(), 2);
    let found = Partitions::groups(&dev.vector(&keys)?)?.lag(&dev.vector(&values)?, 3)?;
    assert_same(&found.to_vec()?, &Reference::groups(&keys, |_| ()).lead(&values, -3), "lag");
    Ok(())
}
