//! Work on segments and partitions, shared out by elements.

mod balance;
mod boundaries;
mod check;
mod moves;
mod route;
mod scan;

pub(crate) use balance::Segments;
pub(crate) use boundaries::Boundaries;
pub(crate) use check::{OffsetCheck, integer_at};
pub(crate) use route::Route;
