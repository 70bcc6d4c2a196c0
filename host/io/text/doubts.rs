//! Files whose rows have a second reading, unless a header names their columns.

use std::ops::RangeInclusive;

use super::fields::unquoted;
use super::number::{excerpt, is_number, is_value};
use super::pattern::{Class, RowPattern};
use super::rows::{Rows, filled};
use super::{Delimiter, Fault};

/// Where a header of consecutive numbers may start, beside pandas' 0.
const YEARS: RangeInclusive<u64> = 1900..=2100;

/// Refuses a first row that could be a header whose names are numbers.
pub(super) fn refuse_numbered_header(rows: &mut Rows<'_>) -> Result<(), Fault> {
    let (cells, pattern) = (&rows.first.cells, rows.pattern);
    let numbers = cells.iter().zip(&pattern.classes).filter(|(_, it)| **it == Class::Number);
    let numbers = Vec::from_iter(numbers.map(|(cell, _)| *cell));
    let year = |cell: &&str| unquoted(cell).parse().ok().filter(|year| YEARS.contains(year));
    let years = numbers.iter().map(year).collect::<Option<Vec<u64>>>().unwrap_or_default();
    // As in `country,2020,2021`.
    let mut is_set_apart = pattern.has_words
        && ((!years.is_empty() && years.is_sorted())
            || (numbers.len() > 1 && count_from(0, &numbers)));

    let own = filled(cells).unwrap_or(0..0);
    let start = cells.get(own.start).and_then(year).filter(|_| own.len() > 1).unwrap_or(0);
    if !own.is_empty() && count_from(start, &cells[own.clone()]) {
        // For each column, whether below that it has a fraction or a word, and whether an integer.
        let mut held = vec![(false, false); own.end];
        rows.walk(|index, row| {
            for (held, cell) in held.iter_mut().zip(&row.cells).filter(|(it, _)| index > 0 && !it.1)
            {
                let has_digit = cell.contains(|c: char| c.is_ascii_digit());
                let is_other =
                    (has_digit && cell.contains(['.', ',', 'e', 'E'])) || !is_value(cell);
                *held = (held.0 || is_other, has_digit && !is_other);
            }
            Ok(())
        })?;
        // pandas leaves the cell above its index empty.
        is_set_apart |= held.contains(&(true, false)) || (own.start == 1 && held[0].1);
    }
    let problem = "could be a row, or a header whose names are numbers; set the option `header`";
    if is_set_apart { Err(about_first(rows, problem)) } else { Ok(()) }
}

/// Refuses rows in all of which a delimiter could be part of a number.
pub(super) fn refuse_split_numbers(rows: &mut Rows<'_>, has_title: bool) -> Result<(), Fault> {
    let (first, pattern) = (rows.first.text, rows.pattern);
    // `100 200` is two columns, unless a lone name, a decimal comma or wider gaps say otherwise.
    let mut all_may = (has_title || first.contains(',') || first.trim().contains("  "))
        && may_split_numbers(first, pattern);
    if all_may {
        rows.walk(|_, row| {
            all_may = all_may && may_split_numbers(row.text, pattern);
            Ok(())
        })?;
    }
    let name = if pattern.delimiter == Delimiter::Comma { "comma" } else { "whitespace" };
    let problem = format!(
        "and every later row could be cut into columns, or have a decimal comma or thousands; set \
         the option `delimiter` to {name} for columns, or to tab for one number"
    );
    if all_may { Err(about_first(rows, &problem)) } else { Ok(()) }
}

/// Whether the row is like `1,5` or `1 234`.
pub(super) fn may_split_numbers(row: &str, pattern: &RowPattern<'_>) -> bool {
    let cells = || row.split("  ").map(str::trim).filter(|cell| !cell.is_empty());
    match pattern.delimiter {
        _ if pattern.options.delimiter.is_some() || row.contains('"') => false,
        Delimiter::Comma => row.contains(',') && is_number(row),
        Delimiter::Whitespace => cells().any(|cell| cell.contains(' ')) && cells().all(is_number),
        _ => false,
    }
}

fn count_from(start: u64, cells: &[&str]) -> bool {
    cells.iter().zip(start..).all(|(cell, count)| *cell == count.to_string())
}

fn about_first(rows: &Rows<'_>, problem: &str) -> Fault {
    rows.first.fault(0, format!("{} {problem}", excerpt(rows.first.text)))
}
