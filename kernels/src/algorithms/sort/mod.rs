//! Stable sorts of lines, what is built on them, and binary search.
//!
//! A [`tiny`] line takes one thread, and a [`short`] one is merged by one block. Long ones take a radix sort after Adinets and Merrill's Onesweep: one
//! launch counts the values of every digit. Then each digit, from the lowest, takes one pass that reads and writes
//! every key once. A digit that differs within no line needs none.

pub mod chunks;
pub mod count;
pub mod few;
mod key;
pub mod pass;
pub mod pick;
mod progress;
pub mod search;
pub mod short;
pub mod ties;
pub mod tiny;

pub use key::{DIGIT_BITS, Encoding, Key, RADIX};
pub use progress::Progress;
