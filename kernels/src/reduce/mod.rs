//! Reductions: what is computed (a [`Reducer`]), apart from how the elements are reached.

mod algorithm;
mod batch;
mod entries;
mod line;
pub(crate) mod reducers;
mod short;
mod sink;
mod source;
mod team;

pub use algorithm::{Job, MIN_BLOCKS, ReducePlan, THREADS, reduce};
pub use batch::Batch;
pub use entries::{reduce_axes, reduce_pairs};
pub use line::{Access, Line};
pub use reducers::*;
pub use short::Short;
pub use sink::{Form, Outcome, Sink, Target, Targets};
pub use source::{Joined, Pairs, Source};
pub use team::Teams;
