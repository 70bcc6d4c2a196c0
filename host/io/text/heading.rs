//! Tells apart the lines above the first row: a title, a header, or a damaged row,
//! which must not pass for either.

use std::ops::{Range, RangeInclusive};

use super::comments::words_without_comment;
use super::doubts::{refuse_numbered_header, refuse_split_numbers};
use super::fields::{is_filled, is_left_open, is_quoted, split, split_unpadded};
use super::number::{complaint, excerpt, is_garbled, is_missing, is_number, resembles_number};
use super::pattern::Class;
use super::preamble::{Preamble, names_a_count};
use super::records::{Record, SKIP_HINT};
use super::rows::Rows;
use super::{Delimiter, Fault, names};

pub(super) struct Heading {
    pub(super) title: Vec<String>,
    pub(super) names: Vec<String>,
    /// Those of a row that are columns: all from the first to the last with a name or a value.
    pub(super) cells: Range<usize>,
}

impl Heading {
    /// The `rows` have been walked. They `are_numbered` if their first column counts them from 1.
    pub(super) fn of(
        preamble: Preamble<'_>,
        rows: &mut Rows<'_>,
        are_numbered: bool,
    ) -> Result<Self, Fault> {
        let Preamble { mut words, last_comment, .. } = preamble;
        let (used, is_told) = (rows.used.clone(), rows.pattern.options.header.is_some());
        let for_each_cell = |line| name_fields(line, rows, used.end..=rows.first.cells.len());
        let full = words.last().and_then(for_each_cell);
        let from_r = words
            .last()
            .filter(|line| full.is_none() && has_names_of_rows(line, rows, are_numbered));
        let from_r = from_r.and_then(|line| name_fields(line, rows, used.end - 1..=used.end - 1));
        let is_named = full.is_some() || from_r.is_some();
        match words.last() {
            Some(line) if is_told && !is_named => return Err(mismatch(line, rows)),
            Some(_) if !is_told => check_title(&words, is_named, rows)?,
            _ => {}
        }
        let comment = last_comment.filter(|it| !is_told && !is_named && is_like_header(it, rows));
        let full = full.or_else(|| comment.as_ref().and_then(for_each_cell));
        let has_words_above = !words.is_empty();
        let line = if is_named { words.pop() } else { comment };

        // With a name for each cell, there is no doubt how the rows are cut.
        if full.is_none() {
            if !is_told {
                refuse_numbered_header(rows)?;
            }
            refuse_split_numbers(rows, has_words_above)?;
        }
        let (fields, cells) = match (full, from_r) {
            (Some(fields), _) => {
                let margin = fields[..used.start].iter().take_while(|it| !is_filled(it)).count();
                let cells = margin..fields.len();
                (fields, cells)
            }
            (None, Some(fields)) => ([vec![""], fields].concat(), 0..used.end),
            (None, None) => (Vec::new(), used),
        };
        rows.require_cells(cells.end)?;
        let names = line.map_or(Ok(Vec::new()), |line| names_of(&line, &fields))?;
        let names = names.into_iter().skip(cells.start).collect();
        Ok(Self { title: words.iter().map(|line| line.text.into()).collect(), names, cells })
    }
}

pub(super) fn names_of(line: &Record<'_>, fields: &[&str]) -> Result<Vec<String>, Fault> {
    match fields.iter().position(|field| is_garbled(field) || is_left_open(field)) {
        Some(column) => Err(line.fault(column, complaint(fields[column]))),
        None => Ok(fields.iter().map(|field| names::from_field(field)).collect()),
    }
}

pub(super) fn fields_of<'a>(line: &Record<'a>, delimiter: Delimiter) -> Vec<&'a str> {
    split_unpadded(words_without_comment(line.text), delimiter)
}

/// The fields of `line`, if their count is among `counts`. An empty name in quotes may make it up.
fn name_fields<'a>(
    line: &Record<'a>,
    rows: &Rows<'_>,
    counts: RangeInclusive<usize>,
) -> Option<Vec<&'a str>> {
    // Typed files mix tabs and spaces, and the name of a lone column may have spaces in it.
    let delimiters = match rows.pattern.delimiter {
        Delimiter::Whitespace | Delimiter::Tab => [Delimiter::Tab, Delimiter::Whitespace],
        other => [other; 2],
    };
    let fields = |delimiter| {
        let mut fields = fields_of(line, delimiter);
        let padding = split(line.text, delimiter).into_iter().take(*counts.start());
        fields.extend(padding.skip(fields.len()).take_while(|&field| field == "\"\""));
        fields
    };
    delimiters.into_iter().map(fields).find(|fields| counts.contains(&fields.len()))
}

/// R leaves out the name above the names of its rows.
fn has_names_of_rows(header: &Record<'_>, rows: &Rows<'_>, are_numbered: bool) -> bool {
    let mut cells = rows.first.cells.iter();
    // R quotes its header, the name of a row and its labels, but not its numbers.
    let is_quoted_by_r = header.text.starts_with('"')
        && cells.next().is_some_and(|it| is_quoted(it))
        && cells.find(|cell| !is_quoted(cell) || is_number(cell)).is_some_and(|it| !is_quoted(it));
    // Between commas, a cell too many may as well be a number's thousands. Bare words between spaces
    // are more often a title.
    let is_cut = rows.pattern.delimiter != Delimiter::Comma
        && (is_delimited(header, rows) || is_quoted(header.text.trim()));
    let are_named = are_numbered || rows.pattern.classes.first() == Some(&Class::Text);
    rows.used.len() > 1 && (is_quoted_by_r || (is_cut && are_named))
}

