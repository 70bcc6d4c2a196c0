//! Sums over the segments of jagged arrays.

use crate::harness::Suite;

pub fn add_cases(_suite: &mut Suite) {}
