//! Dense linear algebra.

mod products;

mod factors;
