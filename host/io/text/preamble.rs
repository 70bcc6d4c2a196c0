//! Finds the first row of numbers, and keeps what stands above it.

use std::collections::VecDeque;
use std::io::BufRead;

use super::fields::{
    Gaps, is_blank, is_doubtful_comment, is_quoted, split, split_unpadded, unquoted,
    without_comment,
};
use super::lines::{Line, Lines};
use super::rows::delimiter_of_row;
use super::{Delimiter, Fault, TableOptions};

/// How many lines of words may stand above the table. Comments and blank lines do not count.
pub(super) const MAX_HEADING_LINES: usize = 100;

#[derive(Default)]
pub(super) struct Preamble {
    /// The title and the header.
    pub(super) words: Vec<Line>,
    /// The rest is what follows the last of those.
    pub(super) gaps: Gaps,
    pub(super) last_comment: Option<Line>,
    /// The last of the comments that could be rows.
    pub(super) doubtful_comments: VecDeque<Line>,
}

impl Preamble {
    /// Also returns the first row. Excel's `sep=;` line sets the delimiter.
    pub(super) fn read(
        lines: &mut Lines<impl BufRead>,
        options: &mut TableOptions,
    ) -> Result<(Self, Option<Line>), Fault> {
        let mut all = Self::default();
        while let Some(mut line) = lines.next_owned()? {
            let row = without_comment(&line.text);
            if let Some(stated) = line.text.strip_prefix("sep=").filter(|_| line.number == 1) {
                options.delimiter = options.delimiter.or(Delimiter::candidates(stated).next());
                continue;
            }
            if !all.is_quoted_header(&line, lines, options)? {
                if all.gaps.count(&line.text) {
                    continue;
                }
                if is_blank(&line.text) {
                    all.keep_comment(line)?;
                    continue;
                }
                if line.text.trim() == "\"\"" && options.header != Some(false) {
                    all.gaps.add_one();
                    continue;
                }
                if all.is_first_row(row, options) {
                    line.text.truncate(row.len());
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

    fn is_first_row(&self, row: &str, options: &TableOptions) -> bool {
        let is_numbers = || delimiter_of_row(row, options).is_some();
        match options.header {
            Some(false) => true,
            Some(true) => {
                !self.words.is_empty() || (self.counted_header().is_some() && is_numbers())
            }
            None => is_numbers(),
        }
    }

    /// A last comment that starts as the name of a count does: `# of items`.
    pub(super) fn counted_header(&self) -> Option<&Line> {
        self.last_comment.as_ref().filter(|line| line.text.to_lowercase().starts_with("# of "))
    }

    fn keep_comment(&mut self, line: Line) -> Result<(), Fault> {
        if is_doubtful_comment(&line.text) {
            self.doubtful_comments.push_back(Line::new(line.number, &line.text)?);
            self.doubtful_comments
                .drain(..self.doubtful_comments.len().saturating_sub(MAX_HEADING_LINES));
        }
        if line.text.contains('#') {
            self.last_comment = Some(line);
        }
        Ok(())
    }

    /// Whether `line` is names, although they look like numbers or are empty: it is quoted for no
    /// other reason, there is no header yet, and the numbers below it are bare.
    fn is_quoted_header(
        &self,
        line: &Line,
        lines: &mut Lines<impl BufRead>,
        options: &TableOptions,
    ) -> Result<bool, Fault> {
        let row = without_comment(&line.text);
        let delimiter = delimiter_of_row(row, options).unwrap_or(Delimiter::guess(row));
        let cells = || split(row, delimiter);
        let is_header_above = || {
            self.words.last().is_some_and(|above| {
                split_unpadded(&above.text, delimiter).len() == cells().count()
            })
        };
        let is_candidate = options.header != Some(false)
            && row.trim_start().starts_with('"')
            && cells().all(is_quoted)
            && !cells().all(|cell| cell.contains(','))
            && !is_header_above();
        if !is_candidate || (options.header == Some(true) && !self.words.is_empty()) {
            return Ok(false);
        }
        let has_values = |text: &str| !is_blank(text) && text.contains(char::is_alphanumeric);
        let Some(next) = lines.look_ahead(MAX_HEADING_LINES, has_values)? else {
            // Alone, it is no more likely a row than the header of an empty table.
            return Ok(self.words.is_empty());
        };
        let next = without_comment(next);
        let is_bare = |delimiter| {
            let last = split(next, delimiter).filter(|cell| !unquoted(cell).is_empty()).last();
            last.is_some_and(|cell| !is_quoted(cell))
        };
        Ok(delimiter_of_row(next, options).is_some_and(is_bare))
    }
}
