//! From bytes to text.

use std::borrow::Cow;
use std::collections::HashSet;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// The detector is far slower than the reader, and learns nothing from ASCII.
const TELLING_LINES: usize = 1000;

pub(crate) fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    let (ends, mut start) = (memchr::memchr2_iter(b'\n', b'\r', bytes).chain([bytes.len()]), 0);
    let lines = ends.map(|end| &bytes[std::mem::replace(&mut start, end)..end]);
    let telling = Vec::from_iter(lines.filter(|it| !it.is_ascii()).take(TELLING_LINES)).concat();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&telling, false);
    // With few letters to go by, it takes `µm` for Chinese and `£` for Polish, unless given a Western domain.
    let letters: HashSet<_> =
        telling.iter().filter(|it| matches!(it, 0x80..0xa0 | 0xc0..)).collect();
    let domain = (letters.len() < 3).then_some(&b"de"[..]);
    detector.guess(domain, Utf8Detection::Allow).decode(bytes).0
}

/// The text of a file, unpacked and decoded.
#[cfg(feature = "sparse")]
pub(crate) fn read_text(path: &std::path::Path) -> Result<String, super::Fault> {
    let source = crate::io::gzip::unpacked(std::fs::File::open(path)?)?.0;
    Ok(decoded(&super::read_lines(source)?).into_owned())
}
