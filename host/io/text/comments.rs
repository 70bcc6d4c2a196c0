//! When a `#` starts a comment.

use super::Delimiter;
use super::fields::split;
use super::number::is_value;

/// Whether `text` starts with what a spreadsheet saves for a failed formula, in any language: `#N/A`,
/// `#DIV/0!`, `#WERT!`, `#NOM?`. Taking that for a comment would drop its row.
fn starts_with_spreadsheet_error(text: &str) -> bool {
    // A comment may be one long word, and these codes are short.
    let word = text[..text.floor_char_boundary(64)]
        .split([',', ';', '"', ' ', '\t'])
        .next()
        .unwrap_or_default();
    let is_capitals = word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    let is_not_available = word == "#NV" || (word.chars().count() == 4 && word.contains('/'));
    is_capitals && (word.ends_with(['!', '?']) || is_not_available)
}

/// A row of numbers without the comment that may end it.
pub(super) fn without_comment(line: &str) -> &str {
    let Some(hash) = memchr::memchr(b'#', line.as_bytes()) else {
        return line;
    };
    let (before, rest) = line.split_at(hash);
    let is_error = starts_with_spreadsheet_error(rest);
    // Old Windows programs print infinity as `1.#INF`, which is not 1 with a comment.
    let in_number = before.ends_with('.') && !rest.starts_with("# ");
    if is_error || in_number { line } else { before }
}

/// The same for a line that may hold labels, such as `Flat #2` or `#ff0000`. Only numbers stand before
/// a comment, and a cell in one of the first `named` columns starts none.
pub(super) fn without_comment_on_numbers(line: &str, delimiter: Delimiter, named: usize) -> &str {
    let before = without_comment(line);
    let is_label = || {
        before.trim_end_matches(' ').ends_with(char::from(delimiter.byte()))
            && !line[before.len()..].starts_with("# ")
            && split(before, delimiter).len() <= named
    };
    let mut pieces = before.split([',', ';', '\t', ' ']).map(|piece| piece.trim_matches('"'));
    if before.len() < line.len() && pieces.all(is_value) && !is_label() { before } else { line }
}

/// A line of words without its comment. Names such as `Sample #` are common, so here only a `#`
/// with a space on both sides starts one.
pub(super) fn words_without_comment(line: &str) -> &str {
    let mut quoted = false;
    for (at, byte) in line.bytes().enumerate() {
        quoted ^= byte == b'"';
        if !quoted && line.as_bytes()[at..].starts_with(b" # ") {
            return &line[..at];
        }
    }
    line
}

pub(super) fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    // In `#,total`, the `#` names a column of numbers.
    let is_name = |rest: &str| rest.starts_with([',', ';']) && rest.contains(char::is_alphanumeric);
    line.strip_prefix('#')
        .is_some_and(|rest| !is_name(rest) && !starts_with_spreadsheet_error(line))
}

/// Whether a comment could be a row whose first cell is such as `#NV`, `####` or `#1001`.
pub(super) fn is_doubtful_comment(line: &str) -> bool {
    let line = line.trim_start();
    !line.starts_with("#\t") && !line.trim_start_matches('#').starts_with(' ')
}
