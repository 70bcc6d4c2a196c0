//! Column names, as a header spells them.

use super::fields::{is_quoted, text_of};
use super::number::{is_missing, is_number, resembles_number};

/// What spreadsheets put before a cell's text to keep it from being a formula, number or date.
const GUARD: char = '\'';

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// The fields that stand for `names`. Each is quoted, which tells a header of numbers from a row.
pub(super) fn to_fields(names: &[&str]) -> Vec<String> {
    // Numbers with commas are quoted in a row too.
    let reads_as_row = names.iter().all(|name| name.contains(',') && is_number(name));
    let field = |name: &&str| {
        let is_formula = name.trim_start().starts_with(['=', '+', '-', '@']);
        let guard = (is_formula || name.starts_with(GUARD) || reads_as_row).then_some(GUARD);
        format!("\"{}{}\"", String::from_iter(guard), name.replace('"', "\"\""))
    };
    names.iter().map(field).collect()
}

/// The name that a header's field stands for.
pub(super) fn from_field(field: &str) -> String {
    let name = text_of(field);
    match name.strip_prefix(GUARD) {
        Some(guarded) if is_quoted(field) && may_be_guarded(guarded) => guarded.into(),
        _ => name.into(),
    }
}

/// Whether a spreadsheet would take it for anything but text. Files of release 0.1 guard all of these.
fn may_be_guarded(name: &str) -> bool {
    let lower = name.trim_end().to_lowercase();
    let may_be_date = MONTHS.iter().any(|month| lower.starts_with(month))
        && lower.ends_with(|c: char| c.is_ascii_digit());
    !name.starts_with(char::is_alphabetic)
        || matches!(lower.as_str(), "true" | "false")
        || may_be_date
        || is_number(name)
        || resembles_number(name)
        || is_missing(name)
}
