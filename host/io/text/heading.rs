//! Tells apart the lines above the first row: a title, a header, or a damaged row,
//! which must not pass for either.

use std::ops::Range;

use super::fields::{is_left_open, is_quoted, split, split_unpadded, unquoted};
use super::lines::Line;
use super::number::{
    complaint, excerpt, is_garbled, is_missing, is_number, is_value, resembles_number,
};
use super::pattern::RowPattern;
use super::preamble::{MAX_HEADING_LINES, Preamble};
use super::rows::Grid;
use super::skipped::words_without_comment;
use super::{Delimiter, Fault, TableOptions, names};

pub(super) const SKIP_HINT: &str =
    "list lines that are not part of the table in the option `skip_lines`";

pub(super) struct Heading {
    pub(super) title: Vec<String>,
    pub(super) names: Vec<String>,
    /// Those of a row that are columns: all from the first to the last with a name or a value.
    pub(super) cells: Range<usize>,
    /// If so, there is no doubt how the rows are cut.
    pub(super) has_name_for_each_cell: bool,
}

impl Heading {
    /// The rows `are_numbered` if their first column counts them from 1.
    pub(super) fn of(
        preamble: Preamble<'_>,
        first: &Line<'_>,
        grid: &Grid,
        pattern: Option<&RowPattern<'_>>,
        are_numbered: bool,
        options: &TableOptions,
    ) -> Result<Self, Fault> {
        let are_named = are_numbered || pattern.is_some_and(RowPattern::starts_with_labels);
        let header = match preamble.words.last() {
            Some(last) => match Self::from_header(last, grid)? {
                None if has_names_of_rows(last, first, grid, are_named) => {
                    Self::beside_names_of_rows(last, grid)?
                }
                found => found,
            },
            None => None,
        };
        if let (Some(true), Some(line)) =
            (options.header, preamble.words.first().or(preamble.counted_header()))
        {
            let header = header.map_or_else(|| Self::from_header(line, grid), |it| Ok(Some(it)))?;
            return header.ok_or_else(|| line.mismatch(grid));
        }
        let is_named = header.is_some();
        let heading = match header {
            None if options.header.is_none() => Self::from_comment(&preamble, first, grid)?,
            header => header,
        };
        let title = title_among(preamble.words, is_named, first, grid, pattern)?;
        let cells = grid.margin..grid.end();
        let unnamed =
            || Self { title: Vec::new(), names: Vec::new(), cells, has_name_for_each_cell: false };
        Ok(Self { title, ..heading.unwrap_or_else(unnamed) })
    }

    /// The heading that `line` makes, if it has a name for each column.
    pub(super) fn from_header(line: &Line<'_>, grid: &Grid) -> Result<Option<Self>, Fault> {
        let Some(fields) = line.fields_for(grid, grid.end()..grid.width + 1) else {
            return Ok(None);
        };
        let margin = fields[..grid.margin].iter().take_while(|it| unquoted(it).is_empty()).count();
        let names = line.names(&fields)?.split_off(margin);
        Ok(Some(Self {
            title: Vec::new(),
            names,
            cells: margin..fields.len(),
            has_name_for_each_cell: true,
        }))
    }

    /// R leaves out the name above the names of its rows.
    fn beside_names_of_rows(line: &Line<'_>, grid: &Grid) -> Result<Option<Self>, Fault> {
        let Some(fields) = line.fields_for(grid, grid.end() - 1..grid.end()) else {
            return Ok(None);
        };
        let names = std::iter::once(String::new()).chain(line.names(&fields)?).collect();
        Ok(Some(Self {
            title: Vec::new(),
            names,
            cells: 0..grid.end(),
            has_name_for_each_cell: false,
        }))
    }

    /// A comment right above the first row is its header if it is cut into cells just as that is.
    fn from_comment(
        preamble: &Preamble<'_>,
        first: &Line<'_>,
        grid: &Grid,
    ) -> Result<Option<Self>, Fault> {
        let is_header = |comment: &&Line<'_>| {
            let fields = comment.fields(grid.delimiter);
            let is_prose = comment.text.contains(", ") && !first.text.contains(", ");
            let is_cut = grid.delimiter != Delimiter::Whitespace && !is_prose;
            (is_cut || (preamble.counted_header().is_some() && grid.columns == 1))
                && comment.number + 1 == first.number
                && !comment.text.contains(char::REPLACEMENT_CHARACTER)
                && (grid.columns == 1 || fields.len() >= grid.end())
                && !fields.iter().any(|field| is_number(field))
        };
        let comment = preamble.last_comment.as_ref().filter(is_header);
        Ok(comment.and_then(|comment| Self::from_header(comment, grid).ok()).flatten())
    }
}

