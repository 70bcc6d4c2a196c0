//! From the Arrow arrays of one column to its cells.

use std::collections::HashMap;

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_buffer::{ArrowNativeType, ScalarBuffer};
use arrow_schema::{DataType, TimeUnit};

use super::{Fault, reserve};
use crate::io::ColumnKind;
use crate::io::table::{Cells, NANOSECONDS_PER_DAY, Values};

#[derive(Clone, Copy)]
enum Cell<'a> {
    Missing,
    Number(f64),
    /// Also a boolean, or a time in nanoseconds.
    Integer(i128),
    Text(&'a str),
}

/// Gives the cell in a row of an array.
type Getter<'a> = Box<dyn Fn(usize) -> Cell<'a> + 'a>;

/// The `parts` hold the column's rows in turn.
pub(super) fn cells_of(data_type: &DataType, parts: &[&dyn Array]) -> Result<Cells, Fault> {
    let kind = getter(&arrow_array::new_empty_array(data_type)).0;
    let rows = parts.iter().map(|part| part.len()).fold(0, usize::saturating_add);
    let cells = || parts.iter().flat_map(|&part| (0..part.len()).map(getter(part).1));
    let integers = || cells().map(|cell| if let Cell::Integer(value) = cell { value } else { 0 });
    let validity = collect(rows, cells().map(|cell| !matches!(cell, Cell::Missing)))?;
    let values = match kind {
        ColumnKind::Number | ColumnKind::Integer => numbers(rows, cells())?,
        ColumnKind::Boolean => Values::Booleans(collect(rows, integers().map(|it| it != 0))?),
        ColumnKind::Date | ColumnKind::DateTime | ColumnKind::TimeOfDay => {
            Values::Times(collect(rows, integers())?)
        }
        ColumnKind::Label => return labels(rows, cells()),
        ColumnKind::Other => Values::Other,
    };
    Ok(Cells { kind, validity, values })
}

fn numbers<'a>(rows: usize, cells: impl Iterator<Item = Cell<'a>>) -> Result<Values, Fault> {
    let mut exact = Vec::new();
    let nearest = cells.enumerate().map(|(row, cell)| match cell {
        Cell::Number(value) => value,
        Cell::Integer(value) => {
            exact.extend((value as f64 as i128 != value).then_some((row, value)));
            value as f64
        }
        _ => f64::NAN,
    });
    Ok(Values::Numbers { nearest: collect(rows, nearest)?, exact })
}

fn labels<'a>(rows: usize, cells: impl Iterator<Item = Cell<'a>>) -> Result<Cells, Fault> {
    let (mut words, mut code_of) = (Vec::new(), HashMap::new());
    let codes = cells.map(|cell| {
        let word = if let Cell::Text(text) = cell { Some(text) } else { None };
        *code_of.entry(word).or_insert_with(|| {
            words.push(word);
            (words.len() - 1) as u32
        })
    });
    let codes = collect(rows, codes)?;
    u32::try_from(words.len()).map_err(|_| Fault::File("a column has 2^32 labels".into()))?;
    Cells::labels(&words, &codes)
}

fn collect<T>(count: usize, items: impl Iterator<Item = T>) -> Result<Vec<T>, Fault> {
    let mut all = Vec::new();
    reserve(&mut all, count)?;
    all.extend(items);
    Ok(all)
}

