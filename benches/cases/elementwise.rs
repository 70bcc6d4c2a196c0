//! Element-wise operations.

use crate::harness::Suite;

pub fn add_cases(_suite: &mut Suite) {}