fn has_names_of_rows(header: &Line<'_>, first: &Line<'_>, grid: &Grid, are_named: bool) -> bool {
    let Grid { delimiter, columns, .. } = *grid;
    let mut cells = split(first.text, delimiter);
    // R quotes the name of a row and its labels, but not its numbers.
    let is_quoted_by_r = cells.next().is_some_and(is_quoted)
        && cells.find(|cell| !is_quoted(cell) || is_number(cell)).is_some_and(|it| !is_quoted(it));
    // Between commas, a cell too many may as well be a number's thousands. Bare words between spaces
    // are more often a title.
    let is_cut = header.is_delimited(delimiter) || is_quoted(header.text.trim());
    columns > 1 && (is_quoted_by_r || (delimiter != Delimiter::Comma && is_cut && are_named))
}

/// The `lines` but for the last, if that `is_named` as the header. None may be a damaged row.
fn title_among(
    mut lines: Vec<Line<'_>>,
    is_named: bool,
    first: &Line<'_>,
    grid: &Grid,
    pattern: Option<&RowPattern<'_>>,
) -> Result<Vec<String>, Fault> {
    let Some((last, above)) = lines.split_last() else {
        return Ok(Vec::new());
    };
    for line in above {
        let fields = line.fields(grid.delimiter);
        // Above a header, `Run 12` and `Exported,2024` are details of the title.
        let is_detail = is_named && fields.first().is_none_or(|f| is_word(f));
        if !is_detail {
            line.refuse_if_row(grid, pattern)?;
        }
    }
    let is_all_quoted = |line: &Line<'_>| split(line.text, grid.delimiter).all(is_quoted);
    if !(is_named && is_all_quoted(last) && !is_all_quoted(first)) {
        last.refuse_if_row(grid, pattern)?;
    }
    // Among labels, any of the lines in between could be rows with words in place of numbers.
    let mut uppers =
        above.iter().rev().zip(1..).take(if pattern.is_some() { above.len() } else { 1 });
    let rival = uppers.find(|&(upper, distance)| {
        upper.number + distance == last.number
            && could_both_be_headers(upper, last, grid, pattern.is_some())
    });
    match rival {
        Some((upper, _)) if is_named => {
            let problem = format!(
                "this line and line {} could both be the header; {SKIP_HINT}; or if this \
                 is a row, set the option `header`",
                upper.number
            );
            return Err(Fault::at(last.number, 1, problem));
        }
        _ if is_named => drop(lines.pop()),
        _ if last.is_delimited(grid.delimiter) => return Err(last.mismatch(grid)),
        // Among labels, a wrong cut would go unnoticed but for a header that does not fit.
        _ if pattern.is_some() && last.number + 1 == first.number => {
            return Err(last.mismatch(grid));
        }
        _ => {}
    }
    Ok(lines.into_iter().map(|line| line.text.into()).collect())
}

/// Why none of `lines` is a row of numbers.
pub(super) fn explain_no_rows<'a>(lines: &[Line<'a>], delimiter: Option<Delimiter>) -> Fault {
    let fields = |line: &Line<'a>| line.fields(delimiter.unwrap_or(Delimiter::guess(line.text)));
    let has_digit = |line: &Line<'_>| line.text.contains(char::is_numeric);
    let Some(last) = lines.last().filter(|last| lines.len() > 1 || has_digit(last)) else {
        return Fault::File("the file has no rows".into());
    };
    if lines.len() == 1 && fields(last).iter().all(|field| is_value(field)) {
        let problem =
            "this quoted line could be a row, or a header with no rows; set the option `header`";
        return Fault::at(last.number, 1, problem);
    }
    // The rows are at the end of the file, and as wide as each other.
    let width = fields(last).len();
    let nearest = lines.iter().find(|line| {
        let fields = fields(line);
        fields.len() == width && fields.iter().any(|field| !is_word(field))
    });
    let line = nearest.unwrap_or(last);
    let mut hint = "found no row that is all numbers".to_owned();
    if lines.len() == MAX_HEADING_LINES {
        hint += &format!(" within the limit of {MAX_HEADING_LINES} lines above a table");
    }
    line.first_bad_field(&fields(line), None, &hint)
}

fn is_word(field: &str) -> bool {
    !is_number(field) && !is_missing(field) && !resembles_number(field)
}

