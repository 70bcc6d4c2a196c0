//! Sorting within segments.

use warpmat::Direction::{Ascending, Descending};
use warpmat::{Device, Direction, Element, Jagged, Result};

use super::{TILE, assert_rows, per_row, sample};
use crate::common::{Sample, device, for_each_element, unchecked_device};

/// The stable order, with NaN last either way.
fn order<T: Element>(row: &[T], direction: Direction) -> Vec<i64> {
    let mut order: Vec<i64> = (0..row.len() as i64).collect();
    order.sort_by(|&a, &b| {
        let (a, b) = (row[a as usize], row[b as usize]);
        let by_value = if direction == Ascending { a.partial_cmp(&b) } else { b.partial_cmp(&a) };
        by_value.unwrap_or(a.is_nan().cmp(&b.is_nan()))
    });
    order
}

fn check<T: Element>(dev: &Device, rows: &[Vec<T>], direction: Direction) -> Result<()> {
    let (jagged, name) = (Jagged::from_rows(dev, rows)?, format!("{} {direction:?}", T::DTYPE));
    assert_rows(&jagged.argsort(direction)?, &per_row(rows, |row| order(row, direction)), &name)?;
    let sorted = |row: &[T]| order(row, direction).into_iter().map(|at| row[at as usize]).collect();
    assert_rows(&jagged.sort(direction)?, &per_row(rows, sorted), &name)
}

#[test]
fn every_element_type_sorts_both_ways() -> Result<()> {
    fn both_ways<T: Sample>() -> Result<()> {
        let dev = unchecked_device();
        for (longest, direction) in [(256, Ascending), (4353, Descending)] {
            check(&dev, &sample::<T>(&dev, &[5, 0, longest, 1, 33])?.0, direction)?;
        }
        Ok(())
    }
    for_each_element!(both_ways());
    Ok(())
}

#[test]
fn segments_sort_across_tiles() -> Result<()> {
    let dev = device();
    for lengths in [vec![], vec![0; 3], vec![13; 320], [vec![3; 300], vec![TILE]].concat()] {
        check(&dev, &sample::<i32>(&dev, &lengths)?.0, Ascending)?;
    }
    Ok(())
}

#[test]
fn zeros_tie_and_nans_come_last() -> Result<()> {
    let odd = vec![f32::NAN, 0.0, -0.0, f32::INFINITY, -f32::NAN, -1.0, 0.0, f32::NEG_INFINITY];
    for direction in [Ascending, Descending] {
        check(&device(), &[odd.clone(), vec![1.0]], direction)?;
        check(&device(), &[odd.clone(), odd.repeat(40)], direction)?;
    }
    Ok(())
}
