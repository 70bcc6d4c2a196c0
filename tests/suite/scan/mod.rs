//! Cumulative sums.
