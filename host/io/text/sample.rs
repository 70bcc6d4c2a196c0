//! The first lines of a file, cut into cells by the delimiter that suits them best.

use std::collections::HashMap;
use std::hash::Hash;

use super::fields::{is_quoted, split, unquoted};
use super::lines::{Line, Lines};
use super::number::{boolean, is_amount, is_no_label, reads_as_nan};
use super::preamble::MAX_HEADING_LINES;
use super::skipped::without_comment_on_numbers;
use super::time::is_time;
use super::{Delimiter, Fault, TableOptions};

/// Enough that the lower half is below any heading.
pub(super) const SAMPLED_LINES: usize = 2 * MAX_HEADING_LINES + 2;

/// What a cell looks like, taken alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Missing,
    Number,
    Boolean,
    Time,
    Text,
}

pub(super) const VALUES: [Class; 3] = [Class::Number, Class::Boolean, Class::Time];

impl Class {
    pub(super) fn of(field: &str, options: &TableOptions) -> Self {
        match unquoted(field).trim() {
            text if reads_as_nan(text) || is_no_label(text) || options.lists_as_missing(text) => {
                Self::Missing
            }
            text if is_amount(text) => Self::Number,
            text if boolean(text).is_some() => Self::Boolean,
            text if is_time(text, options) => Self::Time,
            _ => Self::Text,
        }
    }
}

/// The first lines of a file that one delimiter cuts into equally many cells.
pub(super) struct Sample<'a> {
    pub(super) delimiter: Delimiter,
    pub(super) rows: Vec<(Line<'a>, Vec<&'a str>)>,
    /// Whether they are most of the lower lines, or include the first.
    are_typical: bool,
}

impl<'a> Sample<'a> {
    fn new(lines: &Lines<'a>, delimiter: Delimiter) -> Result<Self, Fault> {
        let cut = |line: Line<'a>| {
            let row = without_comment_on_numbers(line.text, delimiter, usize::MAX);
            (line, Vec::from_iter(split(row, delimiter)))
        };
        let mut rows = Vec::from_iter(
            lines.with_cells(delimiter).look_ahead(SAMPLED_LINES)?.into_iter().map(cut),
        );
        let widths = Vec::from_iter(lower_half(&rows).iter().map(|(_, cells)| cells.len()));
        // Lines with no delimiter may be notes below the table. The first line has half a vote.
        let first = rows.first().map(|(_, cells)| cells.len());
        let votes = widths.iter().chain(&widths).chain(&first).filter(|&&it| it > 1);
        let (&width, count) = most_common(votes).unwrap_or((&1, 0));
        let are_typical = count >= widths.len() || first == Some(width);
        rows.retain(|(_, cells)| cells.len() == width);
        Ok(Self { delimiter, rows, are_typical })
    }

    /// The cut that makes the most lines alike. With none, each line is one cell.
    pub(super) fn likeliest(lines: &Lines<'a>, options: &TableOptions) -> Result<Self, Fault> {
        use Delimiter::{Comma, Semicolon, Tab, Whitespace};
        if let Some(delimiter) = options.delimiter {
            return Self::new(lines, delimiter);
        }
        let mut best = (None, (0, false));
        for delimiter in [Semicolon, Tab, Comma, Whitespace] {
            let sample = Self::new(lines, delimiter)?;
            let Some((line, cells)) = sample.rows.last() else { continue };
            // Labels and dates have spaces in them, so those are the delimiter only where no other could be.
            let is_value = |cell: &&str| VALUES.contains(&Class::of(cell, options));
            let is_uncut =
                |cell: &&str| is_value(cell) || is_quoted(cell) || !cell.contains([',', ';']);
            let are_numbers = |text: &str| {
                let text = text.trim();
                text.contains("  ") && text.split_whitespace().all(is_amount)
            };
            let is_possible = delimiter != Whitespace
                || ((!line.text.contains('\t') || line.text.split('\t').any(are_numbers))
                    && !is_time(line.text.trim(), options)
                    && cells.iter().any(is_value)
                    && cells.iter().all(is_uncut));
            let merit = (sample.rows.len(), cells.iter().all(is_value));
            if sample.width() > 1 && sample.are_typical && is_possible && merit > best.1 {
                best = (Some(sample), merit);
            }
        }
        best.0.map_or_else(|| Self::new(lines, Tab), Ok)
    }

    pub(super) fn width(&self) -> usize {
        self.rows.first().map_or(0, |(_, cells)| cells.len())
    }
}

/// At least one, if there is one.
pub(super) fn lower_half<T>(lines: &[T]) -> &[T] {
    &lines[lines.len().div_ceil(2).min(lines.len().saturating_sub(1))..]
}

/// With its count. Of equally common ones, the greatest.
pub(super) fn most_common<T: Ord + Hash + Copy>(
    items: impl Iterator<Item = T>,
) -> Option<(T, usize)> {
    let mut counts = HashMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(item, count)| (count, item))
}
