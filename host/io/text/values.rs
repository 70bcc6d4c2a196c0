//! Collects a file's numbers, and learns its decimal mark from them.
//!
//! `1,234` has two readings. Until a number with only one, such as `0,5` or `2.75`, settles the
//! mark, both are kept. If none does, the file is ambiguous.

use super::fields::unquoted;
use super::number::{complaint, excerpt, is_number, is_rounded_integer, parse, reads_as_nan};
use super::{Decimal, Delimiter, Fault, TableOptions, reserve};

pub(super) struct Values {
    values: Vec<f64>,
    decimal: Option<Decimal>,
    /// The line whose number settled the mark, unless an option did.
    settled_on: Option<usize>,
    /// The numbers that have two readings: where each is, and its value with a decimal comma.
    with_comma: Vec<(usize, f64)>,
    /// What to report if the mark is never settled.
    doubt: Option<Fault>,
    /// Semicolons are the delimiter of places where `1.234` is over a thousand.
    doubts_points: bool,
    rounds_integers: bool,
    scratch: String,
}

impl Values {
    pub(super) fn new(options: &TableOptions, delimiter: Delimiter) -> Self {
        Self {
            values: Vec::new(),
            decimal: options.decimal,
            settled_on: None,
            with_comma: Vec::new(),
            doubt: None,
            doubts_points: delimiter == Delimiter::Semicolon,
            rounds_integers: options.round_integers,
            scratch: String::new(),
        }
    }

    pub(super) fn push(&mut self, field: &str, line: usize, column: usize) -> Result<(), Fault> {
        let text = unquoted(field).trim_ascii();
        let value = match self.decimal {
            Some(decimal) => parse(text, decimal, &mut self.scratch),
            None => self.parse_unsettled(text, line, column)?,
        };
        let problem = match value {
            Some(value) if value.is_infinite() && text.ends_with(char::is_numeric) => {
                format!("{} is too large for an f64", excerpt(text))
            }
            Some(value)
                if !self.rounds_integers && is_rounded_integer(text, value, self.decimal) =>
            {
                format!(
                    "the integer {} would become {value:.0} as an f64, and could merge with another; \
                     to allow that, set the option `round_integers`",
                    excerpt(text)
                )
            }
            Some(value) => return self.push_all(value, 1),
            None if reads_as_nan(text) => return self.push_all(f64::NAN, 1),
            None if is_number(text) => self.other_mark(text),
            None => complaint(field),
        };
        Err(Fault::at(line, column, problem))
    }

    pub(super) fn push_all(&mut self, value: f64, count: usize) -> Result<(), Fault> {
        reserve(&mut self.values, count)?;
        self.values.extend(std::iter::repeat_n(value, count));
        Ok(())
    }

    /// Those so far, of which some may yet get another reading.
    pub(super) fn as_slice(&self) -> &[f64] {
        &self.values
    }

    pub(super) fn finish(self) -> Result<Vec<f64>, Fault> {
        self.doubt.map_or(Ok(self.values), Err)
    }

    fn parse_unsettled(
        &mut self,
        text: &str,
        line: usize,
        column: usize,
    ) -> Result<Option<f64>, Fault> {
        let with_point = parse(text, Decimal::Point, &mut self.scratch);
        if !text.bytes().any(|byte| byte == b'.' || byte == b',') {
            return Ok(with_point);
        }
        let with_comma = parse(text, Decimal::Comma, &mut self.scratch);
        match (with_point, with_comma) {
            (Some(point), Some(comma)) => {
                reserve(&mut self.with_comma, 1)?;
                self.with_comma.push((self.values.len(), comma));
                if self.doubt.is_none() && (self.doubts_points || text.contains(',')) {
                    let problem = format!(
                        "{} could be {point} or {comma}; set the option `decimal` to point or comma",
                        excerpt(text)
                    );
                    self.doubt = Some(Fault::at(line, column, problem));
                }
            }
            (Some(_), None) => self.settle(Decimal::Point, line),
            (None, Some(_)) => self.settle(Decimal::Comma, line),
            (None, None) => {}
        }
        Ok(with_point.or(with_comma))
    }

    fn settle(&mut self, decimal: Decimal, line: usize) {
        let with_comma = std::mem::take(&mut self.with_comma);
        if decimal == Decimal::Comma {
            for (index, value) in with_comma {
                self.values[index] = value;
            }
        }
        (self.decimal, self.settled_on, self.doubt) = (Some(decimal), Some(line), None);
    }

    fn other_mark(&self, text: &str) -> String {
        let mark = match self.decimal {
            Some(Decimal::Comma) => "comma",
            _ => "point",
        };
        let origin = match self.settled_on {
            Some(line) => format!("line {line} uses"),
            None => "the option `decimal` asks for".into(),
        };
        let shown = excerpt(text);
        format!("{shown} is not a number with the decimal {mark} that {origin}")
    }
}
