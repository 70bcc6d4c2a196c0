//! From bytes to text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// The detector is far slower than the reader, and learns nothing from ASCII.
const TELLING_LINES: usize = 1000;
/// Without this hint it takes `µm` for Chinese, and `£` for Polish.
const WESTERN_DOMAIN: &[u8] = b"de";

pub(crate) fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    let (ends, mut start) = (memchr::memchr2_iter(b'\n', b'\r', bytes).chain([bytes.len()]), 0);
    let lines = ends.map(|end| &bytes[std::mem::replace(&mut start, end)..end]);
    let telling = Vec::from_iter(lines.filter(|it| !it.is_ascii()).take(TELLING_LINES)).concat();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&telling, false);
    detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow).decode(bytes).0
}

/// The text of a file, unpacked and decoded.
#[cfg(feature = "sparse")]
pub(crate) fn read_text(path: &std::path::Path) -> Result<String, super::Fault> {
    let source = crate::io::gzip::unpacked(std::fs::File::open(path)?)?.0;
    Ok(decoded(&super::read_lines(source)?).into_owned())
}
