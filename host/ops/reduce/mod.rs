//! Reductions over any axes of any view.

mod dot;
mod methods;
mod spread;

#[doc(inline)]
pub use catalogue::{Ddof, Norm};
pub(crate) use warpmat_kernels::instances::catalogue;
