//! Cuts a line into its comment and its fields.

use super::Delimiter;

/// Whether `text` starts with what a spreadsheet saves for a failed formula, in any language: `#N/A`,
/// `#DIV/0!`, `#WERT!`, `#NOM?`. Taking that for a comment would drop its row.
fn starts_with_spreadsheet_error(text: &str) -> bool {
    let word = text.split([',', ';', '"', ' ', '\t']).next().unwrap_or_default();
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

/// Whether the line holds nothing but spaces, delimiters and a comment.
pub(super) fn is_blank(line: &str) -> bool {
    let rest = line.trim_start_matches(|c: char| c == ',' || c == ';' || c.is_whitespace());
    // In `#,total`, the `#` names a column of numbers.
    let is_name = rest.strip_prefix('#').is_some_and(|after| {
        after.starts_with([',', ';']) && after.contains(char::is_alphanumeric)
    });
    let is_comment = line.trim_start().starts_with('#') && without_comment(rest).is_empty();
    rest.is_empty() || (is_comment && !is_name)
}

/// Lines of nothing but delimiters. Around a table they are a spreadsheet's padding. Within it they
/// are rows of missing values, and leaving those out would shift all later ones.
#[derive(Clone, Copy, Default)]
pub(super) struct Gaps {
    delimited: usize,
    /// These are blank lines, unless tabs are the delimiter.
    tabbed: usize,
}

impl Gaps {
    /// Whether `line` is one.
    pub(super) fn count(&mut self, line: &str) -> bool {
        let is_empty = |text: &str| text.bytes().all(|byte| b",;\t ".contains(&byte));
        let is_gap = is_empty(line) || (line.starts_with('"') && line.split("\"\"").all(is_empty));
        match is_gap {
            true if line.contains([',', ';']) => self.delimited += 1,
            true if line.contains('\t') => self.tabbed += 1,
            _ => return false,
        }
        true
    }

    pub(super) fn add_one(&mut self) {
        self.delimited += 1;
    }

    pub(super) fn rows(self, delimiter: Delimiter) -> usize {
        self.delimited + if delimiter == Delimiter::Tab { self.tabbed } else { 0 }
    }
}

/// Whether a comment could be a row whose first cell is such as `#NV`, `####` or `#1001`.
pub(super) fn is_doubtful_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with('#')
        && !line.starts_with("#\t")
        && !line.trim_start_matches('#').starts_with(' ')
}

pub(super) fn is_quoted(field: &str) -> bool {
    unquoted(field) != field
}

/// The text between a field's quotes, or all of it where it has none.
pub(super) fn unquoted(field: &str) -> &str {
    match field.as_bytes() {
        [b'"', .., b'"'] => &field[1..field.len() - 1],
        _ => field,
    }
}

/// The fields of a line, trimmed, each with its quotes.
pub(super) fn split(line: &str, delimiter: Delimiter) -> impl Iterator<Item = &str> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let text = match delimiter {
            Delimiter::Whitespace => Some(rest?.trim_ascii_start()).filter(|t| !t.is_empty())?,
            _ => rest.map(|t| &t[t.bytes().take_while(|&b| b == b' ').count()..])?,
        };
        let start = quoted_length(text.as_bytes());
        let tail = &text.as_bytes()[start..];
        let end = match delimiter {
            Delimiter::Whitespace => memchr::memchr2(b' ', b'\t', tail),
            _ => memchr::memchr(delimiter.byte(), tail),
        };
        rest = end.map(|end| &text[start + end + 1..]);
        Some(trimmed(&text[..start + end.unwrap_or(tail.len())]))
    })
}

/// Most fields have nothing to trim, which two bytes show faster than decoding characters does.
fn trimmed(field: &str) -> &str {
    match field.as_bytes() {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => field,
        _ => field.trim(),
    }
}

/// The fields of a line, without the empty ones that pad a spreadsheet's rows on the right.
pub(super) fn split_unpadded(line: &str, delimiter: Delimiter) -> Vec<&str> {
    let mut fields: Vec<_> = split(line, delimiter).collect();
    while fields.pop_if(|field| unquoted(field).is_empty()).is_some() {}
    fields
}

/// The length of the quoted text that `text` starts with. A doubled quote does not end it.
fn quoted_length(text: &[u8]) -> usize {
    let mut length = 0;
    while text.get(length) == Some(&b'"') {
        match memchr::memchr(b'"', &text[length + 1..]) {
            Some(inside) => length += inside + 2,
            None => return text.len(),
        }
    }
    length
}
