//! Prints the count, mean, sd, min and max of each column of a text, `.npy` or `.npz` file.

use std::error::Error;
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use warpmat::io::{self, Decimal, Delimiter, Npz, TableOptions};
use warpmat::{Array, Axis, Ddof, Device, Matrix, Rank};

const USAGE: &str = "usage: describe FILE [--delimiter comma|semicolon|tab|whitespace] \
                     [--decimal point|comma] [--header yes|no] [--skip-lines N,N,...] \
                     [--round-integers yes|no]";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A matrix, and a label for each of its columns.
type Columns = (Vec<String>, Matrix<f64>);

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
    for (labels, m) in read(&dev, &path, &options)? {
        let count = m.shape()[0];
        let (means, sds) = m.mean_sd_axis(Axis(0), Ddof(1))?;
        let (mins, maxes) = (m.amin_axis(Axis(0))?, m.amax_axis(Axis(0))?);
        let figures = [means.to_vec()?, sds.to_vec()?, mins.to_vec()?, maxes.to_vec()?];
        for (column, label) in labels.iter().enumerate() {
            let figures = figures.each_ref().map(|f| format!("{:?}", f[column]));
            report += &format!("{}\t{count}\t{}\n", as_text(label), figures.join("\t"));
        }
    }
    Ok(stdout().write_all(report.as_bytes())?)
}

fn arguments() -> Result<(PathBuf, TableOptions)> {
    let (mut path, mut options) = (None, TableOptions::default());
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
            ("--round-integers", answer @ ("yes" | "no")) => {
                options.round_integers = answer == "yes"
            }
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

fn read(dev: &Device, path: &Path, options: &TableOptions) -> Result<Vec<Columns>> {
    let name = path.to_string_lossy().to_lowercase();
    match name.trim_end_matches(".gz").rsplit('.').next() {
        Some("npy") => Ok(vec![columns_of(io::read_npy_as_f64(dev, path)?, None)?]),
        Some("npz") => {
            let mut archive = Npz::open(path)?;
            let names = archive.names();
            let read = |name: &String| columns_of(archive.read_as_f64(dev, name)?, Some(name));
            names.iter().map(read).collect()
        }
        _ => {
            let table = io::read_table_with(dev, path, options)?;
            for line in &table.title {
                eprintln!("describe: took {line:?} for a title");
            }
            let label = |column: usize| match table.names.get(column) {
                Some(name) if !name.is_empty() => name.clone(),
                _ => column.to_string(),
            };
            let labels = (0..table.values.shape()[1]).map(label).collect();
            Ok(vec![(labels, table.values)])
        }
    }
}

/// A vector or a scalar is one column.
fn columns_of(array: Array<f64>, name: Option<&str>) -> Result<Columns> {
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
    Ok(((0..columns).map(label).collect(), matrix))
}

/// Keeps a label in its own cell, and keeps a spreadsheet from running it as a formula.
fn as_text(label: &str) -> String {
    let label = label.replace(char::is_control, " ");
    let is_formula = label.trim_start().starts_with(['=', '+', '-', '@', '"']);
    if is_formula { format!("'{label}") } else { label }
}
