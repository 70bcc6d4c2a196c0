//! Sorting.

use warpmat::Direction::Ascending;
use warpmat::{ArrayRef, Element, Rank, Result, ix};

use crate::harness::{Suite, check, data};

const LEN: usize = 1 << 26;

/// Pairs of key and position that only ever grow, each true to the input, are its stable sort.
fn check_sort<T: Element>(vector: &ArrayRef<T, Rank<1>>, values: &[T]) -> Result<()> {
    let (sorted, order) = vector.sort_and_argsort(Ascending)?;
    let (sorted, order) = (sorted.to_vec()?, order.to_vec()?);
    check::equal(&sorted, values.len(), |i| values[order[i] as usize]);
    assert!(sorted.iter().zip(&order).is_sorted_by(|a, b| a < b), "the order is not stable");
    Ok(())
}

pub fn add_cases(suite: &mut Suite) {
    for (name, skipped) in [("argsort", 0), ("argsort/offset", 1)] {
        suite.case(name, move |dev, timer| {
            let values = data::uniform_f32(LEN, 1);
            let whole = dev.vector(&values)?;
            let vector = whole.slice(ix![skipped..])?;
            check_sort(&vector, &values[skipped..])?;
            timer.time(|| vector.sort_and_argsort(Ascending))
        });
    }
}
