//! The ways through memory. Each is written once, for any [operation](crate::ops).

pub mod histogram;
pub mod index;
pub mod lines;
pub mod map;
pub mod permutation;
pub mod random;
pub mod reduce;
pub mod scan;
pub mod segments;
pub mod select;
pub mod softmax;
pub mod sort;
pub mod transpose;
pub mod windows;
