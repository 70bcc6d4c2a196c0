//! From a file to its text.

use std::borrow::Cow;
use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::lines::{MAX_LINE_BYTES, line_too_long};
use super::{Fault, reserve};

/// What is read at a time.
const CHUNK_BYTES: usize = 1 << 20;
/// The detector is far slower than the rest, so it sees only the lines that can tell it something, and only so many.
const TELLING_LINES: usize = 1000;
/// A domain that makes the detector lean to Windows-1252. With none, it takes a lone `µm` for Chinese.
const WESTERN: &[u8] = b"de";

/// The text of a file, unpacked and decoded.
#[cfg(feature = "sparse")]
pub(crate) fn read_text(path: &std::path::Path) -> Result<String, Fault> {
    decoded(crate::io::gzip::unpacked(std::fs::File::open(path)?)?.0)
}

pub(crate) fn decoded(source: impl Read) -> Result<String, Fault> {
    let bytes = read_lines(source)?;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let lines = bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
    for line in lines.filter(|line| !line.is_ascii()).take(TELLING_LINES) {
        detector.feed(line, false);
    }
    let encoding: &Encoding = detector.guess(Some(WESTERN), Utf8Detection::Allow);
    Ok(match encoding.decode(&bytes).0 {
        Cow::Owned(text) => text,
        // UTF-8 keeps its memory, less a byte-order mark.
        Cow::Borrowed(text) => {
            let (mark, mut bytes) = (bytes.len() - text.len(), bytes);
            bytes.drain(..mark);
            String::from_utf8(bytes).expect("the decoder has checked it")
        }
    })
}

/// All of `source`, unless a line is too long in any encoding: it may never end.
fn read_lines(mut source: impl Read) -> Result<Vec<u8>, Fault> {
    let (mut bytes, mut line_start) = (Vec::new(), 0);
    loop {
        let start = bytes.len();
        reserve(&mut bytes, CHUNK_BYTES)?;
        if source.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut bytes)? == 0 {
            return Ok(bytes);
        }
        if let Some(end) = memchr::memrchr2(b'\n', b'\r', &bytes[start..]) {
            line_start = start + end;
        }
        if bytes.len() - line_start > 2 * MAX_LINE_BYTES + CHUNK_BYTES {
            return Err(line_too_long(memchr::memchr_iter(b'\n', &bytes).count() + 1));
        }
    }
}
