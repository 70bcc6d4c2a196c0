//! Arrays to and from NumPy's files, delimited text and `ndarray`.
//!
//! | Format | Read | Write |
//! |---|---|---|
//! | `.npy` | [`read_npy`], [`read_npy_as_f64`] | [`write_npy`] |
//! | `.npz` | [`Npz`] | |
//! | text | [`read_table`], [`read_table_with`] | [`write_table`] |
//! | `ndarray` | [`from_ndarray`] | [`to_ndarray`] |
//!
//! A write replaces its file in one step, so one that fails leaves the old file whole.

mod fault;
mod ndarray;
mod npy;
mod replace;
mod text;

pub use self::ndarray::{from_ndarray, to_ndarray};
pub use npy::{Npz, read_npy, read_npy_as_f64, write_npy};
pub use text::{
    Decimal, Delimiter, MAX_LINE_BYTES, Table, TableOptions, read_table, read_table_with,
    write_table,
};
