//! Walks the rows of a table, each laid out as the first one is.

use std::ops::Range;

use super::comments::{is_doubtful_comment, without_comment};
use super::doubts::may_split_numbers;
use super::fields::{is_filled, is_left_open, is_quoted, split, split_unpadded};
use super::number::{complaint, excerpt, is_amount, is_number, is_value};
use super::pattern::RowPattern;
use super::records::{Kind, Record, Records, SKIP_HINT};
use super::time::is_time;
use super::{Delimiter, Fault};

pub(super) struct Rows<'a> {
    /// No row has a value beyond its cells.
    pub(super) first: Record<'a>,
    pub(super) pattern: &'a RowPattern<'a>,
    /// The cells from the first to the last that a row has filled. The others are a sheet's margins.
    pub(super) used: Range<usize>,
    rest: Records<'a>,
    /// How many cells the line of words above the rows has.
    named: usize,
    /// The fewest cells that a row had, and its line.
    shortest: (usize, usize),
}

impl<'a> Rows<'a> {
    pub(super) fn new(
        mut first: Record<'a>,
        rest: Records<'a>,
        named: usize,
        pattern: &'a RowPattern<'a>,
    ) -> Self {
        if !pattern.has_words {
            first.drop_comment(pattern.delimiter, named);
        }
        // A row of only `""` is an empty cell, not a table with no columns.
        let used = filled(&first.cells).unwrap_or(0..1);
        Self { shortest: (first.cells.len(), first.number), first, pattern, used, rest, named }
    }

