//! The ways through memory. Each is written once, for any [operation](crate::ops).

pub mod index;
pub mod map;
pub mod random;
pub mod reduce;
pub mod scan;
pub mod segments;
pub mod softmax;
pub mod sort;
pub mod transpose;
