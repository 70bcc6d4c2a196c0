//! Walks the rows of a table, each laid out as the first one is.

use super::fields::{Cutter, is_left_open, is_quoted, split, split_unpadded, unquoted};
use super::heading::SKIP_HINT;
use super::lines::{Line, Lines};
use super::number::{complaint, excerpt, is_amount, is_number, is_value};
use super::pattern::RowPattern;
use super::skipped::{
    Gaps, is_blank, is_doubtful_comment, without_comment, without_comment_on_numbers,
};
use super::time::is_time;
use super::{Decimal, Delimiter, Fault, TableOptions};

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
        let end = filled().next_back().map_or(1, |(index, _)| index + 1);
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
}

/// The delimiter that makes `line` a row of numbers and missing values, if one does.
pub(super) fn delimiter_of_row(line: &str, options: &TableOptions) -> Option<Delimiter> {
    let is_cell = |field| is_value(field) || options.lists_as_missing(unquoted(field));
    let is_row = |&delimiter: &Delimiter| {
        let mut fields = split(line, delimiter).filter(|f| !unquoted(f).is_empty());
        fields.next().is_some_and(is_cell) && fields.all(is_cell)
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

pub(super) struct Row<'a, 'b> {
    /// From 0. Rows of bare delimiters count, but are not visited.
    pub(super) index: usize,
    pub(super) line: Line<'a>,
    /// No more than the first row has.
    pub(super) cells: &'b [&'a str],
}

pub(super) struct Rows<'a> {
    pub(super) grid: Grid,
    pub(super) first: Line<'a>,
    rest: Lines<'a>,
    /// How many cells the line of words above the rows has.
    named: usize,
    pattern: Option<&'a RowPattern<'a>>,
    options: &'a TableOptions,
    /// The fewest cells that a row had, and its line.
    shortest: (usize, usize),
}

impl<'a> Rows<'a> {
    pub(super) fn new(
        mut first: Line<'a>,
        rest: &Lines<'a>,
        delimiter: Delimiter,
        named: usize,
        pattern: Option<&'a RowPattern<'a>>,
        options: &'a TableOptions,
    ) -> Self {
        if pattern.is_none() {
            first.text = without_comment_on_numbers(first.text, delimiter, named);
        }
        let grid = Grid::of(first.text, first.number, delimiter);
        let (rest, shortest) = (rest.with_cells(delimiter), (grid.width, first.number));
        Self { grid, first, rest, named, pattern, options, shortest }
    }

    /// Visits each row, and returns their count. Afterwards the grid has room for all their values.
    pub(super) fn walk(
        &mut self,
        visit: &mut dyn FnMut(Row<'a, '_>) -> Result<(), Fault>,
    ) -> Result<usize, Fault> {
        let (mut lines, mut cells, mut gaps) = (self.rest.clone(), Vec::new(), Gaps::default());
        self.cut(self.first, &mut cells)?;
        visit(Row { index: 0, line: self.first, cells: &cells })?;
        let mut index = 0;
        while let Some(mut line) = lines.next()? {
            if gaps.count(line.text) {
                continue;
            }
            if is_blank(line.text) {
                self.refuse_if_row(line)?;
                continue;
            }
            if self.pattern.is_none() {
                line.text = without_comment_on_numbers(line.text, self.grid.delimiter, self.named);
            }
            index += 1 + std::mem::take(&mut gaps).rows(self.grid.delimiter);
            self.cut(line, &mut cells)?;
            visit(Row { index, line, cells: &cells })?;
        }
        Ok(index + 1)
    }

    /// Refuses a comment that has a row's cells. In a table of numbers, all but the first are numbers,
    /// or the hashes that stand for one too wide for its column.
    pub(super) fn refuse_if_row(&self, comment: Line<'_>) -> Result<(), Fault> {
        if self.grid.delimiter == Delimiter::Whitespace || !is_doubtful_comment(comment.text) {
            return Ok(());
        }
        let fields = split_unpadded(comment.text, self.grid.delimiter);
        let shown = excerpt(fields.first().unwrap_or(&""));
        let fits = fields.len() > 1 && fields.len() == self.grid.end();
        let is_cell = |field: &&str| is_number(field) || field.starts_with("##");
        let problem = match self.pattern {
            Some(pattern) if pattern.could_be_row(comment, comment.number > self.first.number) => {
                format!("{shown} could start a row or a comment; put a label in quotes")
            }
            _ if fits && fields[1..].iter().all(is_cell) => {
                format!("{shown} is not a number; write NaN for a missing value")
            }
            _ => return Ok(()),
        };
        Err(Fault::at(comment.number, 1, problem + ", or start a comment with \"# \""))
    }

    pub(super) fn require_cells(&self, count: usize) -> Result<(), Fault> {
        let (cells, line) = self.shortest;
        if cells < count {
            // A line of one cell is often a note below the table.
            let there = if cells == 1 { &format!("has one; {SKIP_HINT}") } else { "has one" };
            Err(self.ragged(line, cells + 1, "has no cell", there))
        } else {
            Ok(())
        }
    }

    fn cut(&mut self, line: Line<'a>, cells: &mut Vec<&'a str>) -> Result<(), Fault> {
        Cutter::with(self.grid.delimiter, |cutter| cutter.cut(line.text, cells));
        if let Some(last) = cells.last().filter(|last| is_left_open(last)) {
            return Err(Fault::at(line.number, cells.len(), complaint(last)));
        }
        if cells.len() < self.grid.end() && self.is_typed_with_spaces(line.text) {
            *cells = vec![""; self.grid.margin];
            cells.extend(split(line.text, Delimiter::Whitespace));
        }
        self.refuse_other_delimiter(line, cells)?;
        let is_filled = |cell: &&str| !unquoted(cell).is_empty();
        let mut beyond = cells.iter().enumerate().skip(self.grid.width);
        if let Some((index, cell)) = beyond.find(|(_, cell)| is_filled(cell))
            && !without_comment(cell).is_empty()
        {
            return Err(self.ragged(line.number, index + 1, "has a value", "has none"));
        }
        cells.truncate(self.grid.width);
        let ends = [cells.iter().position(is_filled), cells.iter().rposition(is_filled)];
        ends.into_iter().flatten().for_each(|index| self.grid.include(index));
        self.shortest = self.shortest.min((cells.len(), line.number));
        self.require_cells(self.grid.end())
    }

    /// Where no delimiter was seen, a row that has one must not pass for a label.
    fn refuse_other_delimiter(&self, line: Line<'_>, cells: &[&str]) -> Result<(), Fault> {
        let is_guess = self.options.delimiter.is_none()
            && (self.grid.width == 1 || self.grid.delimiter == Delimiter::Whitespace);
        let is_uncut = |cell: &&str| {
            let has_delimiter = cell.bytes().any(|byte| b",;\t".contains(&byte));
            has_delimiter && !is_quoted(cell) && !is_amount(cell) && !is_time(cell, self.options)
        };
        let mut cells = cells.iter().take(if is_guess { self.grid.width } else { 0 });
        let Some(index) = cells.position(is_uncut) else { return Ok(()) };
        let problem = format!(
            "{} has a delimiter that line {} lacks; if that is part of a label, set the option `delimiter`",
            excerpt(line.text),
            self.grid.first_line
        );
        Err(Fault::at(line.number, index + 1, problem))
    }

    /// Whether a row with too few tabs is numbers between spaces.
    fn is_typed_with_spaces(&self, row: &str) -> bool {
        self.grid.delimiter == Delimiter::Tab
            && self.options.delimiter.is_none()
            && row.split_whitespace().all(is_value)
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
