//! Prints the count, mean, sd, min and max of each column of a table, or of a `.npy` or `.npz` file.

mod summary;

use std::error::Error;
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use summary::{Figures, as_text, of_matrix, of_table};
use warpmat::io::{self, Decimal, Delimiter, Npz, TableOptions};
use warpmat::{Array, Device, Rank};

const USAGE: &str = "usage: describe FILE [--delimiter comma|semicolon|tab|whitespace] \
                     [--decimal point|comma] [--header yes|no] [--skip-lines N,N,...] \
                     [--date-format FORMAT] [--labels NAME]... [--missing TEXT]...";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The name and the figures of each column.
type Summaries = Vec<(String, Figures)>;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("describe: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    let (path, options) = arguments()?;
    let dev = Device::from_env()?;
    let mut report = String::from("column\tcount\tmean\tsd\tmin\tmax\n");
    for (name, figures) in read(&dev, &path, &options)? {
        report += &format!("{}\t{}\n", as_text(&name), figures.join("\t"));
    }
    Ok(stdout().write_all(report.as_bytes())?)
}

fn arguments() -> Result<(PathBuf, TableOptions)> {
    let (mut path, mut options) = (None, TableOptions::default());
    // Long integers are described from their own column, not from the matrix.
    options.round_integers = true;
    let mut arguments = std::env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        let Some(flag) = argument.to_str().filter(|text| text.starts_with("--")) else {
            if path.replace(PathBuf::from(argument)).is_some() {
                return Err(USAGE.into());
            }
            continue;
        };
        let value = arguments.next().ok_or(USAGE)?;
        match (flag, value.to_str().ok_or(USAGE)?) {
            ("--delimiter", "comma") => options.delimiter = Some(Delimiter::Comma),
            ("--delimiter", "semicolon") => options.delimiter = Some(Delimiter::Semicolon),
            ("--delimiter", "tab") => options.delimiter = Some(Delimiter::Tab),
            ("--delimiter", "whitespace") => options.delimiter = Some(Delimiter::Whitespace),
            ("--decimal", "point") => options.decimal = Some(Decimal::Point),
            ("--decimal", "comma") => options.decimal = Some(Decimal::Comma),
            ("--header", answer @ ("yes" | "no")) => options.header = Some(answer == "yes"),
            ("--date-format", format) => options.date_format = Some(format.into()),
            ("--labels", name) => options.labels.push(name.into()),
            ("--missing", text) => options.missing.push(text.into()),
            ("--skip-lines", lines) => {
                for line in lines.split(',') {
                    options.skip_lines.push(line.parse().map_err(|_| USAGE)?);
                }
            }
            _ => return Err(USAGE.into()),
        }
    }
    Ok((path.ok_or(USAGE)?, options))
}

fn read(dev: &Device, path: &Path, options: &TableOptions) -> Result<Summaries> {
    let name = path.to_string_lossy().to_lowercase();
    match name.trim_end_matches(".gz").rsplit('.').next() {
        Some("npy") => columns_of(io::read_npy_as_f64(dev, path)?, None),
        Some("npz") => {
            let mut archive = Npz::open(path)?;
            let names = archive.names();
            let read = |name: &String| columns_of(archive.read_as_f64(dev, name)?, Some(name));
            Ok(names.iter().map(read).collect::<Result<Vec<_>>>()?.concat())
        }
        _ => {
            let table = io::read_table_with(dev, path, options)?;
            for line in &table.title {
                eprintln!("describe: took {line:?} for a title");
            }
            let names = table.columns.iter().map(|column| column.name().into());
            Ok(names.zip(of_table(&table)?).collect())
        }
    }
}

/// A vector or a scalar is one column.
fn columns_of(array: Array<f64>, name: Option<&str>) -> Result<Summaries> {
    let shape = array.shape().to_vec();
    if shape.len() > 2 || shape.contains(&0) {
        let name = name.map_or("the array".into(), |name| format!("array {name:?}"));
        return Err(format!("{name} has shape {shape:?}: it is empty or has over 2 axes").into());
    }
    let (rows, columns) = (*shape.first().unwrap_or(&1), *shape.get(1).unwrap_or(&1));
    let label = |column: usize| match name {
        Some(name) if shape.len() == 2 => format!("{name}[{column}]"),
        Some(name) => name.into(),
        None => column.to_string(),
    };
    let matrix = array.into_shape(&[rows, columns])?.into_rank::<Rank<2>>()?;
    Ok((0..columns).map(label).zip(of_matrix(&matrix)?).collect())
}
