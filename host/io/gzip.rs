//! Compressed files: written by their names, and read by their first bytes.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;

use super::fault::Fault;

const MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Names that promise a compression which we do not write.
const OTHER_COMPRESSIONS: [&str; 4] = ["bz2", "xz", "zip", "zst"];

/// Writes what a file holds.
pub(super) type Contents<'a> = &'a dyn Fn(&mut dyn Write) -> Result<(), Fault>;

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The name of what the file holds: `x.csv` for `x.csv.gz`.
pub(super) fn inner_name(path: &Path) -> &Path {
    path.file_stem().filter(|_| has_extension(path, "gz")).map_or(path, Path::new)
}

pub(super) fn write_as_named(
    path: &Path,
    out: &mut dyn Write,
    contents: Contents<'_>,
) -> Result<(), Fault> {
    if let Some(other) = OTHER_COMPRESSIONS.iter().find(|other| has_extension(path, other)) {
        return Err(Fault::File(format!(
            "`.{other}` is not written; end the name in `.gz` to compress"
        )));
    }
    if !has_extension(path, "gz") {
        return contents(out);
    }
    let mut packer = io::BufWriter::new(GzEncoder::new(out, Compression::default()));
    contents(&mut packer)?;
    packer.into_inner().map_err(io::Error::from)?.finish()?;
    Ok(())
}

/// What `file` holds, and whether that had to be unpacked.
pub(super) fn unpacked<'a>(file: impl Read + 'a) -> io::Result<(Box<dyn Read + 'a>, bool)> {
    let mut file = BufReader::new(file);
    let is_packed = file.fill_buf()?.starts_with(&MAGIC);
    Ok((if is_packed { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) }, is_packed))
}
