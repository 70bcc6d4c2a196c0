//! Reads one number, given its decimal mark.

use super::fields::{is_left_open, unquoted};
use super::{Decimal, TableOptions};

/// Marks that group thousands wherever they are used: apostrophes, and spaces of any width.
const GROUP_MARKS: [char; 6] = ['\'', '\u{2019}', ' ', '\u{a0}', '\u{2009}', '\u{202f}'];

/// What R, pandas, databases and spreadsheets write for a missing value.
const NO_VALUE: [&str; 10] = ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaT", "NULL", "null", "\\N"];
/// These are missing among numbers, dates and booleans, but could be labels.
const NO_VALUE_OR_LABEL: [&str; 3] = ["?", ".", "None"];
/// What stands around a number in a column of money, shares or detection limits.
const ORNAMENTS: [char; 12] = ['$', '€', '£', '¥', '%', '(', ')', '<', '>', '-', ' ', '\u{a0}'];
/// What people write for no value, which may as well be a name or a unit.
const MISSING_MARKERS: [&str; 8] = ["", "-", "--", "?", "na", "n/a", "null", "none"];

/// The value of `text`, or `None` if it is not a number with this decimal mark.
#[inline]
pub(super) fn parse(text: &str, decimal: Decimal) -> Option<f64> {
    let usual = if decimal == Decimal::Point { text.parse().ok() } else { None };
    usual.or_else(|| respelled(text, decimal)?.parse().ok())
}

/// The quick way for most numbers: up to 15 digits, with a minus and a `decimal` mark at most. They and
/// the power of ten are exact as `f64`, so the quotient is rounded once.
#[inline]
pub(super) fn parse_short(text: &str, decimal: Option<Decimal>) -> Option<f64> {
    const TENS: [f64; 14] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13];
    let is_negative = text.starts_with('-');
    let digits = Some(&text.as_bytes()[usize::from(is_negative)..])
        .filter(|it| (1..16).contains(&it.len()))?;
    let mut mark = decimal.map(|it| if it == Decimal::Comma { b',' } else { b'.' });
    let (mut whole, mut places) = (0, 0);
    for (at, &byte) in digits.iter().enumerate() {
        if byte.is_ascii_digit() {
            whole = 10 * whole + i64::from(byte - b'0');
        } else {
            places = digits.len() - 1 - at;
            mark.take().filter(|&mark| mark == byte && at > 0 && places > 0)?;
        }
    }
    Some(whole as f64 / TENS[places] * if is_negative { -1.0 } else { 1.0 })
}

/// `text` as Rust spells numbers, if its groups of thousands are right.
fn respelled(text: &str, decimal: Decimal) -> Option<String> {
    let (mark, group_mark) = if decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
    let unsigned = text.strip_prefix(['-', '\u{2212}']);
    let sign = if unsigned.is_some() { "-" } else { "+" };
    let (first, mut rest) = split_digits(unsigned.or(text.strip_prefix('+')).unwrap_or(text));
    let mut plain = String::with_capacity(text.len() + 1) + sign + first;
    while let Some(tail) = rest.strip_prefix(|c| c == group_mark || GROUP_MARKS.contains(&c)) {
        let (group, tail) = split_digits(tail);
        if group.len() != 3 || !(1..=3).contains(&first.len()) || first.starts_with('0') {
            return None;
        }
        (plain, rest) = (plain + group, tail);
    }
    let is_grouped = plain.len() > 1 + first.len();
    if let Some((fraction, tail)) = rest.strip_prefix(mark).map(split_digits) {
        // A comma without a digit on each side is a delimiter.
        if mark == ',' && (first.is_empty() || fraction.is_empty()) {
            return None;
        }
        (plain, rest) = (plain + "." + fraction, tail);
    }
    match rest.strip_prefix(['D', 'd']) {
        _ if rest.starts_with('.') || (is_grouped && !rest.is_empty()) => None,
        Some(exponent) => Some(plain + "e" + exponent),
        None => Some(plain + rest),
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

pub(super) fn value_of(field: &str, decimal: Decimal) -> Option<f64> {
    parse(unquoted(field).trim(), decimal)
}

/// Whether the field is a number with either decimal mark.
pub(super) fn is_number(field: &str) -> bool {
    value_of(field, Decimal::Point).or_else(|| value_of(field, Decimal::Comma)).is_some()
}

pub(super) fn reads_as_nan(field: &str) -> bool {
    let text = unquoted(field).trim();
    NO_VALUE.contains(&text) || NO_VALUE_OR_LABEL.contains(&text)
}

/// Whether `text` is missing even among labels.
pub(super) fn is_no_label(text: &str) -> bool {
    NO_VALUE.contains(&text) || matches!(text, "NaN" | "nan")
}

/// Whether `text` is missing among booleans and times.
pub(super) fn is_absent(text: &str, options: &TableOptions) -> bool {
    reads_as_nan(text) || is_no_label(text) || options.lists_as_missing(text)
}

/// Whether `text` was meant as a number, as `$12`, `5%` and `(0.25)` were.
pub(super) fn is_amount(text: &str) -> bool {
    is_number(text.trim_matches(ORNAMENTS))
}

pub(super) fn boolean(text: &str) -> Option<bool> {
    ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(text)).map(|it| it == 1)
}

/// Whether the field can stand in a row.
pub(super) fn is_value(field: &str) -> bool {
    reads_as_nan(field) || is_number(field)
}

/// Whether the field is what people and spreadsheets put where they have no value.
pub(super) fn is_missing(field: &str) -> bool {
    let text = unquoted(field).trim();
    MISSING_MARKERS.iter().any(|m| text.eq_ignore_ascii_case(m))
        || (text.starts_with('#') && text.ends_with(['A', '!', '?']))
}

/// Whether the field starts as a number does, as `1O.5`, `<0.1` and `$12` do.
pub(super) fn resembles_number(field: &str) -> bool {
    let first = field.chars().find(|c| c.is_alphanumeric());
    first.is_some_and(char::is_numeric) && !unquoted(field).starts_with('\'')
}

/// Whether the field is of a binary file, or has bytes that its encoding lacks.
pub(super) fn is_garbled(field: &str) -> bool {
    field.contains([char::REPLACEMENT_CHARACTER, '\0'])
}

/// Why a field that is not a number was refused.
pub(super) fn complaint(field: &str) -> String {
    let shown = excerpt(field);
    if is_missing(field) {
        format!(
            "{shown} is not a number; write NaN for a missing value, or list it in the option `missing`"
        )
    } else if is_garbled(field) {
        format!("{shown} is not text in any one encoding; save the table as UTF-8 CSV")
    } else if is_left_open(field) {
        format!("the quote before {} is left open", excerpt(&field[1..]))
    } else {
        format!("{shown} is not a number")
    }
}

/// The start of a field, quoted and escaped for a one-line message.
pub(crate) fn excerpt(field: &str) -> String {
    const SHOWN_CHARS: usize = 40;
    let text = unquoted(field);
    match text.char_indices().nth(SHOWN_CHARS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
