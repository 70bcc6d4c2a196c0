//! Tables in Arrow IPC and Parquet.

mod cells;
mod read;

use super::fault::{Fault, reserve};

pub(super) use read::read;
