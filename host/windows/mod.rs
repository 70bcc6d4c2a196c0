//! A result for each element, from its neighbours in its line.

mod ewm;
mod fill;
mod rolling;
mod running;
mod statistics;

pub use ewm::Ewm;
pub use rolling::Rolling;
