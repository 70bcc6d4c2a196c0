//! Sorting, and searching what is sorted.

mod encoding;
mod radix;
mod search;

pub(super) use encoding::encoding;
pub(crate) use radix::RadixSort;
pub(crate) use search::Search;
