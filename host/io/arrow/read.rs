//! From a file's bytes to its record batches, and from those to a table.

use std::io::{Cursor, Read};
use std::panic::catch_unwind;

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::SchemaRef;

use super::Fault;
use super::cells::cells_of;
use super::zstandard::parquet_reader;
use crate::io::TableOptions;
use crate::io::table::{BinaryFormat, Cells, HostTable, ROUNDING_HINT, Values};

pub(in crate::io) fn read(
    format: BinaryFormat,
    mut source: impl Read,
    options: &TableOptions,
) -> Result<HostTable, Fault> {
    if !options.missing.is_empty() || !options.skip_lines.is_empty() {
        return Err(Fault::File(format!(
            "the options `missing` and `skip_lines` are for text, and this is {format}"
        )));
    }
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;
    // Arrow's readers panic on some damage.
    let read = catch_unwind(|| batches(format, bytes).map_err(|error| error.to_string()));
    let (schema, batches) = read.unwrap_or(Err("it is damaged".into())).map_err(|cause| {
        let remedy = match cause.contains("zstd") || cause.contains("brotli") {
            true => "; save it with LZ4 or no compression",
            false => "",
        };
        Fault::File(format!("cannot be read as {format}: {}{remedy}", cause.replace('\n', " ")))
    })?;

    let names = Vec::from_iter(schema.fields().iter().map(|field| field.name().clone()));
    let columns = schema.fields().iter().enumerate().map(|(place, field)| {
        cells_of(field.data_type(), &Vec::from_iter(batches.iter().map(|it| &**it.column(place))))
    });
    let columns = columns.collect::<Result<Vec<_>, _>>()?;
    let rounding = names.iter().zip(&columns).find_map(|(name, cells)| first_rounding(name, cells));
    Ok(HostTable { title: Vec::new(), names, columns, rounding })
}

fn batches(
    format: BinaryFormat,
    bytes: Vec<u8>,
) -> Result<(SchemaRef, Vec<RecordBatch>), Box<dyn std::error::Error>> {
    let reader: Box<dyn RecordBatchReader> = match format {
        BinaryFormat::ArrowFile => Box::new(FileReader::try_new(Cursor::new(bytes), None)?),
        BinaryFormat::ArrowStream => Box::new(StreamReader::try_new(Cursor::new(bytes), None)?),
        BinaryFormat::Parquet => Box::new(parquet_reader(bytes.into())?),
    };
    Ok((reader.schema(), reader.collect::<Result<_, _>>()?))
}

fn first_rounding(name: &str, cells: &Cells) -> Option<Fault> {
    let Values::Numbers { exact, .. } = &cells.values else { return None };
    let (row, integer) = exact.first()?;
    Some(Fault::File(format!(
        "column {name:?}, row {row}: no f64 equals the integer {integer}; {ROUNDING_HINT}"
    )))
}
