//! One pass over a text file: the lines above the table, then its rows.

use std::io::BufRead;

use super::doubts::Doubts;
use super::fields::{Gaps, is_blank, is_doubtful_comment, split_unpadded, without_comment};
use super::heading::{Heading, explain_no_rows};
use super::lines::{Line, Lines};
use super::preamble::Preamble;
use super::rows::{Grid, Rows, delimiter_of_row};
use super::{Delimiter, Fault, TableOptions};

pub(super) struct Parsed {
    pub(super) heading: Heading,
    pub(super) shape: [usize; 2],
    pub(super) values: Vec<f64>,
}

pub(super) fn parse(source: impl BufRead, options: &TableOptions) -> Result<Parsed, Fault> {
    let mut options = options.clone();
    options.skip_lines.sort_unstable();
    let mut lines = Lines::new(source, std::mem::take(&mut options.skip_lines));
    let (preamble, first) = Preamble::read(&mut lines, &mut options)?;
    let Some(first) = first else {
        return without_rows(&preamble.words, &options);
    };

    let delimiter = delimiter_of_row(&first.text, &options).or(options.delimiter);
    let delimiter = delimiter.unwrap_or(Delimiter::guess(&first.text));
    let mut rows = Rows::new(Grid::of(&first.text, first.number, delimiter), &options);
    let mut doubts = Doubts::new(&first, &rows.grid, !preamble.words.is_empty(), &options);
    let mut comments = preamble.doubtful_comments.iter();
    comments.try_for_each(|comment| rows.grid.refuse_if_row(&comment.text, comment.number))?;
    rows.push(&first.text, first.number)?;

    let mut gaps = Gaps::default();
    while let Some((number, text)) = lines.next()? {
        if gaps.count(&text) {
            continue;
        }
        if !is_blank(&text) {
            let row = without_comment(&text);
            rows.push_missing(std::mem::take(&mut gaps).rows(delimiter))?;
            rows.push(row, number).map_err(|fault| doubts.explain(fault))?;
            doubts.see(row);
        } else if is_doubtful_comment(&text) {
            rows.grid.refuse_if_row(&text, number)?;
        }
    }

    let missing_rows = preamble.gaps.rows(delimiter);
    let heading = Heading::of(preamble, &first, &rows, &options)?;
    if !heading.has_name_for_each_cell {
        doubts.refuse()?;
    }
    let missing_rows = if heading.names.is_empty() { 0 } else { missing_rows };
    let (shape, values) = rows.finish(heading.cells.clone(), missing_rows)?;
    Ok(Parsed { heading, shape, values })
}

/// A header alone is an empty table only if the caller expects one: more often it is a failed
/// export, or not a table at all.
fn without_rows(above: &[Line], options: &TableOptions) -> Result<Parsed, Fault> {
    let ([header], Some(true)) = (above, options.header) else {
        return Err(explain_no_rows(above, options.delimiter));
    };
    let splits = |&delimiter: &Delimiter| split_unpadded(&header.text, delimiter).len() > 1;
    let delimiter = options.delimiter.or(Delimiter::candidates(&header.text).find(splits));
    let grid = Grid::of(&header.text, header.number, delimiter.unwrap_or(Delimiter::Whitespace));
    let heading = Heading::from_header(header, &grid)?.ok_or_else(|| header.mismatch(&grid))?;
    Ok(Parsed { shape: [0, heading.names.len()], heading, values: Vec::new() })
}
