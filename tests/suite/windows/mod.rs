//! Rolling, running and exponentially weighted statistics, and fills.

mod ewm;
mod fill;
mod rolling;
mod running;
mod times;

use std::ops::Range;

use warpmat::{Element, Nullable, RankMarker, Result};

/// For each element of lines of these `lengths`, the elements of its line.
fn lines_of(lengths: &[usize]) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    for &len in lengths {
        lines.extend(std::iter::repeat_n(lines.len()..lines.len() + len, len));
    }
    lines
}

/// With a number that no window gives in place of a missing result.
fn marked<T: Element, R: RankMarker>(results: Result<Nullable<T, R>>) -> Result<Vec<f64>> {
    Ok(results?.to_vec()?.into_iter().map(|result| result.map_or(MISSING, T::cast)).collect())
}

const MISSING: f64 = -777.0;
