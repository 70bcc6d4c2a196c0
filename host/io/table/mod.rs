//! Tables as typed columns, whatever the format of their file.

mod cells;
mod column;
mod columns;
mod format;
mod read;

use super::fault::{Fault, reserve};

pub(super) use cells::{
    Cells, HostTable, NANOSECONDS_PER_DAY, ROUNDING_HINT, Values, name_or_place,
};
pub(super) use format::BinaryFormat;

pub use cells::ColumnKind;
pub use column::{Labels, TableColumn, TimeUnit};
pub use columns::Columns;
pub use read::{Table, read_columns, read_columns_with, read_table, read_table_with};
