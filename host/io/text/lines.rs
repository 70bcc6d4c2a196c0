//! Text line by line, whichever of LF, CRLF and CR ends a line.

use std::borrow::Cow;
use std::io::BufRead;

use super::Fault;

/// The longest line of a text file, in bytes: 16 MiB, or over 600,000 numbers in full precision.
pub const MAX_LINE_BYTES: usize = 16 << 20;

pub(super) struct Lines<R> {
    source: R,
    bytes: Vec<u8>,
    number: usize,
    ended_in_cr: bool,
}

impl<R: BufRead> Lines<R> {
    pub(super) fn new(source: R) -> Self {
        Self { source, bytes: Vec::new(), number: 0, ended_in_cr: false }
    }

    /// The next line and its number, from 1. Bytes that are not UTF-8 become U+FFFD, which does
    /// no harm in a comment and is refused in a name or a number.
    pub(super) fn next(&mut self) -> Result<Option<(usize, Cow<'_, str>)>, Fault> {
        self.bytes.clear();
        self.number += 1;
        if self.ended_in_cr && self.source.fill_buf()?.first() == Some(&b'\n') {
            self.source.consume(1);
        }
        loop {
            let buffer = self.source.fill_buf()?;
            if buffer.is_empty() {
                if self.bytes.is_empty() {
                    return Ok(None);
                }
                break;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let length = end.unwrap_or(buffer.len());
            if self.bytes.len() + length > MAX_LINE_BYTES {
                let problem = format!("the line is over the limit of {MAX_LINE_BYTES} bytes");
                return Err(Fault::at(self.number, 1, problem));
            }
            self.bytes.extend_from_slice(&buffer[..length]);
            self.ended_in_cr = buffer.get(length) == Some(&b'\r');
            self.source.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                break;
            }
        }
        Ok(Some((self.number, String::from_utf8_lossy(&self.bytes))))
    }
}