fn getter<'a>(array: &'a dyn Array) -> (ColumnKind, Getter<'a>) {
    use ColumnKind::{Boolean, Date, DateTime, Integer, Label, Number, Other, TimeOfDay};
    let (kind, get): (_, Getter<'a>) = match array.data_type() {
        DataType::Null => (Number, Box::new(|_| Cell::Missing)),
        DataType::Float16 => (Number, floats::<half::f16>(array)),
        DataType::Float32 => (Number, floats::<f32>(array)),
        DataType::Float64 => (Number, floats::<f64>(array)),
        DataType::Int8 => (Integer, multiples::<i8>(array, 1)),
        DataType::Int16 => (Integer, multiples::<i16>(array, 1)),
        DataType::Int32 => (Integer, multiples::<i32>(array, 1)),
        DataType::Int64 => (Integer, multiples::<i64>(array, 1)),
        DataType::UInt8 => (Integer, multiples::<u8>(array, 1)),
        DataType::UInt16 => (Integer, multiples::<u16>(array, 1)),
        DataType::UInt32 => (Integer, multiples::<u32>(array, 1)),
        DataType::UInt64 => (Integer, multiples::<u64>(array, 1)),
        &DataType::Decimal32(_, scale) => decimals(multiples::<i32>(array, 1), scale),
        &DataType::Decimal64(_, scale) => decimals(multiples::<i64>(array, 1), scale),
        &DataType::Decimal128(_, scale) => decimals(multiples::<i128>(array, 1), scale),
        DataType::Boolean => {
            (Boolean, Box::new(|row| Cell::Integer(array.as_boolean().value(row).into())))
        }
        DataType::Date32 => (Date, multiples::<i32>(array, NANOSECONDS_PER_DAY)),
        DataType::Date64 => (Date, multiples::<i64>(array, nanoseconds(TimeUnit::Millisecond))),
        &DataType::Timestamp(unit, _) => (DateTime, multiples::<i64>(array, nanoseconds(unit))),
        &DataType::Time32(unit) => (TimeOfDay, multiples::<i32>(array, nanoseconds(unit))),
        &DataType::Time64(unit) => (TimeOfDay, multiples::<i64>(array, nanoseconds(unit))),
        DataType::Utf8 => (Label, Box::new(|row| Cell::Text(array.as_string::<i32>().value(row)))),
        DataType::LargeUtf8 => {
            (Label, Box::new(|row| Cell::Text(array.as_string::<i64>().value(row))))
        }
        DataType::Utf8View => {
            (Label, Box::new(|row| Cell::Text(array.as_string_view().value(row))))
        }
        DataType::Dictionary(..) => {
            let dictionary = array.as_any_dictionary();
            let ((_, key), (kind, value)) =
                (getter(dictionary.keys()), getter(dictionary.values()));
            (
                kind,
                Box::new(move |row| {
                    if let Cell::Integer(key) = key(row) {
                        value(key as usize)
                    } else {
                        Cell::Missing
                    }
                }),
            )
        }
        _ => (Other, Box::new(|_| Cell::Missing)),
    };
    (kind, Box::new(move |row| if array.is_null(row) { Cell::Missing } else { get(row) }))
}

/// The values as they are stored, whatever they mean.
fn stored<T: ArrowNativeType>(array: &dyn Array) -> ScalarBuffer<T> {
    let data = array.to_data();
    ScalarBuffer::new(data.buffers()[0].clone(), data.offset(), data.len())
}

fn floats<'a, T: ArrowNativeType + Into<f64>>(array: &dyn Array) -> Getter<'a> {
    let values = stored::<T>(array);
    Box::new(move |row| Cell::Number(values[row].into()))
}

fn multiples<'a, T: ArrowNativeType + Into<i128>>(array: &dyn Array, unit: i128) -> Getter<'a> {
    let values = stored::<T>(array);
    Box::new(move |row| Cell::Integer(values[row].into() * unit))
}

/// Through their text, as dividing by a power of ten would round twice.
fn decimals(digits: Getter<'_>, scale: i8) -> (ColumnKind, Getter<'_>) {
    if scale == 0 {
        return (ColumnKind::Integer, digits);
    }
    let get = move |row| match digits(row) {
        Cell::Integer(digits) => {
            format!("{digits}e{}", -i32::from(scale)).parse().map_or(Cell::Missing, Cell::Number)
        }
        other => other,
    };
    (ColumnKind::Number, Box::new(get))
}

fn nanoseconds(unit: TimeUnit) -> i128 {
    match unit {
        TimeUnit::Second => 1_000_000_000,
        TimeUnit::Millisecond => 1_000_000,
        TimeUnit::Microsecond => 1_000,
        TimeUnit::Nanosecond => 1,
    }
}
