//! Random numbers and a Metropolis move.

use crate::harness::Suite;

pub fn add_cases(_suite: &mut Suite) {}
