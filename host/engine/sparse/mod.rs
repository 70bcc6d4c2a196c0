//! Products of sparse matrices, and the steps of iterative solvers.

mod iteration;
mod products;
mod solvers;

pub(crate) use iteration::{Goal, Outcome, Product};
pub(crate) use products::Pattern;
pub(crate) use solvers::{conjugate_gradients, lsqr};
