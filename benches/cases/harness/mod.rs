//! What every case uses: inputs, checks, the timer, and the suite that runs them.

#[allow(dead_code, reason = "a toolbox, from which each family takes its own")]
pub mod check;
#[allow(dead_code, reason = "a toolbox, from which each family takes its own")]
pub mod data;
mod suite;
mod timer;

pub use suite::Suite;
pub use timer::Timer;
