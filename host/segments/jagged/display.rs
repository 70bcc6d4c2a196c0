//! Prints jagged arrays as matrices are, downloading only the elements that are shown.

use std::fmt::{self, Display, Formatter};
use std::ops::Deref;

use super::Jagged;
use crate::array::display::{EDGE, GAP, MAX_SHOWN, edges, wrap};
use crate::array::number_text::aligned_texts;
use crate::{ArrayRef, Primitive, Rank, Result, ix};

/// What is shown of a segment.
struct Row<T> {
    values: Vec<T>,
    /// Whether they are only those at its ends.
    has_gap: bool,
}

impl<T: Primitive, V: Deref<Target = ArrayRef<T, Rank<1>>>> Jagged<T, V> {
    fn shown_rows(&self) -> Result<Vec<Row<T>>> {
        if self.len().max(self.values.size()) <= MAX_SHOWN {
            let whole = |values| Row { values, has_gap: false };
            return Ok(self.to_rows()?.into_iter().map(whole).collect());
        }
        let ends_of = |segment: usize| {
            let offsets = self.offsets().slice(ix![segment..segment + 2])?.to_vec()?;
            let all = self.values.slice(ix![offsets[0]..offsets[1]])?;
            let (_, values) = edges(all.any_rank())?;
            Ok(Row { has_gap: values.len() < all.size(), values })
        };
        let first = EDGE.min(self.len());
        (0..first)
            .chain(self.len().saturating_sub(EDGE).max(first)..self.len())
            .map(ends_of)
            .collect()
    }
}

/// A line for each segment. Over 1000 elements or segments, only three at each end are shown. Waits.
impl<T: Primitive, V: Deref<Target = ArrayRef<T, Rank<1>>>> Display for Jagged<T, V> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rows = match self.shown_rows() {
            Ok(rows) => rows,
            Err(error) => return write!(f, "<{error}>"),
        };
        let values: Vec<T> = rows.iter().flat_map(|row| &row.values).copied().collect();
        let texts = aligned_texts(&values, f.precision());
        let mut texts = texts.iter().map(String::as_str);
        let line = |row: &Row<T>| {
            let mut words: Vec<_> = texts.by_ref().take(row.values.len()).collect();
            if row.has_gap {
                words.insert(EDGE, GAP);
            }
            format!("[{}]", wrap(words.into_iter(), 2))
        };
        let mut lines: Vec<_> = rows.iter().map(line).collect();
        if lines.len() < self.len() {
            lines.insert(EDGE, GAP.to_owned());
        }
        write!(f, "[{}]", lines.join("\n "))
    }
}
