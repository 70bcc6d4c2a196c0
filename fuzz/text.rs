//! Any text, with any options, gives a whole table or a one-line error. Neither depends on how
//! lines end, and a table's names survive being written.
#![no_main]
#![allow(dead_code, unused_imports, unused_macros, reason = "only the parser is called")]

#[path = "../host/io/table/cells.rs"]
mod cells;
#[path = "../host/io/text/columns.rs"]
mod columns;
#[path = "../host/io/text/comments.rs"]
mod comments;
#[path = "../host/io/text/doubts.rs"]
mod doubts;
#[path = "../host/error.rs"]
mod error;
#[path = "../host/io/fault.rs"]
mod fault;
#[path = "../host/io/text/fields.rs"]
mod fields;
#[path = "../host/io/text/heading.rs"]
mod heading;
#[path = "../host/io/text/lines.rs"]
mod lines;
#[path = "../host/io/text/names.rs"]
mod names;
#[path = "../host/io/text/number.rs"]
mod number;
#[path = "../host/io/text/numeric_column.rs"]
mod numeric_column;
#[path = "../host/io/text/options.rs"]
mod options;
#[path = "../host/io/text/parse.rs"]
mod parse;
#[path = "../host/io/text/pattern.rs"]
mod pattern;
#[path = "../host/io/text/preamble.rs"]
mod preamble;
#[path = "../host/io/text/records.rs"]
mod records;
#[path = "../host/io/text/rows.rs"]
mod rows;
#[path = "../host/io/text/sample.rs"]
mod sample;
#[path = "../host/io/text/time.rs"]
mod time;
#[path = "../host/io/text/worded_column.rs"]
mod worded_column;

use cells::{
    Cells, ColumnKind, HostTable, NANOSECONDS_PER_DAY, ROUNDING_HINT, Values, name_or_place,
};
use error::{Error, Result};
use fault::{Fault, reserve};
use options::Delimiter::{Comma, Semicolon, Tab, Whitespace};
use options::{Decimal, Delimiter, TableOptions};
use parse::parse;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [first, second, text @ ..] = input else { return };
    let options = options_from(usize::from(*first), usize::from(*second));
    let text = &*String::from_utf8_lossy(text);
    let outcome = parse(text, &options);
    if !text.contains('\r') {
        assert_eq!(summary(&outcome), summary(&parse(&text.replace('\n', "\r\n"), &options)));
    }
    match outcome {
        Ok(table) => check_table(&table),
        Err(fault) => check_fault(&fault, text),
    }
});

fn options_from(first: usize, second: usize) -> TableOptions {
    TableOptions {
        delimiter: [Comma, Semicolon, Tab, Whitespace].get(first % 8).copied(),
        decimal: [Decimal::Point, Decimal::Comma].get(first / 8 % 4).copied(),
        header: [false, true].get(first / 32 % 4).copied(),
        skip_lines: vec![second / 16, second % 16],
        labels: Vec::from_iter((second % 16 == 15).then(|| "0".into())),
        missing: Vec::from_iter((second / 16 == 15).then(|| "-".into())),
        date_format: (first >= 128).then(|| "%d/%m/%y".into()),
        round_integers: false,
    }
}

/// A message or a title may quote a line break as it was written, so only their places count.
fn summary(outcome: &Result<HostTable, Fault>) -> String {
    let parts = outcome.as_ref().map(|table| (table.title.len(), &table.names, &table.columns));
    let parts = parts.map_err(|fault| match *fault {
        Fault::Cell { line, column, .. } => Some((line, column)),
        _ => None,
    });
    format!("{parts:?}")
}

fn check_table(table: &HostTable) {
    let (columns, names) = (table.columns.len(), &table.names);
    assert!(columns > 0, "a table with no columns");
    assert!(names.is_empty() || names.len() == columns);
    for cells in &table.columns {
        let rows = match &cells.values {
            Values::Numbers { nearest, .. } => nearest.len(),
            Values::Booleans(values) => values.len(),
            Values::Times(values) => values.len(),
            Values::Labels { codes, .. } => codes.len(),
            Values::Other => unreachable!("only Arrow has such columns"),
        };
        assert_eq!([rows, cells.validity.len()], [table.columns[0].validity.len(); 2]);
    }
    if !names.is_empty() && !names.iter().any(|name| name.contains('\n')) {
        let fields = names::to_fields(&Vec::from_iter(names.iter().map(String::as_str)));
        let written = format!("{}\n{}\n", fields.join(","), vec!["1.0"; columns].join(","));
        let again = parse(&written, &TableOptions::default()).expect(&written);
        assert_eq!(&again.names, names);
    }
}

fn check_fault(fault: &Fault, text: &str) {
    let message = fault.to_string();
    assert!(message.lines().count() == 1 && message.len() < 1000, "{message}");
    if let Fault::Cell { line, column, .. } = *fault {
        let lines = text.split(['\r', '\n']).count();
        assert!((1..=lines).contains(&line) && column >= 1, "{fault:?}");
    }
}
