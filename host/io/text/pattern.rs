//! What the rows of a table look like.
//!
//! A row of numbers can be told from a title or a header by itself. Any other can only by the rows
//! below it, so the lower half of the first lines stands for them all.

use std::collections::HashSet;

use super::comments::without_comment;
use super::fields::{is_filled, is_quoted, text_of, unquoted};
use super::number::{boolean, is_absent, is_amount};
use super::records::Record;
use super::sample::{Sample, is_numbers, lower_half};
use super::time::is_time;
use super::{Delimiter, Fault, TableOptions};

/// What a cell looks like, taken alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Missing,
    Text,
    Time,
    Boolean,
    Number,
}

impl Class {
    pub(super) fn of(field: &str, options: &TableOptions) -> Self {
        match unquoted(field).trim() {
            text if is_absent(text, options) => Self::Missing,
            text if is_amount(text) => Self::Number,
            text if boolean(text).is_some() => Self::Boolean,
            text if is_time(text, options) => Self::Time,
            _ => Self::Text,
        }
    }

    pub(super) fn is_value(self) -> bool {
        !matches!(self, Self::Missing | Self::Text)
    }
}

pub(super) struct RowPattern<'a> {
    pub(super) delimiter: Delimiter,
    /// What most cells of each column are.
    pub(super) classes: Vec<Class>,
    /// Whether a cell is anything but a number.
    pub(super) has_words: bool,
    pub(super) options: &'a TableOptions,
    /// No line up to this one is a row.
    last_of_heading: usize,
}

impl<'a> RowPattern<'a> {
    pub(super) fn of(sample: &Sample<'_>, options: &'a TableOptions) -> Result<Self, Fault> {
        use Class::{Boolean, Missing, Number, Text, Time};
        let rows = lower_half(&sample.rows[sample.first_numbers.unwrap_or(0)..]);
        let mut has_words = !options.labels.is_empty();
        let class = |column: usize| {
            let is_name = |label: &String| {
                let mut cells = sample.rows.iter().filter_map(|row| row.cells.get(column));
                *label == column.to_string() || cells.any(|cell| text_of(cell) == *label)
            };
            let cells = rows.iter().filter_map(|row| row.cells.get(column));
            let classes = Vec::from_iter(cells.map(|cell| Class::of(cell, options)));
            has_words |= classes.iter().any(|class| !matches!(class, Number | Missing));
            let count = |class: &Class| classes.iter().filter(|&it| it == class).count();
            // Of equally common ones, the last wins.
            let found = [Text, Time, Boolean, Number].into_iter().filter(|it| count(it) > 0);
            let commonest = found.max_by_key(count).unwrap_or(Missing);
            if options.labels.iter().any(is_name) { Text } else { commonest }
        };
        let classes = Vec::from_iter((0..rows.last().map_or(0, |row| row.cells.len())).map(class));
        let mut pattern =
            Self { delimiter: sample.delimiter, classes, has_words, options, last_of_heading: 0 };
        // Words right above numbers alone end the heading, whatever its other lines look like.
        if let Some(above) = sample.first_numbers.and_then(|first| sample.rows[..first].last())
            && !has_words
            && pattern.first_misfit(&above.cells).is_some()
            && !pattern.has_value(&above.cells)
        {
            pattern.last_of_heading = above.number;
        }
        if sample.first_numbers.is_none() && !pattern.classes.iter().any(|it| it.is_value()) {
            pattern.require_plain_header(&sample.rows)?;
        }
        Ok(pattern)
    }

    /// Whether `line` is a row, given the line of words `above` it.
    pub(super) fn is_row(&self, line: &Record<'_>, above: Option<&Record<'_>>) -> bool {
        let (cells, width) = (&line.cells, self.classes.len());
        let fits = self.first_misfit(cells).is_none()
            && cells.get(width..).is_some_and(|beyond| !beyond.iter().any(|it| is_filled(it)));
        let is_like_rows = match above.is_some_and(|above| self.is_header(above)) {
            true if self.has_words => fits || self.has_value(cells),
            true => fits && self.classes.contains(&Class::Number),
            // With cells missing, it could be a detail of the title: `Year,2024,,`.
            false => fits && self.has_value(cells) && self.is_complete(cells, 0),
        };
        (is_like_rows && line.number > self.last_of_heading)
            || is_numbers(without_comment(line.text), self.delimiter, self.options)
    }

    /// Whether `line` has a name for each column, or as R writes it, for all but the first.
    pub(super) fn is_header(&self, line: &Record<'_>) -> bool {
        let mut names = line.cells.clone();
        if names.len() + 1 == self.classes.len() && (names.len() > 1 || is_quoted(line.text)) {
            names.insert(0, "");
        }
        self.is_complete(&names, usize::from(self.classes.len() > 1))
    }

    /// Whether a cell is the number, boolean or time that its column calls for.
    pub(super) fn has_value(&self, cells: &[&str]) -> bool {
        let mut typed = cells.iter().zip(&self.classes).filter(|(_, class)| class.is_value());
        typed.any(|(cell, &class)| Class::of(cell, self.options) == class)
    }

    /// The first cell that is neither that nor missing.
    pub(super) fn first_misfit(&self, cells: &[&str]) -> Option<usize> {
        cells.iter().zip(&self.classes).position(|(cell, &class)| {
            class.is_value() && ![class, Class::Missing].contains(&Class::of(cell, self.options))
        })
    }

    /// Whether something stands in each column that is in use, from the `first`.
    pub(super) fn is_complete(&self, cells: &[&str], first: usize) -> bool {
        let has_cell = |column| cells.get(column).is_some_and(|cell: &&str| is_filled(cell));
        (first..self.classes.len()).all(|it| self.classes[it] == Class::Missing || has_cell(it))
    }

    /// With text alone, a header shows only by being unlike the labels that recur below it.
    fn require_plain_header(&self, lines: &[Record<'_>]) -> Result<(), Fault> {
        let Some(place) = lines.iter().position(|line| self.is_header(line)) else { return Ok(()) };
        let (header, rows) = (&lines[place], &lines[place + 1..]);
        let (mut recurs, mut is_own) = (false, true);
        for (column, name) in header.cells.iter().enumerate() {
            let mut seen = HashSet::new();
            for cell in rows.iter().map(|row| row.cells[column]).filter(|it| !it.is_empty()) {
                recurs |= !seen.insert(cell);
            }
            is_own &= !seen.contains(name);
        }
        if (recurs && is_own) || rows.is_empty() || !self.has_words || self.options.header.is_some()
        {
            return Ok(());
        }
        let problem = "between commas, semicolons, tabs or spaces no column holds numbers or dates, so \
                       this line could be the header or a row; set the option `header`";
        Err(header.fault(0, problem))
    }
}
