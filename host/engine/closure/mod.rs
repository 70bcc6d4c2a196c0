//! Plans and launches the programs of `gpu!`. [`warpmat_kernels::closure`] has their kernels.

mod bound;
mod compiled;
mod map;
mod pairs;
mod reduce;
mod results;
mod rows;
mod scan;
mod segments;
mod stencil;

pub use bound::{Binder, Bound};
pub(crate) use bound::{Kind, Lane};
pub use compiled::Compiled;
pub use reduce::Reducing;
pub use results::{Outputs, Summed, Values};
pub(crate) use rows::{holds_rows, normalise};
pub use segments::Grouping;
