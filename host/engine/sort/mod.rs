//! Sorting, what is built on it, and searching what is sorted.

mod encoding;
mod lines;
mod quantiles;
mod radix;
mod search;
mod ties;
mod tiny;
mod top;

pub(super) use encoding::{encoding, format};
pub(crate) use lines::LineSort;
pub(crate) use quantiles::Wanted;
pub(crate) use radix::RadixSort;
pub(crate) use search::Search;
pub(crate) use tiny::sort_tiny;

use crate::Array;

/// Values in order, and the place in its line that each came from. What was not wanted must not be read.
pub(crate) type Sorted<T> = (Array<T>, Array<i64>);

/// What a sort of lines is to give.
#[derive(Clone, Copy)]
pub(crate) struct Outputs {
    pub values: bool,
    pub order: bool,
    /// Only so many of each line.
    pub head: Option<usize>,
}

impl Outputs {
    pub const BOTH: Self = Self { values: true, order: true, head: None };
    pub const VALUES: Self = Self { order: false, ..Self::BOTH };
    pub const ORDER: Self = Self { values: false, ..Self::BOTH };

    pub fn first(count: usize) -> Self {
        Self { head: Some(count), ..Self::BOTH }
    }
}
