//! Finds the delimiter from the first lines of a file.

use super::Delimiter::{self, Comma, Semicolon, Tab, Whitespace};
use super::comments::without_comment;
use super::fields::{is_filled, is_quoted, split, unquoted};
use super::lines::Lines;
use super::number::{complaint, is_amount, is_number, is_value};
use super::pattern::Class;
use super::records::{Record, Records};
use super::time::is_time;
use super::{Decimal, Fault, TableOptions};

pub(super) struct Sample<'a> {
    pub(super) delimiter: Delimiter,
    pub(super) rows: Vec<Record<'a>>,
    /// The place among them of a row of numbers, if that showed the delimiter.
    pub(super) first_numbers: Option<usize>,
}

impl<'a> Sample<'a> {
    pub(super) fn of(lines: Lines<'a>, options: &TableOptions) -> Result<Self, Fault> {
        let cut = |delimiter, named| {
            let mut rows = Records { lines, delimiter }.sample()?;
            rows.iter_mut().for_each(|row| row.drop_comment(delimiter, named));
            Ok::<_, Fault>(Self { delimiter, rows, first_numbers: None })
        };
        let start = Records { lines, delimiter: Whitespace }.sample()?;
        if let Some(line) = start.first().filter(|line| line.text.contains('\0')) {
            return Err(line.fault(0, complaint(line.text)));
        }
        // Quoted cells may span lines, and must be stepped over before the delimiter is certain.
        let likely = start.iter().find_map(|line| Delimiter::candidates(line.text).next());
        let start = cut(options.delimiter.or(likely).unwrap_or(Whitespace), usize::MAX)?;
        if let Some((line, delimiter)) = start.plain_numbers(options) {
            let sample = cut(delimiter, 0)?;
            let first_numbers = Some(sample.rows.partition_point(|row| row.number < line));
            return Ok(Self { first_numbers, ..sample });
        }
        // Otherwise the cut that makes the most lines alike wins. With none, each line is one cell.
        let mut best = (None, (0, false));
        for delimiter in [Semicolon, Tab, Comma, Whitespace] {
            let mut sample = cut(delimiter, usize::MAX)?;
            let merit = sample.keep_alike(options);
            let is_better = merit > best.1 || (delimiter == Tab && best.0.is_none());
            if options.delimiter.map_or(is_better, |stated| stated == delimiter) {
                best = (Some(sample), merit);
            }
        }
        Ok(best.0.expect("the stated one or the tab was taken"))
    }

    /// The line and the delimiter of the first row of numbers, unless it is a stray among labels.
    fn plain_numbers(&self, options: &TableOptions) -> Option<(usize, Delimiter)> {
        let delimiter_of =
            |row: &Record<'_>| delimiter_of_numbers(without_comment(row.text), options);
        let place = self.rows.iter().position(|row| delimiter_of(row).is_some())?;
        let (first, above) = (&self.rows[place], self.rows[..place].last());
        let delimiter = delimiter_of(first)?;
        let are_numbers = |rows: &[Record<'_>]| rows.iter().all(|row| delimiter_of(row).is_some());
        let is_value = |cell: &&str| Class::of(cell, options).is_value();
        let cells = split(without_comment(first.text), delimiter);
        let is_start = above.is_none_or(|above| !above.cells.iter().any(is_value))
            && (cells.iter().all(|cell| is_number(cell) && !is_quoted(cell))
                || (cells.iter().any(|cell| is_number(cell)) && are_numbers(&self.rows[place..])));
        (is_start || are_numbers(lower_half(&self.rows))).then_some((first.number, delimiter))
    }

    /// Keeps the rows of the commonest width. Returns the merit of the cut: how many those are, and
    /// whether they hold values alone.
    fn keep_alike(&mut self, options: &TableOptions) -> (usize, bool) {
        let widths = Vec::from_iter(lower_half(&self.rows).iter().map(|row| row.cells.len()));
        // Lines with no delimiter may be notes below the table. The first line has half a vote.
        let first = self.rows.first().map(|row| row.cells.len());
        let votes = || widths.iter().chain(&widths).chain(&first).filter(|&&width| width > 1);
        let tally = votes().map(|width| (votes().filter(|&it| it == width).count(), *width));
        let (count, width) = tally.max().unwrap_or((0, 1));
        self.rows.retain(|row| row.cells.len() == width);
        let Some(Record { text, cells, .. }) = self.rows.last() else { return (0, false) };

        // Labels and dates have spaces in them, so those are the delimiter only where no other could be.
        let is_value = |cell: &&str| Class::of(cell, options).is_value();
        let is_uncut =
            |cell: &&str| is_value(cell) || is_quoted(cell) || !cell.contains([',', ';']);
        let are_numbers =
            |text: &str| text.trim().contains("  ") && text.split_whitespace().all(is_amount);
        let is_possible = self.delimiter != Whitespace
            || ((!text.contains('\t') || text.split('\t').any(are_numbers))
                && !is_time(text.trim(), options)
                && cells.iter().any(is_value)
                && cells.iter().all(is_uncut));
        let counts = width > 1 && (count >= widths.len() || first == Some(width)) && is_possible;
        if counts { (self.rows.len(), cells.iter().all(is_value)) } else { (0, false) }
    }
}

/// Whether `row` is all numbers and missing values.
pub(super) fn is_numbers(row: &str, delimiter: Delimiter, options: &TableOptions) -> bool {
    let cells = split(row, delimiter);
    cells.iter().any(|cell| is_filled(cell))
        && cells.iter().all(|cell| is_value(cell) || options.lists_as_missing(unquoted(cell)))
}

fn delimiter_of_numbers(row: &str, options: &TableOptions) -> Option<Delimiter> {
    let fits = |&delimiter: &Delimiter| is_numbers(row, delimiter, options);
    match options.delimiter {
        Some(delimiter) => Some(delimiter).filter(fits),
        None if options.decimal == Some(Decimal::Comma) && is_number(row) => Some(Whitespace),
        None => Delimiter::candidates(row).chain([Whitespace]).find(fits),
    }
}

/// At least one, if there is one.
pub(super) fn lower_half<T>(lines: &[T]) -> &[T] {
    &lines[lines.len().div_ceil(2).min(lines.len().saturating_sub(1))..]
}
