//! Matrix products and triangular solves.

use crate::harness::Suite;

pub fn add_cases(_suite: &mut Suite) {}
