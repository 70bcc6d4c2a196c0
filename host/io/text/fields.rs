//! Cuts a row into its fields. They keep their quotes, which tell a header of numbers from a row.

use std::borrow::Cow;
use std::cell::RefCell;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};

use super::Delimiter::{self, Comma, Semicolon, Tab, Whitespace};

thread_local! {
    /// One for each delimiter, in their order, as making one takes far longer than cutting a line.
    static READERS: RefCell<[Reader; 4]> = RefCell::new([Comma, Semicolon, Tab, Whitespace].map(|it| {
        // Beside a space, a tab ends a field by posing as the end of a record.
        let end = if it == Whitespace { Terminator::Any(b'\t') } else { Terminator::CRLF };
        ReaderBuilder::new().delimiter(it.byte()).terminator(end).build()
    }));
}

/// Replaces `fields` with those of the row that `text` starts with, trimmed, and returns its length.
pub(super) fn cut<'a>(text: &'a str, delimiter: Delimiter, fields: &mut Vec<&'a str>) -> usize {
    fields.clear();
    let mut rest = text;
    loop {
        // A quote counts after a space too.
        while let Some(after) = rest.strip_prefix(' ') {
            rest = after;
        }
        let end = match delimiter {
            _ if rest.starts_with('"') => end_of_quoted(rest, delimiter),
            Whitespace => memchr::memchr2(b' ', b'\t', rest.as_bytes()),
            _ => memchr::memchr3(delimiter.byte(), b'\n', b'\r', rest.as_bytes()),
        };
        let (field, after) = rest.split_at(end.unwrap_or(rest.len()));
        if delimiter != Whitespace || !field.is_empty() {
            fields.push(trimmed(field));
        }
        if matches!(after.as_bytes(), [] | [b'\n' | b'\r', ..]) {
            return text.len() - after.len();
        }
        rest = &after[1..];
    }
}

/// Where the field that `text` starts with ends. A quote that is not closed as one must be ends with its line.
fn end_of_quoted(text: &str, delimiter: Delimiter) -> Option<usize> {
    let end = READERS.with_borrow_mut(|readers| {
        let (reader, mut length) = (&mut readers[delimiter as usize], 0);
        reader.reset();
        while length < text.len() {
            let (result, read, _) = reader.read_field(&text.as_bytes()[length..], &mut [0; 64]);
            length += read;
            if let ReadFieldResult::Field { .. } = result {
                return Some(length - 1);
            }
        }
        None
    });
    let field = &text[..end.unwrap_or(text.len())];
    memchr::memchr2(b'\n', b'\r', field.as_bytes())
        .filter(|_| has_stray_quote(field.trim_end()))
        .or(end)
}

/// The fields of one row, trimmed.
pub(super) fn split(row: &str, delimiter: Delimiter) -> Vec<&str> {
    let mut fields = Vec::new();
    cut(row, delimiter, &mut fields);
    fields
}

/// The same without the empty ones that pad a spreadsheet's rows on the right.
pub(super) fn split_unpadded(row: &str, delimiter: Delimiter) -> Vec<&str> {
    let mut fields = split(row, delimiter);
    while fields.pop_if(|field| !is_filled(field)).is_some() {}
    fields
}

pub(super) fn is_filled(field: &str) -> bool {
    !unquoted(field).is_empty()
}

/// Most fields have nothing to trim, which two bytes show faster than decoding characters does.
fn trimmed(field: &str) -> &str {
    match field.as_bytes() {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => field,
        _ => field.trim(),
    }
}

pub(super) fn is_quoted(field: &str) -> bool {
    unquoted(field).len() < field.len()
}

/// The text between a field's quotes, or all of it where it has none.
pub(super) fn unquoted(field: &str) -> &str {
    match field.as_bytes() {
        [b'"', .., b'"'] => &field[1..field.len() - 1],
        _ => field,
    }
}

/// The text that a field stands for. Each line break in it is an LF.
pub(super) fn text_of(field: &str) -> Cow<'_, str> {
    let text = unquoted(field);
    if is_quoted(field) && text.contains(['"', '\r']) {
        text.replace("\"\"", "\"").replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}

pub(super) fn has_stray_quote(field: &str) -> bool {
    unquoted(field).split("\"\"").any(|part| part.contains('"'))
}

/// Whether the field starts a quote and does not end it, and so has swallowed the rest of its line.
pub(super) fn is_left_open(field: &str) -> bool {
    field.starts_with('"') && !is_quoted(field) && field.matches('"').count() % 2 == 1
}
