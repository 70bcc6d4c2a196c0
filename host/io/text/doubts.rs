//! Files whose rows have a second reading, unless a header names their columns.

use super::fields::{split, unquoted};
use super::lines::Line;
use super::number::{excerpt, is_number, is_value};
use super::pattern::RowPattern;
use super::rows::Grid;
use super::{Delimiter, Fault, TableOptions};

/// Where a header of consecutive numbers may start, beside pandas' 0.
const YEARS: std::ops::RangeInclusive<u64> = 1900..=2100;

pub(super) struct Doubts {
    first_line: usize,
    first_row: String,
    delimiter: Delimiter,
    /// Whether in every row so far a delimiter could be part of a number: `1,5` or `1 234`.
    may_split_numbers: bool,
    /// If the first row counts as labels do: what each column has held below it.
    below_labels: Vec<Held>,
    /// Whether its first cell is empty, as above pandas' index.
    has_corner: bool,
    /// Whether its numbers count like that, in a table with labels: `country,2020,2021`.
    counts_beside_labels: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Held {
    Nothing,
    /// Every cell was a word, or had a decimal mark or an exponent, as no label did.
    Fractions,
    Integers,
}

impl Doubts {
    pub(super) fn new(
        first: Line<'_>,
        grid: &Grid,
        pattern: Option<&RowPattern<'_>>,
        has_words_above: bool,
        options: &TableOptions,
    ) -> Self {
        // `100 200` is two columns, unless a lone name, a decimal comma or wider gaps say otherwise.
        let is_suspect =
            has_words_above || first.text.contains(',') || first.text.trim().contains("  ");
        let has_labels = options.header.is_none() && counts_as_labels_do(first.text, grid);
        let is_wide_header = |pattern: &RowPattern<'_>| {
            let numbers = pattern.numeric_cells(first.text);
            let years = Vec::from_iter(numbers.iter().map(|cell| unquoted(cell).parse().ok()));
            let are_years = years.iter().all(|year| year.is_some_and(|it| YEARS.contains(&it)));
            let counts = numbers.iter().zip(0..).all(|(cell, count)| *cell == count.to_string());
            (are_years && !years.is_empty() && years.is_sorted()) || (counts && numbers.len() > 1)
        };
        Self {
            first_line: first.number,
            first_row: excerpt(first.text),
            delimiter: grid.delimiter,
            may_split_numbers: options.delimiter.is_none()
                && is_suspect
                && may_split_numbers(first.text, grid.delimiter),
            below_labels: vec![Held::Nothing; if has_labels { grid.end() } else { 0 }],
            has_corner: has_labels && grid.margin == 1,
            counts_beside_labels: options.header.is_none() && pattern.is_some_and(is_wide_header),
        }
    }

    /// Takes each row after the first.
    pub(super) fn see(&mut self, row: &str, cells: &[&str]) {
        self.may_split_numbers = self.may_split_numbers && may_split_numbers(row, self.delimiter);
        if self.below_labels.iter().all(|&held| held == Held::Integers) {
            return;
        }
        for (held, cell) in self.below_labels.iter_mut().zip(cells) {
            if *held == Held::Integers {
                continue;
            }
            let has_digit = cell.contains(|c: char| c.is_ascii_digit());
            if (has_digit && cell.contains(['.', ',', 'e', 'E'])) || !is_value(cell) {
                *held = Held::Fractions;
            } else if has_digit {
                *held = Held::Integers;
            }
        }
    }

    /// Adds a hint to the fault of a row.
    pub(super) fn explain(&self, mut fault: Fault) -> Fault {
        if let (true, Fault::Cell { problem, .. }) = (self.may_split_numbers, &mut fault)
            && problem.contains("ragged")
        {
            *problem += "; if each row is one number, set the option `delimiter` to tab";
        }
        fault
    }

    pub(super) fn refuse(&self) -> Result<(), Fault> {
        let shown = &self.first_row;
        let has_index = self.has_corner && self.below_labels[0] != Held::Nothing;
        let is_set_apart = has_index || self.below_labels.contains(&Held::Fractions);
        let problem = if is_set_apart || self.counts_beside_labels {
            format!(
                "{shown} could be a row, or a header whose names are numbers; set the option `header`"
            )
        } else if self.may_split_numbers {
            let name = if self.delimiter == Delimiter::Comma { "comma" } else { "whitespace" };
            format!(
                "{shown} and every later row could be cut into columns, or have a decimal comma or \
                 thousands; set the option `delimiter` to {name} for columns, or to tab for one number"
            )
        } else {
            return Ok(());
        };
        Err(Fault::at(self.first_line, 1, problem))
    }
}

fn may_split_numbers(row: &str, delimiter: Delimiter) -> bool {
    let row = row.trim();
    match delimiter {
        Delimiter::Comma => row.contains(',') && is_number(row),
        Delimiter::Whitespace => {
            let cells = || row.split("  ").map(str::trim).filter(|cell| !cell.is_empty());
            cells().any(|cell| cell.contains(' ')) && cells().all(is_number)
        }
        _ => false,
    }
}

/// Whether the row is 0, 1, 2 and so on, or two or more years in turn.
fn counts_as_labels_do(row: &str, grid: &Grid) -> bool {
    let labels = || split(row, grid.delimiter).take(grid.end()).skip(grid.margin);
    let start = labels().next().and_then(|first| first.parse().ok());
    start
        .filter(|start| *start == 0 || (YEARS.contains(start) && grid.columns > 1))
        .is_some_and(|start| labels().zip(start..).all(|(label, count)| label == count.to_string()))
}
