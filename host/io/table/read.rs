//! Reads a file as typed columns, and its numeric columns as a matrix.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use super::{BinaryFormat, Columns, Fault, HostTable, Values, reserve};
use crate::io::fault::on_file;
use crate::io::gzip::unpacked;
use crate::io::{TableOptions, text};
use crate::{Device, Matrix, Result};

/// A table from a file, with its numeric columns as one matrix.
#[derive(Debug)]
#[non_exhaustive]
pub struct Table {
    /// The lines of words that stood above the table, other than its header and comments.
    pub title: Vec<String>,
    /// A name for each column of `values`, or none at all if the file has no header.
    pub names: Vec<String>,
    /// The columns of numbers and integers, with one row for each row of the file. A missing cell is NaN.
    pub values: Matrix<f64>,
    /// Every column, those of labels, booleans and times too.
    pub columns: Columns,
}

/// Reads a table as [`read_columns`] does, and puts its numeric columns on the device as a matrix. Does not wait.
///
/// # Errors
/// As for [`read_columns`], and if no `f64` equals one of the integers.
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
        let mut table = load(path, options)?;
        if let Some(fault) = table.rounding.take().filter(|_| !options.round_integers) {
            return Err(fault);
        }
        let (mut names, mut numeric) = (Vec::new(), Vec::new());
        for (place, cells) in table.columns.iter().enumerate() {
            if let Values::Numbers { nearest, .. } = &cells.values {
                names.extend(table.names.get(place).cloned());
                numeric.push(&nearest[..]);
            }
        }
        let rows = table.columns.first().map_or(0, |cells| cells.validity.len());
        let values = device.matrix([rows, numeric.len()], &row_by_row(&numeric, rows)?)?;
        let title = table.title.clone();
        let columns = Columns::new(device, table, options.round_integers);
        Ok(Table { title, names, values, columns })
    })
}

/// Reads a table whose columns hold numbers, integers, booleans, dates, times or labels.
///
/// The cells are separated by commas, semicolons, tabs or spaces. The encoding, the delimiter, the
/// decimal mark, a header, a title and each column's [kind](super::ColumnKind) are found from the file.
/// Blank lines and `#` comments are skipped. An empty cell, `NA`, `NULL` and their like are missing.
/// With the feature `arrow`, the file may also be Arrow IPC or Parquet.
///
/// The columns stay on the host until they are asked for: see [`TableColumn`](super::TableColumn).
///
/// # Errors
/// [`Error::Text`](crate::Error::Text), with the line and column, if a cell is unlike the numbers or
/// dates around it, the rows are ragged, a line is over [`MAX_LINE_BYTES`](crate::io::MAX_LINE_BYTES), or the
/// file is ambiguous; the message then names the field of [`TableOptions`] that settles it. Also if
/// the file cannot be read, has no rows, or does not fit the host's memory.
pub fn read_columns(device: &Device, path: impl AsRef<Path>) -> Result<Columns> {
    read_columns_with(device, path, &TableOptions::default())
}

/// [`read_columns`], with options for a file that is ambiguous.
///
/// # Errors
/// As for [`read_columns`].
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("towns.csv");
/// use warpmat::io::{TableOptions, read_columns_with};
///
/// std::fs::write(&path, "zip,people\n02134,21503\n")?;
/// let mut options = TableOptions::default();
/// options.labels = vec!["zip".into()];
/// let table = read_columns_with(&warpmat::Device::from_env()?, &path, &options)?;
/// assert_eq!(table.column("zip")?.labels()?.dictionary, ["02134"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_columns_with(
    device: &Device,
    path: impl AsRef<Path>,
    options: &TableOptions,
) -> Result<Columns> {
    let table = on_file("read_columns", path.as_ref(), |path| load(path, options))?;
    Ok(Columns::new(device, table, options.round_integers))
}

fn load(path: &Path, options: &TableOptions) -> Result<HostTable, Fault> {
    let mut source = BufReader::new(unpacked(File::open(path)?)?.0);
    match BinaryFormat::of(source.fill_buf()?) {
        None => text::parse(&text::decoded(&text::read_lines(source)?), options),
        #[cfg(feature = "arrow")]
        Some(format) => crate::io::arrow::read(format, source, options),
        #[cfg(not(feature = "arrow"))]
        Some(format) => Err(Fault::File(format!("reading {format} needs the feature `arrow`"))),
    }
}

fn row_by_row(columns: &[&[f64]], rows: usize) -> Result<Vec<f64>, Fault> {
    let mut values = Vec::new();
    reserve(&mut values, rows * columns.len())?;
    for row in 0..rows {
        values.extend(columns.iter().map(|column| column[row]));
    }
    Ok(values)
}
