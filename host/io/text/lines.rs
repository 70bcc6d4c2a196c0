//! Text line by line, whichever of LF, CRLF and CR ends a line.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::BufRead;

use super::{Fault, reserve};

/// The longest line of a text file, in bytes: 16 MiB, or over 600,000 numbers in full precision.
pub const MAX_LINE_BYTES: usize = 16 << 20;

/// A line and its number, from 1.
pub(super) struct Line {
    pub(super) number: usize,
    pub(super) text: String,
}

impl Line {
    pub(super) fn new(number: usize, text: &str) -> Result<Self, Fault> {
        let mut own = String::new();
        own.try_reserve(text.len()).map_err(|_| crate::Error::no_room_on_host(text.len()))?;
        Ok(Self { number, text: own + text })
    }
}

pub(crate) struct Lines<R> {
    source: R,
    /// The numbers of the lines to leave out, in order.
    skipped: Vec<usize>,
    /// Those that were looked at, and are still to come.
    ahead: VecDeque<Line>,
    bytes: Vec<u8>,
    number: usize,
    ended_in_cr: bool,
}

impl<R: BufRead> Lines<R> {
    pub(crate) fn new(source: R, skipped: Vec<usize>) -> Self {
        Self {
            source,
            skipped,
            ahead: VecDeque::new(),
            bytes: Vec::new(),
            number: 0,
            ended_in_cr: false,
        }
    }

    /// The next line and its number. Bytes that are not UTF-8 become U+FFFD, which does no harm in a
    /// comment and is refused in a name or a number.
    pub(crate) fn next(&mut self) -> Result<Option<(usize, Cow<'_, str>)>, Fault> {
        match self.ahead.pop_front() {
            Some(Line { number, text }) => Ok(Some((number, text.into()))),
            None => self.read(),
        }
    }

    pub(super) fn next_owned(&mut self) -> Result<Option<Line>, Fault> {
        self.next()?.map(|(number, text)| Line::new(number, &text)).transpose()
    }

    /// The first of the next `most` lines that `is_wanted`. They are all still to come.
    pub(super) fn look_ahead(
        &mut self,
        most: usize,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Option<&str>, Fault> {
        for index in 0..most {
            if index == self.ahead.len() {
                let Some((number, text)) = self.read()? else { break };
                let line = Line::new(number, &text)?;
                self.ahead.push_back(line);
            }
            if is_wanted(&self.ahead[index].text) {
                return Ok(Some(&self.ahead[index].text));
            }
        }
        Ok(None)
    }

    fn read(&mut self) -> Result<Option<(usize, Cow<'_, str>)>, Fault> {
        while self.read_bytes()? {
            if self.skipped.binary_search(&self.number).is_err() {
                return Ok(Some((self.number, String::from_utf8_lossy(&self.bytes))));
            }
        }
        Ok(None)
    }

    /// Whether there was another line.
    fn read_bytes(&mut self) -> Result<bool, Fault> {
        self.bytes.clear();
        self.number += 1;
        if self.ended_in_cr && self.source.fill_buf()?.first() == Some(&b'\n') {
            self.source.consume(1);
        }
        loop {
            let buffer = self.source.fill_buf()?;
            if buffer.is_empty() {
                return Ok(!self.bytes.is_empty());
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            if self.bytes.len() + length > MAX_LINE_BYTES {
                let problem = format!("the line is over the limit of {MAX_LINE_BYTES} bytes");
                return Err(Fault::at(self.number, 1, problem));
            }
            reserve(&mut self.bytes, length)?;
            self.bytes.extend_from_slice(&buffer[..length]);
            self.ended_in_cr = buffer.get(length) == Some(&b'\r');
            self.source.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(true);
            }
        }
    }
}
