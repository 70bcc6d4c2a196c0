//! Copies and transposes.
