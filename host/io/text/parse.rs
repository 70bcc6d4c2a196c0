//! From text to a table: the lines above it, then its rows.

use super::columns::Collector;
use super::doubts::Doubts;
use super::fields::split_unpadded;
use super::heading::{Heading, explain_no_rows};
use super::lines::{Line, Lines};
use super::numeric_column::NumericColumn;
use super::pattern::RowPattern;
use super::preamble::{MAX_HEADING_LINES, Preamble};
use super::rows::{Grid, Rows, delimiter_of_row};
use super::skipped::without_comment;
use super::time::check_date_format;
use super::{Delimiter, Fault, HostTable, TableOptions};

pub(crate) fn parse(text: &str, options: &TableOptions) -> Result<HostTable, Fault> {
    options.date_format.as_deref().map_or(Ok(()), check_date_format)?;
    let options = &with_stated_delimiter(text, options);
    let lines = Lines::new(text, &options.skip_lines);
    // Quoted cells may span lines, and must be stepped over before the delimiter is certain.
    let start = lines.look_ahead(MAX_HEADING_LINES)?;
    let likely = start.iter().find_map(|line| Delimiter::candidates(line.text).next());
    let lines = lines.with_cells(options.delimiter.or(likely).unwrap_or(Delimiter::Comma));
    let pattern = RowPattern::find(&lines, options)?;
    let pattern = pattern.as_ref();
    let delimiter = pattern.map(|it| it.delimiter).or(options.delimiter);
    let mut lines = delimiter.map_or(lines.clone(), |delimiter| lines.with_cells(delimiter));
    let (preamble, first) = Preamble::read(&mut lines, pattern, options)?;
    let Some(first) = first else {
        return without_rows(&preamble.words, options);
    };

    let delimiter = delimiter.or_else(|| delimiter_of_row(without_comment(first.text), options));
    let delimiter = delimiter.unwrap_or(Delimiter::guess(first.text));
    let named = preamble.words.last().map_or(0, |it| split_unpadded(it.text, delimiter).len());
    let mut rows = Rows::new(first, &lines, delimiter, named, pattern, options);
    let first = rows.first;
    preamble.doubtful_comments.iter().try_for_each(|&comment| rows.refuse_if_row(comment))?;
    let mut doubts = Doubts::new(first, &rows.grid, pattern, !preamble.words.is_empty(), options);
    let mut collector = Collector::new(&rows.grid, options)?;
    let count = rows.walk(&mut |row| {
        if row.index > 0 {
            doubts.see(row.line.text, row.cells);
        }
        collector.push(&row)
    });
    let count = count.map_err(|fault| doubts.explain(fault))?;

    let missing_rows = preamble.gaps.rows(delimiter);
    let are_numbered = collector.are_rows_numbered();
    let heading = Heading::of(preamble, &first, &rows.grid, pattern, are_numbered, options)?;
    if !heading.has_name_for_each_cell {
        doubts.refuse()?;
    }
    rows.require_cells(heading.cells.end)?;
    let first_row = if heading.names.is_empty() { 0 } else { missing_rows };
    collector.finish(heading, &mut rows, first_row..first_row + count)
}

/// Excel's first line `sep=;` sets the delimiter. The lines to skip are put in order.
fn with_stated_delimiter(text: &str, options: &TableOptions) -> TableOptions {
    let mut options = options.clone();
    if let Some(rest) = text.strip_prefix("sep=").filter(|_| !options.skip_lines.contains(&1)) {
        let stated = rest.split(['\n', '\r']).next().unwrap_or_default();
        options.delimiter = options.delimiter.or(Delimiter::candidates(stated).next());
        options.skip_lines.push(1);
    }
    options.skip_lines.sort_unstable();
    options
}

/// A header alone is an empty table only if the caller expects one: more often it is a failed
/// export, or not a table at all.
fn without_rows(above: &[Line<'_>], options: &TableOptions) -> Result<HostTable, Fault> {
    let ([header], Some(true)) = (above, options.header) else {
        return Err(explain_no_rows(above, options.delimiter));
    };
    let splits = |&delimiter: &Delimiter| split_unpadded(header.text, delimiter).len() > 1;
    let delimiter = options.delimiter.or(Delimiter::candidates(header.text).find(splits));
    let grid = Grid::of(header.text, header.number, delimiter.unwrap_or(Delimiter::Whitespace));
    let names = Heading::from_header(header, &grid)?.ok_or_else(|| header.mismatch(&grid))?.names;
    let empty = |_| NumericColumn::default().finish(None, 0..0);
    let columns = (0..names.len()).map(empty).collect::<Result<_, _>>()?;
    Ok(HostTable { title: Vec::new(), names, columns, rounding: None })
}
