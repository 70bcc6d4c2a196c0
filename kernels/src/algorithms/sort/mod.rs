//! A stable radix sort after Adinets and Merrill's Onesweep, and binary search.
//!
//! One launch counts the values of every digit. Then each digit, from the lowest, takes one pass
//! that reads and writes every key once. A digit that all keys share needs none.

pub mod count;
pub mod few;
mod key;
pub mod pass;
pub mod pick;
mod progress;
pub mod search;

pub use key::{DIGIT_BITS, Encoding, Key, RADIX};
pub use progress::Progress;
