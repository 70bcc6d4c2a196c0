//! Collects a column's numbers, and learns its decimal mark from them.
//!
//! `1,234` has two readings. Until a number with only one, such as `0,5` or `2.75`, settles the
//! mark, both are kept. If none in any column does, the file is ambiguous.

use std::ops::Range;

use super::fields::unquoted;
use super::number::{complaint, excerpt, integer_digits, is_number, parse, reads_as_nan};
use super::{Cells, ColumnKind, Decimal, Fault, TableOptions, Values, reserve};

const ALL_INTEGERS_UP_TO: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// A cell to point at, by its line.
#[derive(Clone, Copy)]
pub(super) struct Spot<'a> {
    pub(super) line: usize,
    pub(super) field: &'a str,
}

/// What all columns read their numbers with.
pub(super) struct Reader<'a> {
    pub(super) options: &'a TableOptions,
    /// Semicolons are the delimiter of places where `1.234` is over a thousand.
    pub(super) doubts_points: bool,
    pub(super) scratch: String,
}

#[derive(Default)]
pub(super) struct NumericColumn<'a> {
    nearest: Vec<f64>,
    validity: Vec<bool>,
    exact: Vec<(usize, i128)>,
    /// Whether a number is whole only as all large floats are.
    has_large_float: bool,
    /// The numbers that have two readings: the row of each, and its value with a decimal comma.
    with_comma: Vec<(usize, f64)>,
    /// The decimal mark, and the number that showed it.
    pub(super) settled: Option<(Decimal, Spot<'a>)>,
    /// What to report if the mark is never settled.
    pub(super) doubt: Option<Spot<'a>>,
    /// The first integer that no `f64` equals, after its nearest.
    pub(super) rounded: Option<(f64, Spot<'a>)>,
    /// The first cell that is no number. The later ones are not looked at.
    pub(super) refused: Option<Spot<'a>>,
}

impl<'a> NumericColumn<'a> {
    /// Rows that are left out are missing.
    pub(super) fn push(
        &mut self,
        row: usize,
        spot: Spot<'a>,
        reader: &mut Reader<'_>,
    ) -> Result<(), Fault> {
        let text = unquoted(spot.field).trim_ascii();
        if self.refused.is_some() || text.is_empty() || reader.options.lists_as_missing(text) {
            return Ok(());
        }
        let value = match self.decimal(reader.options) {
            Some(decimal) => parse(text, decimal, &mut reader.scratch),
            None => self.parse_unsettled(text, row, spot, reader)?,
        };
        let Some(value) = value.filter(|it| !it.is_infinite() || !text.ends_with(char::is_numeric))
        else {
            self.refused = Some(spot).filter(|_| !reads_as_nan(text));
            return Ok(());
        };
        if (ALL_INTEGERS_UP_TO..f64::INFINITY).contains(&value.abs()) {
            self.keep_exact(row, spot, value, reader.options)?;
        }
        if row > self.nearest.len() {
            self.make_room(row)?;
        }
        reserve(&mut self.nearest, 1)?;
        reserve(&mut self.validity, 1)?;
        self.nearest.push(value);
        self.validity.push(true);
        Ok(())
    }

    /// Whether it counts two or more rows from 1, as R's names of rows do.
    pub(super) fn counts_rows(&self) -> bool {
        let mut numbers = self.nearest.iter().zip(1..);
        self.nearest.len() > 1 && numbers.all(|(&number, row)| number == f64::from(row))
    }

    /// The cells up to the end of `rows`, of which those are the ones that were pushed.
    pub(super) fn finish(
        mut self,
        decimal: Option<Decimal>,
        rows: Range<usize>,
    ) -> Result<Cells, Fault> {
        self.make_room(rows.end)?;
        let Self { mut nearest, mut validity, mut exact, with_comma, .. } = self;
        if decimal == Some(Decimal::Comma) {
            with_comma.into_iter().for_each(|(row, value)| nearest[row] = value);
        }
        nearest.rotate_right(rows.start);
        validity.rotate_right(rows.start);
        exact.iter_mut().for_each(|(row, _)| *row += rows.start);
        let mut present =
            nearest.iter().zip(&validity).filter(|(_, is_valid)| **is_valid).peekable();
        let is_whole = !self.has_large_float
            && present.peek().is_some()
            && present.all(|(value, _)| value.fract() == 0.0);
        let kind = if is_whole { ColumnKind::Integer } else { ColumnKind::Number };
        Ok(Cells { kind, validity, values: Values::Numbers { nearest, exact } })
    }

    /// Why `field` is no number of this column.
    pub(super) fn explain(&self, field: &str, options: &TableOptions) -> String {
        match self.decimal(options) {
            _ if !is_number(field) => complaint(field),
            Some(decimal)
                if parse(unquoted(field).trim(), decimal, &mut String::new()).is_none() =>
            {
                other_mark(field, decimal, self.settled.map(|(_, spot)| spot.line))
            }
            _ => format!("{} is too large for an f64", excerpt(field)),
        }
    }

    fn decimal(&self, options: &TableOptions) -> Option<Decimal> {
        options.decimal.or(self.settled.map(|(decimal, _)| decimal))
    }

    /// Adds missing cells until there are so many `rows`.
    fn make_room(&mut self, rows: usize) -> Result<(), Fault> {
        let more = rows - self.nearest.len();
        reserve(&mut self.nearest, more)?;
        reserve(&mut self.validity, more)?;
        self.nearest.resize(rows, f64::NAN);
        self.validity.resize(rows, false);
        Ok(())
    }

    fn parse_unsettled(
        &mut self,
        text: &str,
        row: usize,
        spot: Spot<'a>,
        reader: &mut Reader<'_>,
    ) -> Result<Option<f64>, Fault> {
        let with_point = parse(text, Decimal::Point, &mut reader.scratch);
        if !text.bytes().any(|byte| byte == b'.' || byte == b',') {
            return Ok(with_point);
        }
        let with_comma = parse(text, Decimal::Comma, &mut reader.scratch);
        match (with_point, with_comma) {
            (Some(_), Some(comma)) => {
                reserve(&mut self.with_comma, 1)?;
                self.with_comma.push((row, comma));
                if reader.doubts_points || text.contains(',') {
                    self.doubt.get_or_insert(spot);
                }
            }
            (Some(_), None) => self.settled = Some((Decimal::Point, spot)),
            (None, Some(_)) => self.settled = Some((Decimal::Comma, spot)),
            (None, None) => {}
        }
        Ok(with_point.or(with_comma))
    }

    /// Takes a number so large that its `value` may not be the integer that was written.
    fn keep_exact(
        &mut self,
        row: usize,
        spot: Spot<'a>,
        value: f64,
        options: &TableOptions,
    ) -> Result<(), Fault> {
        let Some(digits) = integer_digits(spot.field, self.decimal(options)) else {
            self.has_large_float = true;
            return Ok(());
        };
        let size = digits.parse::<u64>().ok();
        self.has_large_float |= size.is_none();
        let is_exact = match size {
            Some(size) => u128::from(size) == value.abs() as u128,
            // Past all integer types, it may be a float that was printed with zeros after its last digit.
            None => [format!("{:.0}", value.abs()), value.abs().to_string()].contains(&digits),
        };
        if !is_exact {
            reserve(&mut self.exact, 1)?;
            self.exact.push((row, size.map_or(0, i128::from) * value.signum() as i128));
            self.rounded.get_or_insert((value, spot));
        }
        Ok(())
    }
}

/// Refuses `field` for lacking the mark that was settled on a `line`, or else by the option.
pub(super) fn other_mark(field: &str, decimal: Decimal, line: Option<usize>) -> String {
    let mark = if decimal == Decimal::Comma { "comma" } else { "point" };
    let origin = match line {
        Some(line) => format!("line {line} uses"),
        None => "the option `decimal` asks for".into(),
    };
    format!("{} is not a number with the decimal {mark} that {origin}", excerpt(field))
}

pub(super) fn two_readings(field: &str) -> String {
    let reading = |decimal| parse(unquoted(field).trim(), decimal, &mut String::new());
    let [point, comma] = [Decimal::Point, Decimal::Comma].map(|it| reading(it).unwrap_or_default());
    format!(
        "{} could be {point} or {comma}; set the option `decimal` to point or comma",
        excerpt(field)
    )
}
