//! Writes a matrix as text that reads back to the same names and bits.

use std::fmt::Write as _;
use std::io::Write;
use std::path::Path;

use super::number::excerpt;
use super::{Fault, MAX_LINE_BYTES, names};
use crate::io::fault::on_file;
use crate::io::gzip::{has_extension, inner_name};
use crate::io::replace::replace_file;
use crate::{ArrayRef, Rank, Result};

const SHORTEST_CELL: &str = "0.0,";

/// The `names` of a table that [`write_table`] is to write with no header.
pub const NO_HEADER: &[&str] = &[];

/// Writes a matrix as text: separated by commas if `path` ends in `.csv` or `.csv.gz`, and otherwise by tabs.
///
/// `names` has one name for each column, or is [`NO_HEADER`]. A name that a spreadsheet would run as
/// a formula, or that starts with an apostrophe, gets an apostrophe in front, which
/// [`read_table`](crate::io::read_table) removes. Numbers have the fewest digits that read back
/// exactly. Waits for the device.
///
/// # Errors
/// If the count of names is wrong, a name has a line break, the matrix has no columns, a line would
/// be over [`MAX_LINE_BYTES`], or the file cannot be written. An old file is then left whole.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("slip.csv");
/// let m = warpmat::Device::from_env()?.matrix([1, 2], &[1.0, 0.25])?;
/// warpmat::io::write_table(&path, &["time", "slip"], &m)?;
/// assert_eq!(std::fs::read_to_string(&path)?, "\"time\",\"slip\"\n1.0,0.25\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_table(
    path: impl AsRef<Path>,
    names: &[impl AsRef<str>],
    values: &ArrayRef<f64, Rank<2>>,
) -> Result<()> {
    on_file("write_table", path.as_ref(), |path| {
        let columns = values.shape()[1];
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        check_columns(&names, columns)?;
        let delimiter = if has_extension(inner_name(path), "csv") { "," } else { "\t" };
        let values = values.to_vec()?;
        replace_file(path, &|out| {
            if !names.is_empty() {
                write_line(out, &names::to_fields(&names).join(delimiter))?;
            }
            let mut line = String::new();
            for row in values.chunks(columns) {
                line.clear();
                for value in row {
                    // `{:?}` keeps the point in `1.0`, so that no row looks like `1,234`.
                    write!(line, "{delimiter}{value:?}").map_err(std::io::Error::other)?;
                }
                write_line(out, &line[delimiter.len()..])?;
            }
            Ok(())
        })
    })
}

fn check_columns(names: &[&str], columns: usize) -> Result<(), Fault> {
    let unreadable = ['\n', '\r', '\0', char::REPLACEMENT_CHARACTER];
    let problem = if columns == 0 {
        "text cannot hold a matrix with no columns; use write_npy".into()
    } else if columns > (MAX_LINE_BYTES + 1) / SHORTEST_CELL.len() {
        return Err(line_too_long());
    } else if !names.is_empty() && names.len() != columns {
        format!("{} names were given for {columns} columns", names.len())
    } else if let Some(name) = names.iter().find(|name| name.contains(unreadable)) {
        format!("the name {} has a line break, NUL or U+FFFD", excerpt(name))
    } else {
        return Ok(());
    };
    Err(Fault::File(problem))
}

fn write_line(out: &mut dyn Write, line: &str) -> Result<(), Fault> {
    if line.len() > MAX_LINE_BYTES {
        return Err(line_too_long());
    }
    Ok(writeln!(out, "{line}")?)
}

fn line_too_long() -> Fault {
    Fault::File(format!("a line would be over the limit of {MAX_LINE_BYTES} bytes; use write_npy"))
}
