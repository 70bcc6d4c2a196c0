//! Any bytes, with any options, give a whole table or a one-line error. Neither depends on where
//! the reader's buffer ends or on how lines end, and a table's names survive being written.
#![no_main]
#![allow(dead_code, unused_imports, unused_macros, reason = "only the parser is called")]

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
#[path = "../host/io/text/options.rs"]
mod options;
#[path = "../host/io/text/parse.rs"]
mod parse;
#[path = "../host/io/text/preamble.rs"]
mod preamble;
#[path = "../host/io/text/rows.rs"]
mod rows;
#[path = "../host/io/text/values.rs"]
mod values;

use std::io::BufReader;

use error::{Error, Result};
use fault::{Fault, reserve};
use options::Delimiter::{Comma, Semicolon, Tab, Whitespace};
use options::{Decimal, Delimiter, TableOptions};
use parse::{Parsed, parse};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [first, second, text @ ..] = input else { return };
    let options = options_from(usize::from(*first), usize::from(*second));
    let outcome = parse(text, &options);
    assert_eq!(summary(&outcome), summary(&parse(BufReader::with_capacity(3, text), &options)));
    if !text.contains(&b'\r') {
        let crlf = text.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..]);
        assert_eq!(summary(&outcome), summary(&parse(&crlf[..], &options)));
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
        round_integers: first >= 128,
    }
}

fn summary(outcome: &Result<Parsed, Fault>) -> String {
    let parts = outcome.as_ref().map(|t| (&t.heading.title, &t.heading.names, t.shape, &t.values));
    format!("{parts:?}")
}

fn check_table(table: &Parsed) {
    let ([rows, columns], names) = (table.shape, &table.heading.names);
    assert_eq!(table.values.len(), rows * columns);
    assert!(columns > 0, "a table with no columns");
    if !names.is_empty() {
        let fields = names::to_fields(&Vec::from_iter(names.iter().map(String::as_str)));
        let written = format!("{}\n{}\n", fields.join(","), vec!["1.0"; columns].join(","));
        let again = parse(written.as_bytes(), &TableOptions::default()).expect(&written);
        assert_eq!(&again.heading.names, names);
    }
}

fn check_fault(fault: &Fault, text: &[u8]) {
    let message = fault.to_string();
    assert!(message.lines().count() == 1 && message.len() < 1000, "{message}");
    if let Fault::Cell { line, column, .. } = *fault {
        let lines = text.split(|byte| b"\r\n".contains(byte)).count();
        assert!((1..=lines).contains(&line) && column >= 1, "{fault:?}");
    }
}
