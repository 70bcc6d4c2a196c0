//! Tables in Arrow IPC and Parquet.

mod cells;
mod read;
mod zstandard;

use super::fault::{Fault, reserve};

pub(super) use read::read;
