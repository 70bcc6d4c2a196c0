//! The lines of a file that are not blank, cut into cells. A quoted cell may take one over several lines.

use super::comments::{is_comment, without_comment_on_numbers};
use super::fields::{cut, is_filled};
use super::lines::Lines;
use super::{Delimiter, Fault};

/// How many lines of words may stand above the table. Comments and blank lines do not count.
pub(super) const MAX_HEADING_LINES: usize = 100;
pub(super) const SKIP_HINT: &str =
    "list lines that are not part of the table in the option `skip_lines`";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Kind {
    #[default]
    Cells,
    /// Nothing but delimiters: a spreadsheet's padding around a table, and missing values within it.
    Gap,
    Comment,
}

#[derive(Clone, Default)]
pub(super) struct Record<'a> {
    /// That of its first line, from 1.
    pub(super) number: usize,
    pub(super) text: &'a str,
    pub(super) kind: Kind,
    pub(super) cells: Vec<&'a str>,
}

/// A cell to point at.
#[derive(Clone, Copy, Default)]
pub(super) struct Spot<'a> {
    pub(super) line: usize,
    /// From 0.
    pub(super) column: usize,
    pub(super) field: &'a str,
}

/// A copy looks ahead.
#[derive(Clone, Copy)]
pub(super) struct Records<'a> {
    pub(super) lines: Lines<'a>,
    pub(super) delimiter: Delimiter,
}

impl<'a> Records<'a> {
    /// Overwrites `record` with the next one, if there is one.
    pub(super) fn read(&mut self, record: &mut Record<'a>) -> Result<bool, Fault> {
        while let Some(line) = self.lines.next()? {
            let Some(kind) = self.kind_of(line.text) else { continue };
            let may_span = kind == Kind::Cells && self.delimiter != Delimiter::Whitespace;
            let text = if may_span { self.lines.from_last } else { line.text };
            record.text = self.lines.extend_last(cut(text, self.delimiter, &mut record.cells))?;
            (record.number, record.kind) = (line.number, kind);
            return Ok(true);
        }
        Ok(false)
    }

    /// The next records that have a cell filled: enough that their lower half is below any heading.
    pub(super) fn sample(mut self) -> Result<Vec<Record<'a>>, Fault> {
        let (mut found, mut record, mut bytes) = (Vec::new(), Record::default(), 0);
        // No heading is so long, and a few very wide rows tell as much as many.
        while found.len() < if bytes < 1 << 20 { 2 * MAX_HEADING_LINES + 2 } else { 6 }
            && self.read(&mut record)?
        {
            if record.kind == Kind::Cells && record.cells.iter().any(|cell| is_filled(cell)) {
                bytes += record.text.len();
                found.push(std::mem::take(&mut record));
            }
        }
        Ok(found)
    }

    /// `None` for a blank line.
    fn kind_of(&self, line: &str) -> Option<Kind> {
        let is_empty = |text: &str| text.chars().all(|c| c == ',' || c == ';' || c.is_whitespace());
        let is_cut = || {
            line.contains([',', ';']) || (self.delimiter == Delimiter::Tab && line.contains('\t'))
        };
        if is_empty(line) {
            is_cut().then_some(Kind::Gap)
        } else if line.starts_with("\"\"") && line.split("\"\"").all(is_empty) && is_cut() {
            Some(Kind::Gap)
        } else {
            Some(if is_comment(line) { Kind::Comment } else { Kind::Cells })
        }
    }
}

impl<'a> Record<'a> {
    /// Leaves out a comment after numbers. A cell in one of the first `named` columns starts none.
    pub(super) fn drop_comment(&mut self, delimiter: Delimiter, named: usize) {
        let text = without_comment_on_numbers(self.text, delimiter, named);
        if text.len() < self.text.len() {
            self.text = &text[..cut(text, delimiter, &mut self.cells)];
        }
    }

    /// The cells of a [gap](Kind::Gap), whichever delimiter it has, and its line.
    pub(super) fn gap_extent(&self) -> (usize, usize) {
        (self.text.matches([',', ';', '\t']).count() + 1, self.number)
    }

    pub(super) fn spot(&self, column: usize) -> Spot<'a> {
        Spot { line: self.number, column, field: self.cells[column] }
    }

    pub(super) fn fault(&self, column: usize, problem: impl Into<String>) -> Fault {
        Fault::at(self.number, column + 1, problem)
    }
}

impl Spot<'_> {
    pub(super) fn fault(&self, problem: impl Into<String>) -> Fault {
        Fault::at(self.line, self.column + 1, problem)
    }
}
