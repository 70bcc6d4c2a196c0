//! Launches the kernels of users.

mod operators;
mod returned;
mod run;

pub use returned::Returned;
