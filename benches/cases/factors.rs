//! Cholesky, LU and inverses.

use crate::harness::Suite;

pub fn add_cases(_suite: &mut Suite) {}
