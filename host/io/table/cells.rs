//! A table as a reader leaves it on the host.

use super::{Fault, reserve};

pub(crate) const NANOSECONDS_PER_DAY: i128 = 86_400_000_000_000;
pub(crate) const ROUNDING_HINT: &str =
    "`read_columns` keeps 64 bits exactly, and the option `round_integers` allows rounding";

/// What a column holds. Any of its cells may be missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColumnKind {
    /// Numbers, or no value at all.
    Number,
    /// Whole numbers of up to 64 bits.
    Integer,
    /// `true` and `false`.
    Boolean,
    /// Days of the calendar.
    Date,
    /// Dates with a time of day. Those with a time zone are in UTC.
    DateTime,
    /// Times with no date.
    TimeOfDay,
    /// Text.
    Label,
    /// A type of Arrow's that is not read, such as a list.
    Other,
}

#[derive(Debug)]
pub(crate) struct HostTable {
    pub(crate) title: Vec<String>,
    /// One for each column, or none.
    pub(crate) names: Vec<String>,
    pub(crate) columns: Vec<Cells>,
    /// Points at the first integer that no `f64` equals.
    pub(crate) rounding: Option<Fault>,
}

#[derive(Debug)]
pub(crate) struct Cells {
    pub(crate) kind: ColumnKind,
    pub(crate) validity: Vec<bool>,
    pub(crate) values: Values,
}

#[derive(Debug)]
pub(crate) enum Values {
    Numbers {
        /// NaN where a cell is missing.
        nearest: Vec<f64>,
        /// The integers that differ from their nearest `f64`, each after its row.
        exact: Vec<(usize, i128)>,
    },
    Booleans(Vec<bool>),
    /// Nanoseconds since 1970, or since midnight.
    Times(Vec<i128>),
    Labels {
        codes: Vec<u32>,
        dictionary: Vec<String>,
    },
    #[allow(dead_code, reason = "only the feature `arrow` makes it")]
    Other,
}

impl Cells {
    /// Labels from `codes` into `words`, which may repeat and be in any order. `None` is missing.
    pub(crate) fn labels(words: &[Option<&str>], codes: &[u32]) -> Result<Self, Fault> {
        let mut order = Vec::from_iter((0..words.len()).filter(|&old| words[old].is_some()));
        order.sort_unstable_by_key(|&old| words[old]);
        let (mut dictionary, mut new_codes) = (Vec::new(), vec![None; words.len()]);
        for (equals, code) in order.chunk_by(|&a, &b| words[a] == words[b]).zip(0..) {
            reserve(&mut dictionary, 1)?;
            dictionary.extend(words[equals[0]].map(String::from));
            equals.iter().for_each(|&old| new_codes[old] = Some(code));
        }
        Self::decoded(ColumnKind::Label, &new_codes, codes, |codes| Values::Labels {
            codes,
            dictionary,
        })
    }

    /// A cell for each of the `codes`, which are places among the `meanings`.
    pub(crate) fn decoded<T: Copy + Default>(
        kind: ColumnKind,
        meanings: &[Option<T>],
        codes: &[u32],
        to_values: impl FnOnce(Vec<T>) -> Values,
    ) -> Result<Self, Fault> {
        let cells = || codes.iter().map(|&code| meanings[code as usize]);
        let (mut values, mut validity) = (Vec::new(), Vec::new());
        reserve(&mut values, codes.len())?;
        reserve(&mut validity, codes.len())?;
        values.extend(cells().map(Option::unwrap_or_default));
        validity.extend(cells().map(|cell| cell.is_some()));
        Ok(Self { kind, validity, values: to_values(values) })
    }
}

/// What the column at `place` is called: its name if it has one, or else that number.
pub(crate) fn name_or_place(names: &[String], place: usize) -> String {
    names.get(place).filter(|name| !name.is_empty()).cloned().unwrap_or_else(|| place.to_string())
}
