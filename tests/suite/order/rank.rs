//! Ranks.

use warpmat::Ties::{self, *};
use warpmat::{Axis, Jagged, Nullable, Partitions, Result};

use super::cut;
use crate::common::{assert_same, device, large_or};
use crate::sort::awkward;

fn ranks(line: &[f32], ties: Ties) -> Vec<f64> {
    let count = |values: &[f32], test: &dyn Fn(f32) -> bool| {
        values.iter().filter(|&&it| test(it)).count() as f64
    };
    let mut distinct = line.to_vec();
    distinct.sort_by(f32::total_cmp);
    distinct.dedup();
    let rank = |(place, &own): (usize, &f32)| {
        let (below, equal) = (count(line, &|it| it < own), count(line, &|it| it == own));
        match ties {
            _ if own.is_nan() => f64::NAN,
            Average => below + (equal + 1.0) / 2.0,
            Min => below + 1.0,
            Max => below + equal,
            Dense => count(&distinct, &|it| it <= own),
            _ => below + count(&line[..=place], &|it| it == own),
        }
    };
    line.iter().enumerate().map(rank).collect()
}

#[test]
fn every_kind_agrees_with_counting() -> Result<()> {
    let (dev, lengths) = (device(), [3, 0, 1, large_or(1500, 100), 40, 40]);
    let rows = cut(&awkward::<f32>(lengths.iter().sum()), &lengths);
    let (jagged, columns) =
        (Jagged::from_rows(&dev, &rows)?, dev.matrix([2, 40], &rows[4..].concat())?);
    for ties in [Average, Min, Max, Dense, Ordinal] {
        let expected = Vec::from_iter(rows.iter().map(|row| ranks(row, ties)));
        assert_same(&jagged.ranks(ties)?.values().to_vec()?, &expected.concat(), ties);
        assert_same(
            &columns.t().ranks_axis(Axis(0), ties)?.t().to_vec()?,
            &expected[4..].concat(),
            ties,
        );
        assert!(dev.zeros::<f32, _>([0])?.ranks(ties)?.is_empty());
    }
    Ok(())
}

#[test]
fn no_value_stands_in_for_nan_or_for_a_gap() -> Result<()> {
    let (dev, far) = (device(), 1i64 << 53);
    let odd =
        dev.vector(&[f64::INFINITY, f64::NAN, f64::NEG_INFINITY, f64::INFINITY, 0.0, -0.0])?;
    assert_same(&odd.ranks(Average)?.to_vec()?, &[4.5, f64::NAN, 1.0, 4.5, 2.5, 2.5], "floats");
    assert_eq!(dev.vector(&[far + 1, i64::MIN, far])?.ranks(Average)?.to_vec()?, [3.0, 1.0, 2.0]);
    let shops = Partitions::groups(&dev.vector(&[7, 9, 7, 7, 9])?)?;
    let sales = Nullable::from_options(&dev, &[Some(i64::MAX), None, None, Some(3), Some(0)])?;
    assert_eq!(shops.ranks(&sales, Min)?.to_vec()?, [Some(2.0), None, None, Some(1.0), Some(1.0)]);
    Ok(())
}
