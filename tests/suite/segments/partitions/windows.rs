//! Reductions, running results and spreading, against plain loops.

use warpmat::{Nullable, Partitions, Rank, Result};

use super::reference::{Reference, keys_in_runs, scattered_keys};
use crate::common::{self, assert_refused, assert_same};

fn check_all(parts: &Partitions, reference: &Reference, context: (usize, usize)) -> Result<()> {
    let values = common::values::<i64>(parts.rows(), 1);
    // Values are present only in every third stretch, so that gaps run across tiles.
    let gap = |(row, &value): (usize, &i64)| (row / 2100 % 3 == 0 && value > 0).then_some(value);
    let options: Vec<Option<i64>> = values.iter().enumerate().map(gap).collect();
    let column = parts.device().vector(&values)?;
    let with_gaps = Nullable::from_options(parts.device(), &options)?;
    let (mut numbers, mut sums, mut filled) = (values.clone(), values.clone(), options.clone());
    for rows in &reference.0 {
        let (mut sum, mut latest) = (0, None);
        for (number, &row) in (1..).zip(rows) {
            (sum, latest) = (sum + values[row], options[row].or(latest));
            (numbers[row], sums[row], filled[row]) = (number, sum, latest);
        }
    }
    let last = |rows: &Vec<usize>| rows[rows.len() - 1];
    let totals: Vec<i64> = reference.0.iter().map(|rows| sums[last(rows)]).collect();
    let firsts: Vec<i64> = reference.0.iter().map(|rows| values[rows[0]]).collect();
    let lasts: Vec<Option<i64>> = reference.0.iter().map(|rows| options[last(rows)]).collect();

    assert_eq!(parts.count()?, reference.0.len(), "{context:?}");
    assert_same(&parts.row_number()?.to_vec()?, &numbers, context);
    assert_same(&parts.cumsum(&column)?.to_vec()?, &sums, context);
    assert_same(&parts.forward_fill(&with_gaps)?.to_vec()?, &filled, context);
    assert_same(&parts.split(&column)?.sum()?.to_vec()?, &totals, context);
    assert_same(&parts.last(&with_gaps)?.to_vec()?, &lasts, context);
    let first = parts.first(&column)?;
    assert_same(&first.to_vec()?, &firsts, context);
    let spread = reference.by_row(&values, |partition, _| partition[0]);
    assert_same(&parts.spread(&first)?.to_vec()?, &spread, context);
    Ok(())
}

#[test]
fn runs_match_plain_loops_around_every_tile_edge() -> Result<()> {
    let dev = common::device();
    for rows in common::around(&[1, 127, 511, 3967]).into_iter().chain([9000]) {
        for longest in [1, 300, 1_000_000] {
            let keys = keys_in_runs(rows, longest, 2);
            let parts = Partitions::runs(&dev.vector(&keys)?)?;
            check_all(&parts, &Reference::runs(&keys), (rows, longest))?;
        }
    }
    Ok(())
}

#[test]
fn groups_match_plain_loops() -> Result<()> {
    let dev = common::device();
    for (rows, groups) in [(0, 1), (1, 1), (4097, 1), (5000, 3), (2500, 9000)] {
        let keys = scattered_keys(rows, groups, 3);
        let parts = Partitions::groups(&dev.vector(&keys)?)?;
        check_all(&parts, &Reference::groups(&keys, |_| ()), (rows, groups as usize))?;
    }
    Ok(())
}

#[test]
fn values_may_be_any_view() -> Result<()> {
    let dev = common::device();
    let keys = dev.vector(&[1, 1, 0, 0])?;
    let cases = [(Partitions::runs(&keys)?, [3i64, 12]), (Partitions::groups(&keys)?, [12, 3])];
    for stored in common::in_every_layout(&dev, &[4], &[1i64, 2, 4, 8], -1)? {
        let values = stored.view().as_rank::<Rank<1>>()?;
        for (parts, sums) in &cases {
            assert_eq!(parts.split(&values)?.sum()?.to_vec()?, sums);
            assert_eq!(parts.cumsum(&values)?.to_vec()?, [1, 3, 4, 12]);
            assert_eq!(parts.spread(&parts.last(&values)?)?.to_vec()?, [2, 2, 8, 8]);
            assert_eq!(parts.diff(&values, -1)?.to_vec()?, [Some(-1), None, Some(-4), None]);
        }
    }
    Ok(())
}

#[test]
fn groups_rise_by_key_with_missing_first_and_nan_last() -> Result<()> {
    let dev = common::device();
    let keys = Nullable::from_options(&dev, &[Some(f32::NAN), Some(2.0), None, Some(-1.0), None])?;
    let rows = dev.vector(&[0, 1, 2, 3, 4])?;
    let groups = Partitions::groups(&keys)?.split(&rows)?;
    assert_eq!(groups.to_rows()?, [vec![2, 4], vec![3], vec![1], vec![0]]);
    Ok(())
}

#[test]
fn the_rows_of_a_matrix_differ_element_by_element() -> Result<()> {
    let dev = common::device();
    let parts = Partitions::runs(&dev.vector(&[0, 0])?)?;
    let validity = dev.matrix([2, 2], &[true, false, true, true])?;
    let values = Nullable::new(dev.matrix([2, 2], &[3u8, 1, 2, 5])?, validity)?;
    assert_eq!(parts.diff(&values, 1)?.to_vec()?, [None, None, Some(-1), None]);
    Ok(())
}

#[test]
fn differences_of_unsigned_integers_are_signed() -> Result<()> {
    let dev = common::device();
    let parts = Partitions::runs(&dev.vector(&[0, 0])?)?;
    assert_eq!(parts.diff(&dev.vector(&[5u32, 3])?, 1)?.to_vec()?, [None, Some(-2i64)]);
    assert_eq!(parts.diff(&dev.vector(&[u64::MAX, u64::MAX - 2])?, 1)?.to_vec()?, [None, Some(-2)]);
    Ok(())
}

#[test]
fn a_nan_in_a_gap_never_shows() -> Result<()> {
    let dev = common::device();
    let parts = Partitions::runs(&dev.vector(&[0, 0, 0])?)?;
    let values =
        Nullable::new(dev.vector(&[1.0, f64::NAN, 2.0])?, dev.vector(&[true, false, true])?)?;
    assert_eq!(values.fill_missing(7.0)?.to_vec()?, [1.0, 7.0, 2.0]);
    assert_eq!(parts.cumsum(&values)?.to_vec()?, [Some(1.0), None, Some(3.0)]);
    assert_eq!(parts.split(&values)?.amax()?.to_vec()?, [Some(2.0)]);
    Ok(())
}

#[test]
fn mismatched_lengths_are_refused() -> Result<()> {
    let dev = common::device();
    let parts = Partitions::runs(&dev.vector(&[0, 0, 1])?)?;
    let four = Nullable::from_options(&dev, &[Some(1); 4])?;
    assert_refused(parts.split(&four), &["split", "3 rows", "[4]"]);
    assert_refused(parts.first(&four), &["first", "3 rows", "[4]"]);
    assert_refused(parts.diff(&four, 1), &["diff", "3 rows", "[4]"]);
    assert_refused(parts.cumsum(&four), &["cumsum", "3 rows", "[4]"]);
    assert_refused(parts.forward_fill(&four), &["forward_fill", "3 rows", "[4]"]);
    assert_refused(parts.spread(&four), &["spread", "2 partitions", "4 values"]);
    Ok(())
}
