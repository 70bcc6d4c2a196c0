//! Text line by line, whichever of LF, CRLF and CR ends a line.

use super::fields::Cutter;
use super::skipped::is_blank;
use super::{Delimiter, Fault};

/// The longest line of a text file, in bytes: 16 MiB, or over 600,000 numbers in full precision.
pub const MAX_LINE_BYTES: usize = 16 << 20;

/// A line and its number, from 1.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub(crate) number: usize,
    pub(crate) text: &'a str,
}

/// A copy looks ahead.
#[derive(Clone)]
pub(crate) struct Lines<'a> {
    rest: &'a str,
    number: usize,
    /// The numbers of the lines to leave out, in order.
    skipped: &'a [usize],
    /// With this, a line goes on past the line breaks in its quoted cells.
    delimiter: Option<Delimiter>,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(text: &'a str, skipped: &'a [usize]) -> Self {
        Self { rest: text, number: 0, skipped, delimiter: None }
    }

    pub(super) fn with_cells(&self, delimiter: Delimiter) -> Self {
        Self { delimiter: Some(delimiter).filter(|&it| it != Delimiter::Whitespace), ..*self }
    }

    pub(crate) fn next(&mut self) -> Result<Option<Line<'a>>, Fault> {
        while !self.rest.is_empty() {
            let (start, number) = (self.rest, self.number + 1);
            let mut text = self.take_line();
            if self.skipped.binary_search(&number).is_ok() {
                continue;
            }
            if let Some(whole) = self.continued(text, start) {
                while start.len() - self.rest.len() < whole.len() {
                    self.take_line();
                }
                text = whole;
            }
            return match text.len() {
                ..=MAX_LINE_BYTES => Ok(Some(Line { number, text })),
                _ => Err(line_too_long(number)),
            };
        }
        Ok(None)
    }

    /// The next `most` lines that are neither blank nor comments. They are all still to come.
    pub(super) fn look_ahead(&self, most: usize) -> Result<Vec<Line<'a>>, Fault> {
        let (mut lines, mut found) = (self.clone(), Vec::new());
        while found.len() < most
            && let Some(line) = lines.next()?
        {
            found.extend(Some(line).filter(|line| !is_blank(line.text)));
        }
        Ok(found)
    }

    fn take_line(&mut self) -> &'a str {
        let end = memchr::memchr2(b'\n', b'\r', self.rest.as_bytes());
        let (line, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
        self.number += 1;
        line
    }

    /// The whole row, if its first `line` leaves a quote open. `text` starts with that line.
    fn continued(&mut self, line: &str, text: &'a str) -> Option<&'a str> {
        let delimiter = self.delimiter?;
        if memchr::memchr_iter(b'"', line.as_bytes()).count().is_multiple_of(2) || is_blank(line) {
            return None;
        }
        let row = Cutter::with(delimiter, |cutter| cutter.first_row(text));
        // A stray quote could have each later line search the rest of the file.
        self.delimiter = row.and(self.delimiter);
        row
    }
}

pub(super) fn line_too_long(line: usize) -> Fault {
    Fault::at(line, 1, format!("the line is over the limit of {MAX_LINE_BYTES} bytes"))
}
