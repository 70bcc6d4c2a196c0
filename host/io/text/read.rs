//! Reads a text file into a matrix.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::TableOptions;
use super::parse::parse;
use crate::io::fault::on_file;
use crate::io::gzip::unpacked;
use crate::{Device, Matrix, Result};

const BUFFER_BYTES: usize = 64 << 10;

/// A table of numbers from a text file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Table {
    /// The lines of words that stood above the table, other than its header and comments.
    pub title: Vec<String>,
    /// A name for each column, or none at all if the file has no header.
    pub names: Vec<String>,
    /// The numbers, one row for each row of the file.
    pub values: Matrix<f64>,
}

/// Reads a table of numbers separated by commas, semicolons, tabs or spaces.
///
/// The delimiter, the decimal mark, a header and a title are found from the file. Blank lines and
/// `#` comments are skipped. An empty cell, `NA`, `n/a` and `#N/A` read as NaN. Does not wait for the device.
///
/// # Errors
/// [`Error::Text`](crate::Error::Text), with the line and column, if a cell is not a number or
/// an integer too long for an `f64`, the rows are ragged, a line is over [`MAX_LINE_BYTES`](super::MAX_LINE_BYTES), or the
/// file is ambiguous; the message then names the field of [`TableOptions`] that settles it. Also if
/// the file cannot be read, has no rows, or does not fit the host's memory.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("slip.csv");
/// std::fs::write(&path, "time;slip\n0;0,25\n1;1,5\n")?;
/// let table = warpmat::io::read_table(&warpmat::Device::from_env()?, &path)?;
/// assert_eq!(table.names, ["time", "slip"]);
/// assert_eq!(table.values.to_vec()?, [0.0, 0.25, 1.0, 1.5]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_table(device: &Device, path: impl AsRef<Path>) -> Result<Table> {
    read_table_with(device, path, &TableOptions::default())
}

/// [`read_table`], with options for a file that is ambiguous. Does not wait for the device.
///
/// # Errors
/// As for [`read_table`].
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("pairs.csv");
/// use warpmat::io::{Delimiter, TableOptions, read_table_with};
///
/// std::fs::write(&path, "1,5\n2,25\n")?; // two columns, or one with a decimal comma
/// let mut options = TableOptions::default();
/// options.delimiter = Some(Delimiter::Comma);
/// let table = read_table_with(&warpmat::Device::from_env()?, &path, &options)?;
/// assert_eq!(table.values.shape(), [2, 2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_table_with(
    device: &Device,
    path: impl AsRef<Path>,
    options: &TableOptions,
) -> Result<Table> {
    on_file("read_table", path.as_ref(), |path| {
        let parsed = parse(open(path)?, options)?;
        Ok(Table {
            title: parsed.heading.title,
            names: parsed.heading.names,
            values: device.matrix(parsed.shape, &parsed.values)?,
        })
    })
}

/// The text of a file, unpacked and as UTF-8.
pub(in crate::io) fn open(path: &Path) -> io::Result<impl BufRead> {
    let text = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(unpacked(File::open(path)?)?.0);
    Ok(BufReader::with_capacity(BUFFER_BYTES, text))
}
