//! From text to a table: its delimiter, the lines above it, and then its rows.

use super::columns::{read_numbers, typed_table};
use super::comments::words_without_comment;
use super::fields::{has_stray_quote, split};
use super::heading::{Heading, fields_of, names_of};
use super::lines::Lines;
use super::numeric_column::NumericColumn;
use super::pattern::RowPattern;
use super::preamble::Preamble;
use super::records::{MAX_HEADING_LINES, Record, Records, SKIP_HINT};
use super::rows::Rows;
use super::sample::Sample;
use super::time::check_date_format;
use super::{Delimiter, Fault, HostTable, TableOptions};

pub(crate) fn parse(text: &str, options: &TableOptions) -> Result<HostTable, Fault> {
    options.date_format.as_deref().map_or(Ok(()), check_date_format)?;
    let options = &with_stated_delimiter(text, options);
    let lines = Lines::new(text, &options.skip_lines);
    let pattern = &RowPattern::of(&Sample::of(lines, options)?, options)?;
    let mut records = Records { lines, delimiter: pattern.delimiter };
    let (preamble, first) = Preamble::read(&mut records, pattern)?;
    let Some(first) = first else {
        return without_rows(&preamble.words, options);
    };
    let named = preamble.words.last().map_or(0, |line| fields_of(line, pattern.delimiter).len());
    let rows = &mut Rows::new(first, records, named, pattern);
    let (numeric, count) = read_numbers(rows)?;
    let Preamble { gaps, shortest_gap, .. } = preamble;
    let heading = Heading::of(preamble, rows, numeric[0].counts_rows())?;
    // Only below a header are bare delimiters rows.
    let start =
        if heading.names.is_empty() { 0 } else { rows.count_in(shortest_gap).map(|()| gaps)? };
    typed_table(numeric, heading, rows, start..start + count)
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
fn without_rows(words: &[Record<'_>], options: &TableOptions) -> Result<HostTable, Fault> {
    let Some(last) = words.last() else {
        return Err(Fault::File("the file has no rows".into()));
    };
    if words.len() > MAX_HEADING_LINES {
        let limit = format!("the limit of {MAX_HEADING_LINES} lines above a table");
        return Err(last.fault(0, format!("found no row within {limit}; {SKIP_HINT}")));
    }
    let fields = |delimiter| split(words_without_comment(last.text), delimiter);
    let splits =
        |&it: &Delimiter| fields(it).len() > 1 && !fields(it).into_iter().any(has_stray_quote);
    let delimiter = options.delimiter.or(Delimiter::candidates(last.text).find(splits));
    let mut fields = fields(delimiter.unwrap_or(Delimiter::Whitespace));
    fields.retain(|field| !field.is_empty());
    let names = names_of(last, &fields)?;
    if options.header != Some(true) || names.is_empty() {
        let problem = "this line could be a row, or a header with no rows; set the option `header`";
        return Err(last.fault(0, problem));
    }
    let empty = |_| NumericColumn::default().finish(None, 0..0);
    let columns = (0..names.len()).map(empty).collect::<Result<_, _>>()?;
    Ok(HostTable { title: Vec::new(), names, columns, rounding: None })
}
