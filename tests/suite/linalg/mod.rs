//! Dense linear algebra.

mod decompositions;
mod dense;
mod factors;
mod products;
