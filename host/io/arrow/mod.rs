//! Tables in Arrow's formats.

mod cells;
mod read;

use super::fault::{Fault, reserve};

pub(super) use read::read;
