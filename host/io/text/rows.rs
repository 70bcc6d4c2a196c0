//! Reads rows of numbers, each laid out as the first one is.

use std::ops::Range;

use super::fields::{split, split_unpadded, unquoted};
use super::number::{excerpt, is_number, is_value};
use super::values::Values;
use super::{Decimal, Delimiter, Fault, TableOptions, reserve};

/// Where the values stand in a row.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub(super) delimiter: Delimiter,
    /// Cells on the left that are always empty, as in a table that does not start in a sheet's first
    /// column.
    pub(super) margin: usize,
    pub(super) columns: usize,
    /// The cells of the first row, with the empty ones at its end.
    pub(super) width: usize,
    pub(super) first_line: usize,
}

impl Grid {
    pub(super) fn of(row: &str, line: usize, delimiter: Delimiter) -> Self {
        let filled =
            || split(row, delimiter).enumerate().filter(|(_, it)| !unquoted(it).is_empty());
        let margin = filled().next().map_or(0, |(index, _)| index);
        // A row of only `""` is an empty cell, not a table with no columns.
        let end = filled().last().map_or(1, |(index, _)| index + 1);
        let width = split(row, delimiter).count().max(end);
        Self { delimiter, margin, columns: end - margin, width, first_line: line }
    }

    /// Makes room for a value in cell `index`.
    fn include(&mut self, index: usize) {
        let end = self.end().max(index + 1);
        self.margin = self.margin.min(index);
        self.columns = end - self.margin;
    }

    /// The count of fields up to and with the last value.
    pub(super) fn end(&self) -> usize {
        self.margin + self.columns
    }

    /// Refuses a comment that has a row's cells, and in all but the first a number, or the hashes
    /// that stand for one too wide for its column.
    pub(super) fn refuse_if_row(&self, comment: &str, line: usize) -> Result<(), Fault> {
        let fields = split_unpadded(comment, self.delimiter);
        let fits = self.delimiter != Delimiter::Whitespace && fields.len() == self.end();
        let is_cell = |field: &&str| is_number(field) || field.starts_with("##");
        if fits && fields.len() > 1 && fields[1..].iter().all(is_cell) {
            let problem = format!(
                "{} is not a number; write NaN for a missing value, or start a comment with \"# \"",
                excerpt(fields[0])
            );
            return Err(Fault::at(line, 1, problem));
        }
        Ok(())
    }
}

/// The delimiter that makes `line` a row of numbers and missing values, if one does.
pub(super) fn delimiter_of_row(line: &str, options: &TableOptions) -> Option<Delimiter> {
    let is_row = |&delimiter: &Delimiter| {
        let mut fields = split(line, delimiter).filter(|f| !unquoted(f).is_empty());
        fields.next().is_some_and(is_value) && fields.all(is_value)
    };
    if let Some(delimiter) = options.delimiter {
        return Some(delimiter).filter(is_row);
    }
    if options.decimal == Some(Decimal::Comma) && is_number(line.trim()) {
        return Some(Delimiter::Whitespace);
    }
    let candidates = Delimiter::candidates(line);
    candidates.chain([Delimiter::Whitespace]).find(is_row)
}

/// Every row is kept as wide as the first, until it is known which cells are only padding.
pub(super) struct Rows {
    pub(super) grid: Grid,
    values: Values,
    /// The fewest cells that a row had, and its line.
    shortest: (usize, usize),
    accepts_spaces_for_tabs: bool,
}

impl Rows {
    pub(super) fn new(grid: Grid, options: &TableOptions) -> Self {
        Self {
            values: Values::new(options, grid.delimiter),
            shortest: (grid.width, grid.first_line),
            accepts_spaces_for_tabs: options.delimiter.is_none()
                && grid.delimiter == Delimiter::Tab,
            grid,
        }
    }

    pub(super) fn push(&mut self, row: &str, line: usize) -> Result<(), Fault> {
        let (delimiter, skipped) = match self.accepts_spaces_for_tabs && self.is_spaced(row) {
            true => (Delimiter::Whitespace, self.grid.margin),
            false => (self.grid.delimiter, 0),
        };
        self.values.push_all(f64::NAN, skipped)?;
        let mut cells = skipped;
        for field in split(row, delimiter) {
            let is_filled = !unquoted(field).is_empty();
            if cells < self.grid.width {
                self.values.push(field, line, cells + 1 - skipped)?;
                if is_filled {
                    self.grid.include(cells);
                }
            } else if is_filled {
                return Err(self.ragged(line, cells + 1 - skipped, "has a value", "has none"));
            }
            cells += 1;
        }
        self.shortest = self.shortest.min((cells, line));
        self.require_cells(self.grid.end())?;
        self.values.push_all(f64::NAN, self.grid.width.saturating_sub(cells))
    }

    pub(super) fn push_missing(&mut self, rows: usize) -> Result<(), Fault> {
        self.values.push_all(f64::NAN, rows.saturating_mul(self.grid.width))
    }

    /// Whether the first column counts two or more rows from 1, as R's names of rows do.
    pub(super) fn are_numbered(&self) -> bool {
        let numbers = self.values.as_slice().iter().step_by(self.grid.width);
        numbers.len() > 1 && numbers.zip(1..).all(|(&number, row)| number == f64::from(row))
    }

    /// The shape of the table of these `cells` of each row, and its values row by row. `missing` rows
    /// come before those that were pushed.
    pub(super) fn finish(
        self,
        cells: Range<usize>,
        missing: usize,
    ) -> Result<([usize; 2], Vec<f64>), Fault> {
        self.require_cells(cells.end)?;
        let (width, columns, mut values) = (self.grid.width, cells.len(), self.values.finish()?);
        let rows = values.len() / width;
        for row in 0..if columns < width { rows } else { 0 } {
            values.copy_within(row * width + cells.start..row * width + cells.end, row * columns);
        }
        values.truncate(rows * columns);
        reserve(&mut values, missing.saturating_mul(columns))?;
        values.splice(..0, std::iter::repeat_n(f64::NAN, missing * columns));
        Ok(([missing + rows, columns], values))
    }

    fn require_cells(&self, count: usize) -> Result<(), Fault> {
        let (cells, line) = self.shortest;
        if cells < count {
            Err(self.ragged(line, cells + 1, "has no cell", "has one"))
        } else {
            Ok(())
        }
    }

    /// Whether a row of a tabbed file was typed with spaces: it has no tab, or too few.
    fn is_spaced(&self, row: &str) -> bool {
        memchr::memchr_iter(b'\t', row.as_bytes()).count() + 1 < self.grid.end()
    }

    fn ragged(&self, line: usize, column: usize, here: &str, there: &str) -> Fault {
        let first = self.grid.first_line;
        Fault::at(
            line,
            column,
            format!("the rows are ragged: this one {here} where line {first} {there}"),
        )
    }
}
