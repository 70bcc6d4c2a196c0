//! Cuts a line into its fields. They keep their quotes, which tell a header of numbers from a row.

use std::borrow::Cow;
use std::cell::RefCell;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};

use super::Delimiter::{self, Comma, Semicolon, Tab, Whitespace};

thread_local! {
    /// One for each delimiter, in their order, as making one takes far longer than cutting a line.
    static CUTTERS: [RefCell<Cutter>; 4] =
        [Comma, Semicolon, Tab, Whitespace].map(|delimiter| Cutter::new(delimiter).into());
}

pub(super) struct Cutter {
    reader: Reader,
    delimiter: Delimiter,
    /// The reader copies each field here, but only its length is wanted.
    copy: [u8; 256],
}

impl Cutter {
    pub(super) fn with<T>(delimiter: Delimiter, work: impl FnOnce(&mut Self) -> T) -> T {
        CUTTERS.with(|cutters| work(&mut cutters[delimiter as usize].borrow_mut()))
    }

    fn new(delimiter: Delimiter) -> Self {
        // Within one line, a second byte can end fields by posing as the end of a record.
        let terminator = match delimiter {
            Whitespace => Terminator::Any(b'\t'),
            _ => Terminator::CRLF,
        };
        let reader =
            ReaderBuilder::new().delimiter(delimiter.byte()).terminator(terminator).build();
        Self { reader, delimiter, copy: [0; _] }
    }

    /// Replaces `fields` with those of `line`, trimmed.
    pub(super) fn cut<'a>(&mut self, line: &'a str, fields: &mut Vec<&'a str>) {
        fields.clear();
        let mut rest = Some(line);
        while let Some(mut text) = rest {
            if self.delimiter == Whitespace {
                text = text.trim_ascii_start();
                if text.is_empty() {
                    return;
                }
            }
            let (field, after) = self.first_field(text);
            fields.push(field);
            rest = after.get(1..);
        }
    }

    /// The row that `text` starts with, unless one of its quotes is left open.
    pub(super) fn first_row<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let mut rest = text;
        loop {
            let (field, after) = self.first_field(rest);
            let has_stray_quote = || unquoted(field).split("\"\"").any(|part| part.contains('"'));
            if field.contains(['\n', '\r']) && has_stray_quote() {
                return None;
            }
            match after.strip_prefix(char::from(self.delimiter.byte())) {
                Some(next) => rest = next,
                None => return Some(&text[..text.len() - after.len()]),
            }
        }
    }

    /// Also returns the text from the delimiter or line break that ends the field.
    fn first_field<'a>(&mut self, text: &'a str) -> (&'a str, &'a str) {
        // A quote counts after a space too.
        let text = &text[text.bytes().take_while(|&byte| byte == b' ').count()..];
        if text.starts_with(['\n', '\r']) {
            return ("", text);
        }
        self.reader.reset();
        let mut length = 0;
        while length < text.len() {
            let (result, read, _) =
                self.reader.read_field(&text.as_bytes()[length..], &mut self.copy);
            length += read;
            if let ReadFieldResult::Field { .. } = result {
                length -= 1;
                break;
            }
        }
        let (field, after) = text.split_at(length);
        (trimmed(field), after)
    }
}

/// The fields of a line, trimmed.
pub(super) fn split(line: &str, delimiter: Delimiter) -> std::vec::IntoIter<&str> {
    let mut fields = Vec::new();
    Cutter::with(delimiter, |cutter| cutter.cut(line, &mut fields));
    fields.into_iter()
}

/// The fields of a line, without the empty ones that pad a spreadsheet's rows on the right.
pub(super) fn split_unpadded(line: &str, delimiter: Delimiter) -> Vec<&str> {
    let mut fields: Vec<_> = split(line, delimiter).collect();
    while fields.pop_if(|field| unquoted(field).is_empty()).is_some() {}
    fields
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

/// Whether the field starts a quote and does not end it, and so has swallowed the rest of its line.
pub(super) fn is_left_open(field: &str) -> bool {
    field.starts_with('"') && !is_quoted(field) && field.matches('"').count() % 2 == 1
}
