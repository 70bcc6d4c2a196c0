//! Indexing by arrays and masks.
