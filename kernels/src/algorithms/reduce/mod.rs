//! Reductions of arrays, with any [`Reducer`].

mod algorithm;
mod entries;
mod line;
mod needs;
mod outcomes;
mod short;
mod sink;
mod source;
mod splits;
mod team;

pub use algorithm::{Job, LANES, ReducePlan, THREADS, reduce};
pub use entries::{reduce_axes, reduce_pairs, reduce_short_axes};
pub use line::{Access, Line};
pub use needs::Needs;
pub use short::{CELL, MAX_CELLS, MAX_SHORT, Short, Spread};
pub use sink::{Form, Outcome, Sink, Target, Targets};
pub use source::{Joined, Pairs, Source};
pub use splits::Splits;
pub use team::Teams;

use crate::ops::reducers::{Batch, Reducer};