/// Whether `lower` could be a row of units, or of words in place of numbers, under `upper`.
fn could_both_be_headers(
    upper: &Line<'_>,
    lower: &Line<'_>,
    grid: &Grid,
    has_labels: bool,
) -> bool {
    let fields = upper.fields(grid.delimiter);
    if fields.len() != grid.end() {
        return false;
    }
    if grid.delimiter != Delimiter::Whitespace || grid.columns == 1 || has_labels {
        // A column of labels is often the index, which has no name.
        let mut names =
            fields[grid.margin..].iter().skip(usize::from(has_labels && grid.columns > 1));
        return names.all(|f| !f.is_empty() && !is_number(f));
    }
    // Many a title happens to have one word a column, so here units must look like units.
    let is_unit = |field: &&str| field.starts_with(['(', '[']) || is_missing(field);
    lower.fields(grid.delimiter).iter().any(is_unit)
}

impl<'a> Line<'a> {
    fn fields(&self, delimiter: Delimiter) -> Vec<&'a str> {
        split_unpadded(words_without_comment(self.text), delimiter)
    }

    /// Whether the line is cut into cells, as no title is.
    fn is_delimited(&self, delimiter: Delimiter) -> bool {
        let delimiter = match delimiter {
            Delimiter::Whitespace => Delimiter::Tab,
            other => other,
        };
        self.fields(delimiter).iter().filter(|f| !f.is_empty()).count() > 1
    }

    /// Its fields, if their count is among `counts`. An empty name in quotes may make it up.
    fn fields_for(&self, grid: &Grid, counts: Range<usize>) -> Option<Vec<&str>> {
        // Typed files mix tabs and spaces, and the name of a lone column may have spaces in it.
        let delimiters = match grid.delimiter {
            Delimiter::Whitespace | Delimiter::Tab => &[Delimiter::Tab, Delimiter::Whitespace][..],
            _ => &[grid.delimiter],
        };
        let fields = |&delimiter: &Delimiter| {
            let mut fields = self.fields(delimiter);
            let padding = split(self.text, delimiter).take(counts.start).skip(fields.len());
            fields.extend(padding.take_while(|&field| field == "\"\""));
            fields
        };
        delimiters.iter().map(fields).find(|fields| counts.contains(&fields.len()))
    }

    fn names(&self, fields: &[&str]) -> Result<Vec<String>, Fault> {
        for (field, column) in fields.iter().zip(1..) {
            if is_garbled(field) || is_left_open(field) {
                return Err(Fault::at(self.number, column, complaint(field)));
            }
        }
        Ok(fields.iter().map(|field| names::from_field(field)).collect())
    }

    fn refuse_if_row(&self, grid: &Grid, pattern: Option<&RowPattern<'_>>) -> Result<(), Fault> {
        let fields = self.fields(grid.delimiter);
        let numbers = fields.iter().filter(|field| is_number(field)).count();
        let is_row = match grid.delimiter {
            // A title such as `Survey of 12 sites` is mostly words.
            Delimiter::Whitespace if fields.len() != grid.end() => {
                2 * numbers >= fields.len() || numbers >= (grid.columns - 1).max(2)
            }
            _ => numbers > 0,
        };
        // A row with the wrong delimiter is one field, which only resembles a number.
        let words = || split(self.text, Delimiter::Whitespace).any(is_word);
        let no_words = !fields.iter().any(|f| is_word(f)) && (fields.len() > 1 || !words());
        if is_row || no_words || pattern.is_some_and(|it| it.has_value(&fields)) {
            let hint = format!("if this line is the header, set the option `header`; {SKIP_HINT}");
            return Err(self.first_bad_field(&fields, pattern, &hint));
        }
        Ok(())
    }

    fn first_bad_field(
        &self,
        fields: &[&str],
        pattern: Option<&RowPattern<'_>>,
        hint: &str,
    ) -> Fault {
        let index = match pattern {
            Some(pattern) => pattern.first_misfit(fields),
            None => fields.iter().position(|f| !is_value(f)),
        };
        let complaint = match index {
            Some(index) => complaint(fields[index]),
            None => format!("{} is unlike the rows below it", excerpt(self.text)),
        };
        let index = index.unwrap_or(0);
        Fault::at(self.number, index + 1, format!("{complaint} ({hint})"))
    }

    pub(super) fn mismatch(&self, grid: &Grid) -> Fault {
        let names = self.fields(grid.delimiter).len();
        let problem = format!(
            "the header on line {} has {names} names, but the rows have {} columns; name each, or \
             {SKIP_HINT}",
            self.number, grid.columns
        );
        let column = if grid.margin > 0 { 0 } else { names.min(grid.end()) };
        Fault::at(grid.first_line, column + 1, problem)
    }
}
