//! Tables as delimited text.

mod columns;
mod comments;
mod decode;
mod doubts;
mod fields;
mod heading;
mod lines;
mod names;
mod number;
mod numeric_column;
mod options;
mod parse;
mod pattern;
mod preamble;
mod records;
mod rows;
mod sample;
mod time;
mod worded_column;
mod write;

use super::fault::{Fault, reserve};
use super::table::{
    Cells, ColumnKind, HostTable, NANOSECONDS_PER_DAY, ROUNDING_HINT, Values, name_or_place,
};

pub(super) use {decode::decoded, lines::read_lines, parse::parse};
#[cfg(feature = "sparse")]
pub(super) use {
    decode::read_text,
    lines::{Line, Lines},
    number::excerpt,
};

pub use lines::MAX_LINE_BYTES;
pub use options::{Decimal, Delimiter, TableOptions};
pub use write::{NO_HEADER, write_table};
