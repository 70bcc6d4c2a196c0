//! Lag within partitions.

use crate::harness::Suite;

pub fn add_cases(_suite: &mut Suite) {}
