//! Collects a column's numbers, and learns its decimal mark from them.
//!
//! `1,234` has two readings. Until a number with only one, such as `0,5` or `2.75`, settles the
//! mark, both are kept. If none in any column does, the file is ambiguous.

use std::ops::Range;

use super::Decimal::{self, Comma, Point};
use super::fields::unquoted;
use super::number::{complaint, excerpt, is_number, parse, parse_short, reads_as_nan, value_of};
use super::pattern::RowPattern;
use super::records::Spot;
use super::worded_column::LABELS_HINT;
use super::{Cells, ColumnKind, Delimiter, Fault, ROUNDING_HINT, TableOptions, Values, reserve};

const ALL_INTEGERS_UP_TO: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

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
    settled: Option<(Decimal, Spot<'a>)>,
    /// What to report if the mark is never settled.
    doubt: Option<Spot<'a>>,
    /// The first integer that no `f64` equals, after its nearest.
    rounded: Option<(f64, Spot<'a>)>,
    /// The first cell that is no number. The later ones are not looked at.
    pub(super) refused: Option<Spot<'a>>,
}

impl<'a> NumericColumn<'a> {
    /// Rows that are left out are missing.
    #[inline]
    pub(super) fn push(
        &mut self,
        row: usize,
        spot: Spot<'a>,
        pattern: &RowPattern<'_>,
    ) -> Result<(), Fault> {
        let (text, options) = (unquoted(spot.field).trim_ascii(), pattern.options);
        if self.refused.is_some() || text.is_empty() || options.lists_as_missing(text) {
            return Ok(());
        }
        let decimal = self.decimal(options);
        let value = match (parse_short(text, decimal), decimal) {
            (None, Some(decimal)) => parse(text, decimal),
            (None, None) => self.parse_unsettled(row, spot, pattern.delimiter)?,
            (short, _) => short,
        };
        let Some(value) = value.filter(|it| !it.is_infinite() || !text.ends_with(char::is_numeric))
        else {
            self.refused = Some(spot).filter(|_| !reads_as_nan(text));
            return Ok(());
        };
        if (ALL_INTEGERS_UP_TO..f64::INFINITY).contains(&value.abs()) {
            self.keep_exact(row, spot, value, self.decimal(options))?;
        }
        if row > self.nearest.len() || row == self.nearest.capacity() {
            self.pad(row)?;
        }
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
        let is_whole = !self.has_large_float && !self.nearest.is_empty();
        self.pad(rows.end)?;
        let Self { mut nearest, mut validity, mut exact, with_comma, .. } = self;
        if decimal == Some(Comma) {
            with_comma.into_iter().for_each(|(row, value)| nearest[row] = value);
        }
        nearest.rotate_right(rows.start);
        validity.rotate_right(rows.start);
        exact.iter_mut().for_each(|(row, _)| *row += rows.start);
        let is_whole = is_whole
            && nearest.iter().zip(&validity).all(|(it, is_valid)| !is_valid || it.fract() == 0.0);
        let kind = if is_whole { ColumnKind::Integer } else { ColumnKind::Number };
        Ok(Cells { kind, validity, values: Values::Numbers { nearest, exact } })
    }

    /// Says why the cell that was refused is no number of this column.
    pub(super) fn refusal(&self, options: &TableOptions) -> Fault {
        let spot @ Spot { field, .. } = self.refused.expect("only then is its text gathered");
        let problem = match self.decimal(options) {
            _ if !is_number(field) => complaint(field),
            Some(decimal) if value_of(field, decimal).is_none() => {
                other_mark(field, decimal, self.settled.map(|(_, spot)| spot.line))
            }
            _ => format!("{} is too large for an f64", excerpt(field)),
        };
        spot.fault(format!("{problem}; {LABELS_HINT}"))
    }

    fn decimal(&self, options: &TableOptions) -> Option<Decimal> {
        options.decimal.or(self.settled.map(|(decimal, _)| decimal))
    }

    /// Adds missing cells until there are so many `rows`, and makes room for the next.
    fn pad(&mut self, rows: usize) -> Result<(), Fault> {
        let filled = self.nearest.len();
        reserve(&mut self.nearest, rows + 1 - filled)?;
        reserve(&mut self.validity, self.nearest.capacity() - filled)?;
        self.nearest.resize(rows, f64::NAN);
        self.validity.resize(rows, false);
        Ok(())
    }

    fn parse_unsettled(
        &mut self,
        row: usize,
        spot: Spot<'a>,
        delimiter: Delimiter,
    ) -> Result<Option<f64>, Fault> {
        let [point, comma] = [Point, Comma].map(|it| parse(unquoted(spot.field).trim_ascii(), it));
        match (point, comma) {
            (Some(_), Some(with_comma)) if spot.field.contains(['.', ',']) => {
                reserve(&mut self.with_comma, 1)?;
                self.with_comma.push((row, with_comma));
                // Semicolons are the delimiter of places where `1.234` is over a thousand.
                if delimiter == Delimiter::Semicolon || spot.field.contains(',') {
                    self.doubt.get_or_insert(spot);
                }
            }
            (Some(_), None) => self.settled = Some((Point, spot)),
            (None, Some(_)) => self.settled = Some((Comma, spot)),
            _ => {}
        }
        Ok(point.or(comma))
    }

    /// Takes a number so large that its `value` may not be the integer that was written.
    fn keep_exact(
        &mut self,
        row: usize,
        spot: Spot<'a>,
        value: f64,
        decimal: Option<Decimal>,
    ) -> Result<(), Fault> {
        let mark = if decimal == Some(Comma) { ',' } else { '.' };
        if spot.field.contains([mark, 'e', 'E', 'd', 'D']) {
            self.has_large_float = true;
            return Ok(());
        }
        let digits = spot.field.chars().filter(char::is_ascii_digit);
        let digits = String::from_iter(digits.skip_while(|&digit| digit == '0'));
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

/// The mark that the numbers show. One holds for the whole file.
pub(super) fn decimal_mark(columns: &[&NumericColumn<'_>]) -> Result<Option<Decimal>, Fault> {
    let settled = || columns.iter().filter_map(|column| column.settled);
    if let Some((decimal, origin)) = settled().min_by_key(|(_, spot)| spot.line) {
        return match settled().filter(|it| it.0 != decimal).min_by_key(|(_, spot)| spot.line) {
            Some((_, spot)) => Err(spot.fault(other_mark(spot.field, decimal, Some(origin.line)))),
            None => Ok(Some(decimal)),
        };
    }
    let doubts = columns.iter().filter_map(|column| column.doubt);
    let Some(spot) = doubts.min_by_key(|spot| spot.line) else { return Ok(None) };
    let [point, comma] = [Point, Comma].map(|it| value_of(spot.field, it).unwrap_or_default());
    let problem = format!("{} could be {point} or {comma}", excerpt(spot.field));
    Err(spot.fault(problem + "; set the option `decimal` to point or comma"))
}

pub(super) fn first_rounding(columns: &[&NumericColumn<'_>]) -> Option<Fault> {
    let (value, spot) = columns.iter().filter_map(|it| it.rounded).min_by_key(|it| it.1.line)?;
    let problem = format!("the integer {} would become {value:.0} as an f64", excerpt(spot.field));
    Some(spot.fault(format!("{problem}, and could merge with another; {ROUNDING_HINT}")))
}

/// Refuses `field` for lacking the mark that was settled on a `line`, or else by the option.
fn other_mark(field: &str, decimal: Decimal, line: Option<usize>) -> String {
    let mark = if decimal == Comma { "comma" } else { "point" };
    let origin =
        line.map_or("the option `decimal` asks for".into(), |it| format!("line {it} uses"));
    format!("{} is not a number with the decimal {mark} that {origin}", excerpt(field))
}
