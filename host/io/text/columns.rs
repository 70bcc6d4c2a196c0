//! Sorts the cells of the rows into typed columns.
//!
//! A first pass takes every column for numbers. Only if some are not does a second gather their text.

use std::ops::Range;

use super::heading::Heading;
use super::numeric_column::{NumericColumn, decimal_mark, first_rounding};
use super::rows::Rows;
use super::worded_column::WordedColumn;
use super::{Fault, HostTable, name_or_place, reserve};

/// A column for each cell of the first row, and the count of the rows.
pub(super) fn read_numbers<'a>(
    rows: &mut Rows<'a>,
) -> Result<(Vec<NumericColumn<'a>>, usize), Fault> {
    let (mut columns, pattern) = (Vec::new(), rows.pattern);
    reserve(&mut columns, rows.first.cells.len())?;
    columns.resize_with(rows.first.cells.len(), NumericColumn::default);
    let count = rows.walk(|index, row| {
        let mut cells = columns.iter_mut().zip(0..row.cells.len());
        cells.try_for_each(|(column, cell)| column.push(index, row.spot(cell), pattern))
    })?;
    Ok((columns, count))
}

/// The table in which the `rows` of the file take the `places`. Those above are missing.
pub(super) fn typed_table<'a>(
    mut numeric: Vec<NumericColumn<'a>>,
    Heading { title, names, cells }: Heading,
    rows: &mut Rows<'a>,
    places: Range<usize>,
) -> Result<HostTable, Fault> {
    let options = rows.pattern.options;
    let numeric = Vec::from_iter(numeric.drain(cells.clone()));
    let called = Vec::from_iter((0..cells.len()).map(|place| name_or_place(&names, place)));
    if let Some(label) = options.labels.iter().find(|label| !called.contains(label)) {
        let problem = format!("the option `labels` names {label:?}, but no column is called so");
        return Err(Fault::File(problem));
    }
    let is_labels = |place: usize| options.labels.contains(&called[place]);
    let mut worded = Vec::new();
    for place in (0..cells.len()).filter(|&it| numeric[it].refused.is_some() || is_labels(it)) {
        worded.push((place, WordedColumn::new(places.end)?));
    }
    if !worded.is_empty() {
        rows.walk(|index, row| {
            worded.iter_mut().try_for_each(|(place, column)| {
                column.set(places.start + index, row.spot(cells.start + *place))
            })
        })?;
    }

    let mut typed = Vec::from_iter(cells.map(|_| None));
    for (place, column) in worded {
        typed[place] = Some(match is_labels(place) {
            true => column.labels(options)?,
            false => column.typed(options)?.ok_or_else(|| numeric[place].refusal(options))?,
        });
    }
    let numbers = numeric.iter().zip(&typed).filter(|(_, typed)| typed.is_none());
    let numbers = Vec::from_iter(numbers.map(|(column, _)| column));
    let (decimal, rounding) = (decimal_mark(&numbers)?, first_rounding(&numbers));
    let columns = typed.into_iter().zip(numeric);
    let columns =
        columns.map(|(typed, it)| typed.map_or_else(|| it.finish(decimal, places.clone()), Ok));
    Ok(HostTable { title, names, columns: columns.collect::<Result<_, _>>()?, rounding })
}
