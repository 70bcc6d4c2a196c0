//! Arrays to and from NumPy's files, delimited text and `ndarray`.
//!
//! | Format | Read | Write |
//! |---|---|---|
//! | `.npy` | [`read_npy`], [`read_npy_as_f64`] | [`write_npy`] |
//! | `.npz` | [`Npz`] | |
//! | text | [`read_table`] as a matrix, [`read_columns`] as typed columns | [`write_table`] |
//! | Arrow IPC and Parquet, with the feature `arrow` | The same two | |
//! | Matrix Market and SciPy's sparse `.npz`, with the feature `sparse` | `read_matrix_market`, `read_sparse_npz` | |
//! | `ndarray` | [`from_ndarray`] | [`to_ndarray`] |
//!
//! A write touches its file only once all is ready, so one that fails leaves the old file whole. A
//! name that ends in `.gz` is written as gzip, and gzip is read under any name.

#[cfg(feature = "arrow")]
mod arrow;
mod fault;
mod gzip;
mod host_arrays;
mod npy;
mod replace;
#[cfg(feature = "sparse")]
mod sparse;
mod table;
mod text;

pub use host_arrays::{from_ndarray, to_ndarray};
/// The version of `ndarray` that the conversions take and give.
#[doc(no_inline)]
pub use ndarray;
pub use npy::{Npz, read_npy, read_npy_as_f64, write_npy};
#[cfg(feature = "sparse")]
pub use sparse::{read_matrix_market, read_sparse_npz};
pub use table::{
    ColumnKind, Columns, Labels, Table, TableColumn, TimeUnit, read_columns, read_columns_with,
    read_table, read_table_with,
};
pub use text::{Decimal, Delimiter, MAX_LINE_BYTES, NO_HEADER, TableOptions, write_table};
