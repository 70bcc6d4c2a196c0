//! Finds the first row, and keeps what stands above it.

use std::collections::VecDeque;

use super::fields::{is_quoted, split, split_unpadded, unquoted};
use super::lines::{Line, Lines};
use super::number::is_number;
use super::pattern::RowPattern;
use super::rows::delimiter_of_row;
use super::skipped::{Gaps, is_blank, is_doubtful_comment, without_comment};
use super::{Delimiter, Fault, TableOptions};

/// How many lines of words may stand above the table. Comments and blank lines do not count.
pub(super) const MAX_HEADING_LINES: usize = 100;

#[derive(Default)]
pub(super) struct Preamble<'a> {
    /// The title and the header.
    pub(super) words: Vec<Line<'a>>,
    /// The rest is what follows the last of those.
    pub(super) gaps: Gaps,
    pub(super) last_comment: Option<Line<'a>>,
    /// The last of the comments that could be rows.
    pub(super) doubtful_comments: VecDeque<Line<'a>>,
}

impl<'a> Preamble<'a> {
    /// Also returns the first row: that which fits the `pattern`, or else is all numbers.
    pub(super) fn read(
        lines: &mut Lines<'a>,
        pattern: Option<&RowPattern<'_>>,
        options: &TableOptions,
    ) -> Result<(Self, Option<Line<'a>>), Fault> {
        let mut all = Self::default();
        while let Some(line) = lines.next()? {
            let row = if pattern.is_some() { line.text } else { without_comment(line.text) };
            if !all.is_quoted_header(row, lines, pattern, options)? {
                if all.gaps.count(line.text) {
                    continue;
                }
                if is_blank(line.text) {
                    all.keep_comment(line);
                    continue;
                }
                if line.text.trim() == "\"\"" && options.header != Some(false) {
                    all.gaps.add_one();
                    continue;
                }
                if all.is_first_row(row, pattern, options) {
                    return Ok((all, Some(line)));
                }
            }
            if all.words.len() == MAX_HEADING_LINES {
                break;
            }
            all.words.push(line);
            all = Self { words: all.words, ..Self::default() };
        }
        Ok((all, None))
    }

    fn is_first_row(
        &self,
        row: &str,
        pattern: Option<&RowPattern<'_>>,
        options: &TableOptions,
    ) -> bool {
        let is_row = || match pattern {
            Some(pattern) => pattern.is_row(row, self.words.last().map(|above| above.text)),
            None => delimiter_of_row(row, options).is_some(),
        };
        match options.header {
            Some(false) => true,
            Some(true) => !self.words.is_empty() || (self.counted_header().is_some() && is_row()),
            None => is_row(),
        }
    }

    /// A last comment that starts as the name of a count does: `# of items`.
    pub(super) fn counted_header(&self) -> Option<&Line<'a>> {
        self.last_comment.as_ref().filter(|line| line.text.to_lowercase().starts_with("# of "))
    }

    fn keep_comment(&mut self, line: Line<'a>) {
        if is_doubtful_comment(line.text) {
            self.doubtful_comments.push_back(line);
            self.doubtful_comments
                .drain(..self.doubtful_comments.len().saturating_sub(MAX_HEADING_LINES));
        }
        if line.text.contains('#') {
            self.last_comment = Some(line);
        }
    }

    /// Whether `row` is names, although they look like numbers or are empty: it is quoted for no
    /// other reason, there is no header yet, and the numbers below it are bare.
    fn is_quoted_header(
        &self,
        row: &str,
        lines: &Lines<'a>,
        pattern: Option<&RowPattern<'_>>,
        options: &TableOptions,
    ) -> Result<bool, Fault> {
        if !row.trim_start().starts_with('"') {
            return Ok(false);
        }
        let delimiter = pattern.map(|it| it.delimiter).or_else(|| delimiter_of_row(row, options));
        let delimiter = delimiter.unwrap_or(Delimiter::guess(row));
        let cells = || split(row, delimiter);
        let is_header_above = || {
            self.words.last().is_some_and(|above| {
                split_unpadded(above.text, delimiter).len() == cells().count()
                    || pattern.is_some_and(|it| it.is_header(above.text))
            })
        };
        let is_candidate = options.header != Some(false)
            && cells().all(is_quoted)
            && !cells().all(|cell| cell.contains(','))
            && !is_header_above();
        if !is_candidate || (options.header == Some(true) && !self.words.is_empty()) {
            return Ok(false);
        }
        let ahead = lines.look_ahead(MAX_HEADING_LINES)?;
        let Some(next) = ahead.iter().find(|line| line.text.contains(char::is_alphanumeric)) else {
            // Alone, it is no more likely a row than the header of an empty table.
            return Ok(self.words.is_empty());
        };
        if let Some(pattern) = pattern {
            return Ok(pattern
                .numeric_cells(next.text)
                .iter()
                .any(|cell| is_number(cell) && !is_quoted(cell)));
        }
        let next = without_comment(next.text);
        let is_bare = |delimiter| {
            let last = split(next, delimiter).rfind(|cell| !unquoted(cell).is_empty());
            last.is_some_and(|cell| !is_quoted(cell))
        };
        Ok(delimiter_of_row(next, options).is_some_and(is_bare))
    }
}
