//! Sorting, what is built on it, and searching what is sorted.

mod encoding;
mod lines;
mod quantiles;
mod radix;
mod search;
mod ties;
mod top;

pub(super) use encoding::{encoding, format};
pub(crate) use lines::LineSort;
pub(crate) use quantiles::Wanted;
pub(crate) use radix::RadixSort;
pub(crate) use search::Search;
