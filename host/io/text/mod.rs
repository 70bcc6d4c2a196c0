//! Tables of numbers as delimited text.

mod doubts;
mod fields;
mod heading;
mod lines;
mod names;
mod number;
mod options;
mod parse;
mod preamble;
mod read;
mod rows;
mod values;
mod write;

use super::fault::{Fault, reserve};

#[cfg(feature = "sparse")]
pub(super) use {lines::Lines, number::excerpt, read::open};

pub use lines::MAX_LINE_BYTES;
pub use options::{Decimal, Delimiter, TableOptions};
pub use read::{Table, read_table, read_table_with};
pub use write::{NO_HEADER, write_table};
