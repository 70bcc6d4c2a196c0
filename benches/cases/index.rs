//! Indexing by arrays and masks.

use crate::harness::Suite;

pub fn add_cases(_suite: &mut Suite) {}
