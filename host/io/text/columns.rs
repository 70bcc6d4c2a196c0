//! Sorts the cells of the rows into typed columns.
//!
//! A first pass takes every column for numbers. Only if some are not does a second gather their text.

use std::ops::Range;

use super::heading::Heading;
use super::number::excerpt;
use super::numeric_column::{NumericColumn, Reader, Spot, other_mark, two_readings};
use super::rows::{Grid, Row, Rows};
use super::worded_column::{LABELS_HINT, WordedColumn};
use super::{
    Cells, ColumnKind, Decimal, Delimiter, Fault, HostTable, ROUNDING_HINT, TableOptions,
    name_or_place, reserve,
};

/// A column of numbers, after its place in a row, from 1.
type Placed<'a> = (usize, NumericColumn<'a>);

pub(super) struct Collector<'a> {
    /// One for each cell of the first row, until it is known which are only padding.
    columns: Vec<NumericColumn<'a>>,
    reader: Reader<'a>,
}

impl<'a> Collector<'a> {
    pub(super) fn new(grid: &Grid, options: &'a TableOptions) -> Result<Self, Fault> {
        let mut columns = Vec::new();
        reserve(&mut columns, grid.width)?;
        columns.resize_with(grid.width, NumericColumn::default);
        let doubts_points = grid.delimiter == Delimiter::Semicolon;
        Ok(Self { columns, reader: Reader { options, doubts_points, scratch: String::new() } })
    }

    pub(super) fn push(&mut self, row: &Row<'a, '_>) -> Result<(), Fault> {
        for (column, &field) in self.columns.iter_mut().zip(row.cells) {
            column.push(row.index, Spot { line: row.line.number, field }, &mut self.reader)?;
        }
        Ok(())
    }

    pub(super) fn are_rows_numbered(&self) -> bool {
        self.columns[0].counts_rows()
    }

    /// The table, in which the `rows` of the file take the `places`. Those above are missing.
    pub(super) fn finish(
        self,
        heading: Heading,
        rows: &mut Rows<'a>,
        places: Range<usize>,
    ) -> Result<HostTable, Fault> {
        let (options, Heading { title, names, cells, .. }) = (self.reader.options, heading);
        let are_labels = named_as_labels(&names, cells.len(), options)?;
        let numeric = Vec::from_iter((1..).zip(self.columns).take(cells.end).skip(cells.start));
        let mut worded = Vec::new();
        for (index, (place, column)) in numeric.iter().enumerate() {
            if column.refused.is_some() || are_labels[index] {
                worded.push((index, WordedColumn::new(*place, places.end)?));
            }
        }
        if !worded.is_empty() {
            rows.walk(&mut |row| {
                worded.iter_mut().try_for_each(|(index, column)| {
                    let spot =
                        Spot { line: row.line.number, field: row.cells[cells.start + *index] };
                    column.set(places.start + row.index, spot)
                })
            })?;
        }

        let mut typed = Vec::from_iter(cells.map(|_| None));
        for (index, column) in worded {
            typed[index] = Some(match are_labels[index] {
                true => column.labels(options)?,
                false => typed_or_refused(&column, &numeric[index], options)?,
            });
        }
        let of_numbers = numeric.iter().zip(&typed).filter(|(_, typed)| typed.is_none());
        let of_numbers = Vec::from_iter(of_numbers.map(|(placed, _)| placed));
        let (decimal, rounding) = (decimal_mark(&of_numbers)?, first_rounding(&of_numbers));
        let finish = |((_, column), typed): (Placed<'_>, Option<Cells>)| {
            typed.map_or_else(|| column.finish(decimal, places.clone()), Ok)
        };
        let columns = numeric.into_iter().zip(typed).map(finish).collect::<Result<_, _>>()?;
        Ok(HostTable { title, names, columns, rounding })
    }
}

/// For each of so many `columns`, whether the option `labels` names it.
fn named_as_labels(
    names: &[String],
    columns: usize,
    options: &TableOptions,
) -> Result<Vec<bool>, Fault> {
    let is_called = |place, label: &String| name_or_place(names, place) == *label;
    if let Some(label) =
        options.labels.iter().find(|it| !(0..columns).any(|place| is_called(place, it)))
    {
        return Err(Fault::File(format!(
            "the option `labels` names {label:?}, but no column is called so"
        )));
    }
    Ok((0..columns).map(|place| options.labels.iter().any(|it| is_called(place, it))).collect())
}

fn typed_or_refused(
    worded: &WordedColumn<'_>,
    (place, numeric): &Placed<'_>,
    options: &TableOptions,
) -> Result<Cells, Fault> {
    let Some(cells) = worded.typed(options)? else {
        let Spot { line, field } = numeric.refused.expect("only then is its text gathered");
        return Err(Fault::at(
            line,
            *place,
            format!("{}; {LABELS_HINT}", numeric.explain(field, options)),
        ));
    };
    if cells.kind == ColumnKind::Label {
        worded.refuse_total()?;
    }
    Ok(cells)
}

/// The mark that the numbers show. One holds for the whole file.
fn decimal_mark(columns: &[&Placed<'_>]) -> Result<Option<Decimal>, Fault> {
    let Some((decimal, origin, _)) = earliest(columns, |it| it.settled) else {
        let doubt = earliest(columns, |it| Some(((), it.doubt?)));
        return doubt.map_or(Ok(None), |((), spot, place)| {
            Err(Fault::at(spot.line, place, two_readings(spot.field)))
        });
    };
    match earliest(columns, |it| it.settled.filter(|(other, _)| *other != decimal)) {
        Some((_, spot, place)) => {
            Err(Fault::at(spot.line, place, other_mark(spot.field, decimal, Some(origin.line))))
        }
        None => Ok(Some(decimal)),
    }
}

fn first_rounding(columns: &[&Placed<'_>]) -> Option<Fault> {
    let (value, spot, place) = earliest(columns, |it| it.rounded)?;
    let problem = format!(
        "the integer {} would become {value:.0} as an f64, and could merge with another; {ROUNDING_HINT}",
        excerpt(spot.field)
    );
    Some(Fault::at(spot.line, place, problem))
}

/// Of the cells that are `noted` in the columns, the first in the file, with its note and its column's place.
fn earliest<'a, T>(
    columns: &[&Placed<'a>],
    noted: impl Fn(&NumericColumn<'a>) -> Option<(T, Spot<'a>)>,
) -> Option<(T, Spot<'a>, usize)> {
    let all = columns
        .iter()
        .filter_map(|(place, column)| noted(column).map(|(note, spot)| (note, spot, *place)));
    all.min_by_key(|(_, spot, _)| spot.line)
}
