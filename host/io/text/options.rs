//! What a caller can say about a text file that the file does not say itself.

/// Settles what a text file leaves ambiguous. By default, everything is taken from the file.
///
/// ```
/// use warpmat::io::{Decimal, TableOptions};
///
/// let mut options = TableOptions::default();
/// options.decimal = Some(Decimal::Comma);
/// options.skip_lines = vec![2]; // a row of units
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TableOptions {
    /// What separates the values of a row.
    pub delimiter: Option<Delimiter>,
    /// The decimal mark. The other mark may then group thousands.
    pub decimal: Option<Decimal>,
    /// Whether the first line that is not blank, a comment or skipped names the columns. Once this
    /// is set, no line is taken for a title.
    pub header: Option<bool>,
    /// Lines to leave out, numbered from 1 as in error messages.
    pub skip_lines: Vec<usize>,
    /// Whether an integer that no `f64` equals, such as a time in nanoseconds, may be rounded to one.
    pub round_integers: bool,
    /// The names of columns to read as labels whatever they hold, such as postal codes. A column with no
    /// name is called by its place, from `"0"`.
    pub labels: Vec<String>,
    /// What else stands for a missing cell, such as `-999` or `-`.
    pub missing: Vec<String>,
    /// How dates are written, in the letters of `strftime`: `%d/%m/%Y`. A time of day may follow each.
    pub date_format: Option<String>,
}

impl TableOptions {
    pub(super) fn lists_as_missing(&self, text: &str) -> bool {
        self.missing.iter().any(|marker| marker == text)
    }
}

/// What separates the values of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delimiter {
    /// One comma.
    Comma,
    /// One semicolon.
    Semicolon,
    /// One tab.
    Tab,
    /// Any run of spaces and tabs.
    Whitespace,
}

/// The mark between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decimal {
    /// `1234.5` or `1,234.5`.
    Point,
    /// `1234,5` or `1.234,5`.
    Comma,
}

impl Delimiter {
    pub(super) fn byte(self) -> u8 {
        match self {
            Self::Comma => b',',
            Self::Semicolon => b';',
            Self::Tab => b'\t',
            Self::Whitespace => b' ',
        }
    }

    /// The delimiters that occur in `line`. The comma comes last, as it may be part of a number.
    pub(super) fn candidates(line: &str) -> impl Iterator<Item = Self> {
        [Self::Semicolon, Self::Tab, Self::Comma]
            .into_iter()
            .filter(|delimiter| line.as_bytes().contains(&delimiter.byte()))
    }
}
