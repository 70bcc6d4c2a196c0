//! Dense linear algebra.

pub mod products;

pub mod factors;

pub mod decompositions;