    /// Visits each row with its index, and returns their count. Rows of bare delimiters count, as leaving
    /// them out would shift all later ones, but are not visited.
    pub(super) fn walk(
        &mut self,
        mut visit: impl FnMut(usize, &Record<'a>) -> Result<(), Fault>,
    ) -> Result<usize, Fault> {
        let (mut rest, mut row, mut index, mut count) = (self.rest, self.first.clone(), 0, 0);
        let mut shortest_gap = self.shortest;
        loop {
            match row.kind {
                Kind::Comment => refuse_commented_row(&row, self.pattern, true)?,
                Kind::Gap => {
                    (index, shortest_gap) = (index + 1, shortest_gap.min(row.gap_extent()))
                }
                Kind::Cells => {
                    self.shortest = self.shortest.min(shortest_gap);
                    self.fit(&mut row)?;
                    visit(index, &row)?;
                    index += 1;
                    count = index;
                }
            }
            if !rest.read(&mut row)? {
                return Ok(count);
            }
        }
    }

    /// Gaps above the first row count too. Else they could make a table far larger than its file.
    pub(super) fn count_in(&mut self, shortest_gap: Option<(usize, usize)>) -> Result<(), Fault> {
        self.shortest = shortest_gap.map_or(self.shortest, |gap| gap.min(self.shortest));
        self.require_cells(self.used.end)
    }

    pub(super) fn require_cells(&self, count: usize) -> Result<(), Fault> {
        match self.shortest {
            (cells, _) if cells >= count => Ok(()),
            // A line of one cell is often a note below the table.
            (1, line) => Err(self.ragged(line, 2, "has no cell", &format!("has one; {SKIP_HINT}"))),
            (cells, line) => Err(self.ragged(line, cells + 1, "has no cell", "has one")),
        }
    }

    /// Leaves `row` with no more cells than the first has, or refuses it.
    fn fit(&mut self, row: &mut Record<'a>) -> Result<(), Fault> {
        let (RowPattern { delimiter, options, .. }, width) = (self.pattern, self.first.cells.len());
        if !self.pattern.has_words {
            row.drop_comment(*delimiter, self.named);
        }
        if let Some(last) = row.cells.last().filter(|last| is_left_open(last)) {
            return Err(row.fault(row.cells.len() - 1, complaint(last)));
        }
        if options.delimiter.is_none() {
            // A typed row may have spaces where the others have tabs.
            let is_short = *delimiter == Delimiter::Tab && row.cells.len() < self.used.end;
            if is_short && row.text.split_whitespace().all(is_value) {
                row.cells = vec![""; self.used.start];
                row.cells.extend(split(row.text, Delimiter::Whitespace));
            }
            if (width == 1 || *delimiter == Delimiter::Whitespace) && has_delimiter(row.text) {
                self.refuse_other_delimiter(row)?;
            }
        }
        let mut beyond = row.cells.iter().enumerate().skip(width);
        if let Some((index, cell)) = beyond.find(|(_, cell)| is_filled(cell))
            && !without_comment(cell).is_empty()
        {
            return Err(self.ragged(row.number, index + 1, "has a value", "has none"));
        }
        row.cells.truncate(width);
        if let Some(own) = filled(&row.cells) {
            self.used = self.used.start.min(own.start)..self.used.end.max(own.end);
        }
        self.shortest = self.shortest.min((row.cells.len(), row.number));
        self.require_cells(self.used.end)
    }

    /// Where no delimiter was seen, a row that has one must not pass for a label.
    fn refuse_other_delimiter(&self, row: &Record<'_>) -> Result<(), Fault> {
        let is_uncut = |cell: &&str| {
            has_delimiter(cell)
                && !(is_quoted(cell) || is_amount(cell) || is_time(cell, self.pattern.options))
        };
        let mut cells = row.cells.iter().take(self.first.cells.len());
        let Some(index) = cells.position(is_uncut) else { return Ok(()) };
        let (shown, first) = (excerpt(row.text), self.first.number);
        let hint = "if that is part of a label, set the option `delimiter`";
        Err(row.fault(index, format!("{shown} has a delimiter that line {first} lacks; {hint}")))
    }

    fn ragged(&self, line: usize, column: usize, here: &str, there: &str) -> Fault {
        let first = self.first.number;
        let mut problem =
            format!("the rows are ragged: this one {here} where line {first} {there}");
        if may_split_numbers(self.first.text, self.pattern) {
            problem += "; if each row is one number, set the option `delimiter` to tab";
        }
        Fault::at(line, column, problem)
    }
}

fn has_delimiter(text: &str) -> bool {
    memchr::memchr3(b',', b';', b'\t', text.as_bytes()).is_some()
}

/// From the first to the last of the `cells` that are filled.
pub(super) fn filled(cells: &[&str]) -> Option<Range<usize>> {
    let is_filled = |cell: &&str| is_filled(cell);
    Some(cells.iter().position(is_filled)?..cells.iter().rposition(is_filled)? + 1)
}

/// Refuses a comment that has a row's cells. One that `is_within` the table cannot be its header.
pub(super) fn refuse_commented_row(
    comment: &Record<'_>,
    pattern: &RowPattern<'_>,
    is_within: bool,
) -> Result<(), Fault> {
    if pattern.delimiter == Delimiter::Whitespace || !is_doubtful_comment(comment.text) {
        return Ok(());
    }
    let (cells, classes) = (split_unpadded(comment.text, pattern.delimiter), &pattern.classes);
    // Hashes stand for a number that is too wide for its column.
    let is_cell = |cell: &&str| is_number(cell) || cell.starts_with("##");
    let is_as_wide =
        cells.len() > 1 && cells.len() <= classes.len() && pattern.is_complete(&cells, 0);
    let problem = if pattern.has_words
        && comment.cells.len() == classes.len()
        && (is_within || pattern.has_value(&cells))
    {
        "could start a row or a comment; put a label in quotes"
    } else if is_as_wide && cells[1..].iter().all(is_cell) {
        "is not a number; write NaN for a missing value"
    } else {
        return Ok(());
    };
    let shown = excerpt(comment.cells[0]);
    Err(comment.fault(0, format!("{shown} {problem}, or start a comment with \"# \"")))
}
