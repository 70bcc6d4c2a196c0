//! Reads one number, given its decimal mark.

use super::Decimal;
use super::fields::{is_left_open, unquoted};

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

/// The value of `text`, or `None` if it is not a number with this decimal mark. `scratch` saves an
/// allocation for each number that has to be respelled.
pub(super) fn parse(text: &str, decimal: Decimal, scratch: &mut String) -> Option<f64> {
    let usual = match decimal {
        Decimal::Point => text.parse().ok(),
        Decimal::Comma => swap_comma(text, scratch).and_then(|plain| plain.parse().ok()),
    };
    usual.or_else(|| {
        respell(text, decimal, scratch)?;
        scratch.parse().ok()
    })
}

/// The quick way for a number such as `12,5`, which needs only a point for its comma.
fn swap_comma<'a>(text: &str, plain: &'a mut String) -> Option<&'a str> {
    let bytes = text.as_bytes();
    let comma = bytes.iter().position(|&byte| byte == b',')?;
    if !(bytes[..comma].last()?.is_ascii_digit() && bytes.get(comma + 1)?.is_ascii_digit()) {
        return None;
    }
    plain.clear();
    plain.push_str(&text[..comma]);
    plain.push('.');
    plain.push_str(&text[comma + 1..]);
    Some(plain)
}

/// Writes `text` to `plain` as Rust spells numbers, after checking its groups of thousands.
fn respell(text: &str, decimal: Decimal, plain: &mut String) -> Option<()> {
    let (mark, group_mark) = match decimal {
        Decimal::Point => ('.', ','),
        Decimal::Comma => (',', '.'),
    };
    plain.clear();
    let unsigned = text.strip_prefix(['-', '\u{2212}']);
    plain.push(if unsigned.is_some() { '-' } else { '+' });
    let unsigned = unsigned.or(text.strip_prefix('+')).unwrap_or(text);

    let (first, mut rest) = split_digits(unsigned);
    plain.push_str(first);
    let is_group_mark = |c| c == group_mark || GROUP_MARKS.contains(&c);
    let mut grouped = false;
    while let Some(tail) = rest.strip_prefix(is_group_mark) {
        let (group, tail) = split_digits(tail);
        if group.len() != 3 || !(1..=3).contains(&first.len()) || first.starts_with('0') {
            return None;
        }
        plain.push_str(group);
        (rest, grouped) = (tail, true);
    }
    if let Some(tail) = rest.strip_prefix(mark) {
        let (fraction, tail) = split_digits(tail);
        // A comma without a digit on each side is a delimiter.
        if mark == ',' && (first.is_empty() || fraction.is_empty()) {
            return None;
        }
        plain.push('.');
        plain.push_str(fraction);
        rest = tail;
    }
    if let Some(exponent) = rest.strip_prefix(['D', 'd']) {
        plain.push('e');
        plain.push_str(exponent);
    } else {
        plain.push_str(rest);
    }
    (!rest.starts_with('.') && (!grouped || rest.is_empty())).then_some(())
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// Whether the field is a number with either decimal mark.
pub(super) fn is_number(field: &str) -> bool {
    let mut scratch = String::new();
    [Decimal::Point, Decimal::Comma]
        .into_iter()
        .any(|decimal| parse(unquoted(field).trim(), decimal, &mut scratch).is_some())
}

pub(super) fn reads_as_nan(field: &str) -> bool {
    let text = unquoted(field).trim();
    NO_VALUE.contains(&text) || NO_VALUE_OR_LABEL.contains(&text)
}

/// Whether `text` is missing even among labels.
pub(super) fn is_no_label(text: &str) -> bool {
    NO_VALUE.contains(&text) || matches!(text, "NaN" | "nan")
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

/// The digits of a number that is written as an integer.
pub(super) fn integer_digits(text: &str, decimal: Option<Decimal>) -> Option<String> {
    let mark = if decimal == Some(Decimal::Comma) { ',' } else { '.' };
    let digits = text.chars().filter(char::is_ascii_digit).skip_while(|&digit| digit == '0');
    (!text.contains([mark, 'e', 'E', 'd', 'D'])).then(|| digits.collect())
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
