//! Recorded calls.