/// A comment right above the first row is its header if it is cut into cells just as that is.
fn is_like_header(comment: &Record<'_>, rows: &Rows<'_>) -> bool {
    let (fields, is_lone) = (fields_of(comment, rows.pattern.delimiter), rows.used.len() == 1);
    let is_prose = comment.text.contains(", ") && !rows.first.text.contains(", ");
    let is_cut = rows.pattern.delimiter != Delimiter::Whitespace && !is_prose;
    (is_cut || (is_lone && names_a_count(comment)))
        && comment.number + 1 == rows.first.number
        && (is_lone || fields.len() >= rows.used.end)
        && !fields.iter().any(|it| is_number(it) || is_garbled(it) || is_left_open(it))
}

/// Refuses `lines` of which one could be a row, or a header other than the last, if that `is_named` as one.
fn check_title(lines: &[Record<'_>], is_named: bool, rows: &Rows<'_>) -> Result<(), Fault> {
    let Some((last, above)) = lines.split_last() else { return Ok(()) };
    let has_words = rows.pattern.has_words;
    // Above a header, `Run 12` and `Exported,2024` are details of the title.
    let is_detail =
        |line: &&Record<'_>| is_named && line.cells.first().is_none_or(|it| is_word(it));
    above.iter().filter(|it| !is_detail(it)).try_for_each(|line| refuse_if_row(line, rows))?;
    let is_all_quoted = |line: &Record<'_>| line.cells.iter().all(|cell| is_quoted(cell));
    if !(is_named && is_all_quoted(last) && !is_all_quoted(&rows.first)) {
        refuse_if_row(last, rows)?;
    }
    if !is_named {
        // Among labels, a wrong cut would go unnoticed but for a header that does not fit.
        let is_header =
            is_delimited(last, rows) || (has_words && last.number + 1 == rows.first.number);
        return if is_header { Err(mismatch(last, rows)) } else { Ok(()) };
    }
    // Among labels, any of the lines in between could be rows with words in place of numbers.
    let mut uppers = above.iter().rev().zip(1..).take(if has_words { above.len() } else { 1 });
    let Some((upper, _)) = uppers.find(|&(upper, distance)| {
        upper.number + distance == last.number && could_both_be_headers(upper, last, rows)
    }) else {
        return Ok(());
    };
    let problem = format!("this line and line {} could both be the header", upper.number);
    Err(last
        .fault(0, format!("{problem}; {SKIP_HINT}; or if this is a row, set the option `header`")))
}

/// Whether `lower` could be a row of units, or of words in place of numbers, under `upper`.
fn could_both_be_headers(upper: &Record<'_>, lower: &Record<'_>, rows: &Rows<'_>) -> bool {
    let (fields, columns) = (fields_of(upper, rows.pattern.delimiter), rows.used.len());
    if fields.len() != rows.used.end {
        return false;
    }
    if rows.pattern.delimiter != Delimiter::Whitespace || columns == 1 || rows.pattern.has_words {
        // The first column is often an index, which has no name.
        let names = &fields[rows.used.start + usize::from(columns > 1)..];
        return names.iter().all(|name| !name.is_empty() && !is_number(name));
    }
    // Many a title happens to have one word a column, so here units must look like units.
    lower.cells.iter().any(|cell| cell.starts_with(['(', '[']) || is_missing(cell))
}

fn refuse_if_row(line: &Record<'_>, rows: &Rows<'_>) -> Result<(), Fault> {
    let (fields, pattern) = (fields_of(line, rows.pattern.delimiter), rows.pattern);
    let numbers = fields.iter().filter(|field| is_number(field)).count();
    let is_row = match pattern.delimiter {
        // A title such as `Survey of 12 sites` is mostly words.
        Delimiter::Whitespace if fields.len() != rows.used.end => {
            2 * numbers >= fields.len() || numbers >= (rows.used.len() - 1).max(2)
        }
        _ => numbers > 0,
    };
    // A row with the wrong delimiter is one field, which only resembles a number.
    let has_word = fields.iter().any(|field| is_word(field))
        || (fields.len() <= 1 && split(line.text, Delimiter::Whitespace).into_iter().any(is_word));
    if !is_row && has_word && !(pattern.has_words && pattern.has_value(&fields)) {
        return Ok(());
    }
    let (column, problem) = match pattern.first_misfit(&fields) {
        Some(column) => (column, complaint(fields[column])),
        None => (0, format!("{} is unlike the rows below it", excerpt(line.text))),
    };
    let hint = "if this line is the header, set the option `header`";
    Err(line.fault(column, format!("{problem} ({hint}; {SKIP_HINT})")))
}

fn is_word(field: &str) -> bool {
    !is_number(field) && !is_missing(field) && !resembles_number(field)
}

/// Whether the line is cut into cells, as no title is.
fn is_delimited(line: &Record<'_>, rows: &Rows<'_>) -> bool {
    let delimiter = Some(rows.pattern.delimiter).filter(|&it| it != Delimiter::Whitespace);
    fields_of(line, delimiter.unwrap_or(Delimiter::Tab)).iter().filter(|it| !it.is_empty()).count()
        > 1
}

fn mismatch(header: &Record<'_>, rows: &Rows<'_>) -> Fault {
    let (line, names) = (header.number, fields_of(header, rows.pattern.delimiter).len());
    let problem = format!(
        "the header on line {line} has {names} names, but the rows have {} columns; name each, or {SKIP_HINT}",
        rows.used.len()
    );
    rows.first.fault(if rows.used.start > 0 { 0 } else { names.min(rows.used.end) }, problem)
}
