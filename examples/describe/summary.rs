//! The figures of a column, as the cells of its line in the report.

use chrono::DateTime;
use warpmat::io::{ColumnKind, Table, TableColumn, TimeUnit};
use warpmat::{ArrayRef, Axis, Ddof, Integer, Nullable, Rank, Result, Storable, Vector, ix};

/// The count of the cells that are not missing, and their mean, sd, min and max. A figure that has no
/// meaning for the column is empty.
pub type Figures = [String; 5];

/// From here on, not every integer is an `f64`.
const LONG: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// The figures of all columns at once, each beside its greatest magnitude. NaN is missing.
fn measure(m: &ArrayRef<f64, Rank<2>>) -> Result<Vec<(Figures, f64)>> {
    let (counts, down) = (m.is_nan()?.not()?.count_nonzero_axis(Axis(0))?.to_vec()?, Axis(0));
    let [means, sds, mins, maxes] = [
        m.nanmean_axis(down),
        m.nansd_axis(down, Ddof(1)),
        m.nanmin_axis(down),
        m.nanmax_axis(down),
    ]
    .map(|figure| figure?.to_vec());
    let columns = [means?, sds?, mins?, maxes?];
    let measured = |(column, count): (usize, &i64)| {
        let figures = columns.each_ref().map(|figure| figure[column]);
        let [mean, sd, min, max] = figures.map(|figure| format!("{figure:?}"));
        ([count.to_string(), mean, sd, min, max], figures[3].max(-figures[2]))
    };
    Ok(counts.iter().enumerate().map(measured).collect())
}

pub fn of_matrix(m: &ArrayRef<f64, Rank<2>>) -> Result<Vec<Figures>> {
    Ok(measure(m)?.into_iter().map(|(figures, _)| figures).collect())
}

pub fn of_table(table: &Table) -> Result<Vec<Figures>> {
    if table.columns.rows() == 0 {
        return Ok(table.columns.iter().map(|_| of_nothing()).collect());
    }
    let mut numeric = measure(&table.values)?.into_iter();
    let figures = |column: &TableColumn| match column.kind() {
        ColumnKind::Number | ColumnKind::Integer => {
            let (figures, magnitude) = numeric.next().expect("`values` has each of these");
            if column.kind() == ColumnKind::Number || magnitude < LONG {
                return Ok(figures);
            }
            match (column.integers::<i64>(), column.integers::<u64>()) {
                (Ok(signed), _) => of_long_integers(&present(&signed)?),
                (_, Ok(unsigned)) => of_long_integers(&present(&unsigned)?),
                _ => Ok(figures),
            }
        }
        ColumnKind::Boolean => {
            let (values, validity) = column.booleans()?.into_parts();
            let numbers = validity.select(&values.cast::<f64>()?, f64::NAN)?;
            Ok(of_matrix(&numbers.into_shape(&[values.size(), 1])?.into_rank::<Rank<2>>()?)?
                .remove(0))
        }
        ColumnKind::Label => {
            let labels = column.labels()?;
            let shown = |label: Option<&String>| label.map_or_else(String::new, |it| as_text(it));
            let [first, last] = [labels.dictionary.first(), labels.dictionary.last()].map(shown);
            let count = labels.codes.validity().count_nonzero()?;
            Ok([count.to_string(), String::new(), String::new(), first, last])
        }
        ColumnKind::Date | ColumnKind::DateTime | ColumnKind::TimeOfDay => of_times(column),
        _ => Ok(Figures::default()),
    };
    table.columns.iter().map(figures).collect()
}

/// Their distances from the least keep the digits that matter to the sd.
fn of_long_integers<T: Integer>(values: &Vector<T>) -> Result<Figures> {
    let (min, max): (i128, i128) = (values.min()?.into(), values.max()?.into());
    let distances = values.cast::<u64>()?.sub(min as u64)?;
    let (mean, sd) = distances.cast::<f64>()?.mean_sd(Ddof(1))?;
    let (count, mean) = (values.size(), min as f64 + mean);
    Ok([
        count.to_string(),
        format!("{mean:?}"),
        format!("{sd:?}"),
        min.to_string(),
        max.to_string(),
    ])
}

fn of_times(column: &TableColumn) -> Result<Figures> {
    // Nanoseconds reach only the years 1677 to 2262.
    let (times, per_second) = match column.times(TimeUnit::Microseconds) {
        Ok(times) => (present(&times)?, 1_000_000),
        Err(_) => (present(&column.times(TimeUnit::Nanoseconds)?)?, 1_000_000_000),
    };
    if times.size() == 0 {
        return Ok(of_nothing());
    }
    let shown = |ticks: i64| {
        let nanoseconds = ticks.rem_euclid(per_second) * (1_000_000_000 / per_second);
        match (
            DateTime::from_timestamp(ticks.div_euclid(per_second), nanoseconds as u32),
            column.kind(),
        ) {
            (Some(time), ColumnKind::Date) => time.date_naive().to_string(),
            (Some(time), ColumnKind::TimeOfDay) => time.time().to_string(),
            (Some(time), _) => time.naive_utc().to_string(),
            (None, _) => "past the calendar".into(),
        }
    };
    Ok([
        times.size().to_string(),
        String::new(),
        String::new(),
        shown(times.min()?),
        shown(times.max()?),
    ])
}

fn of_nothing() -> Figures {
    ["0", "", "", "", ""].map(String::from)
}

fn present<T: Storable>(column: &Nullable<T>) -> Result<Vector<T>> {
    column.values().gather(ix![column.validity()])?.into_rank()
}

/// Keeps a label in its own cell, and keeps a spreadsheet from running it as a formula.
pub fn as_text(label: &str) -> String {
    let label = label.replace(char::is_control, " ");
    let is_formula = label.trim_start().starts_with(['=', '+', '-', '@', '"']);
    if is_formula { format!("'{label}") } else { label }
}
