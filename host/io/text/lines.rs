//! Text line by line, whichever of LF, CRLF and CR ends a line.

use std::io::Read;

use super::{Fault, reserve};

/// The longest line of a text file, in bytes: 16 MiB, or over 600,000 numbers in full precision.
pub const MAX_LINE_BYTES: usize = 16 << 20;

/// A line and its number, from 1.
pub(crate) struct Line<'a> {
    pub(crate) number: usize,
    pub(crate) text: &'a str,
}

#[derive(Clone, Copy)]
pub(crate) struct Lines<'a> {
    /// The text from the start of the last line on.
    pub(super) from_last: &'a str,
    rest: &'a str,
    number: usize,
    /// The numbers of the lines to leave out, in order.
    skipped: &'a [usize],
}

impl<'a> Lines<'a> {
    pub(crate) fn new(text: &'a str, skipped: &'a [usize]) -> Self {
        Self { from_last: text, rest: text, number: 0, skipped }
    }

    #[inline]
    pub(crate) fn next(&mut self) -> Result<Option<Line<'a>>, Fault> {
        while !self.rest.is_empty() {
            self.from_last = self.rest;
            let text = self.take_line();
            if self.skipped.binary_search(&self.number).is_err() {
                check_length(text.len(), self.number)?;
                return Ok(Some(Line { number: self.number, text }));
            }
        }
        Ok(None)
    }

    /// The last line with those after it that make up its `length`.
    #[inline]
    pub(super) fn extend_last(&mut self, length: usize) -> Result<&'a str, Fault> {
        check_length(length, self.number)?;
        while self.from_last.len() - self.rest.len() < length {
            self.take_line();
        }
        Ok(&self.from_last[..length])
    }

    fn take_line(&mut self) -> &'a str {
        let end = memchr::memchr2(b'\n', b'\r', self.rest.as_bytes());
        let (line, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or_default();
        self.number += 1;
        line
    }
}

/// All of `source`, unless a line is too long: it may never end.
pub(crate) fn read_lines(mut source: impl Read) -> Result<Vec<u8>, Fault> {
    const CHUNK_BYTES: usize = 1 << 20;
    let (mut bytes, mut line_start) = (Vec::new(), 0);
    loop {
        let start = bytes.len();
        reserve(&mut bytes, CHUNK_BYTES)?;
        if source.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut bytes)? == 0 {
            return Ok(bytes);
        }
        let end = memchr::memrchr2(b'\n', b'\r', &bytes[start..]);
        line_start = end.map_or(line_start, |end| start + end);
        // UTF-16 takes two bytes for one.
        if (bytes.len() - line_start) / 2 > MAX_LINE_BYTES + 1 {
            return Err(too_long(memchr::memchr_iter(b'\n', &bytes).count() + 1));
        }
    }
}

fn check_length(length: usize, line: usize) -> Result<(), Fault> {
    if length > MAX_LINE_BYTES { Err(too_long(line)) } else { Ok(()) }
}

fn too_long(line: usize) -> Fault {
    Fault::at(line, 1, format!("the line is over the limit of {MAX_LINE_BYTES} bytes"))
}
