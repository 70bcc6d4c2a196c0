//! Reductions: what is computed (a [`Reducer`]), apart from how the elements are reached.

mod batch;
mod reducers;

pub use batch::Batch;
pub use reducers::*;
