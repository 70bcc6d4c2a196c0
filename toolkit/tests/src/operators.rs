//! Operators for reductions and scans.

#![forbid(unsafe_code)]

use warpmat_kernels::operator_kernels;
use warpmat_std::Operator;

use crate::layers;

/// Does not commute.
#[derive(Clone, Copy)]
pub struct Compose;

impl Operator for Compose {
    type Value = u32;
    const IDENTITY: u32 = layers::IDENTITY;

    fn combine(a: u32, b: u32) -> u32 {
        layers::compose(a, b)
    }
}
operator_kernels!(Compose);

#[derive(Clone, Copy)]
pub struct SumOfSquaresPlusOne;

impl Operator for SumOfSquaresPlusOne {
    type Value = f64;
    const IDENTITY: f64 = 0.0;
    const IS_COMMUTATIVE: bool = true;

    fn map(x: f64) -> f64 {
        x * x + 1.0
    }

    fn combine(a: f64, b: f64) -> f64 {
        a + b
    }
}
operator_kernels!(SumOfSquaresPlusOne);

/// A sum that panics at a negative value.
#[derive(Clone, Copy)]
pub struct NaturalSum;

impl warpmat_std::Operator for NaturalSum {
    type Value = i32;
    const IDENTITY: i32 = 0;

    fn combine(earlier: i32, later: i32) -> i32 {
        assert!(later >= 0);
        earlier + later
    }
}

warpmat_kernels::operator_kernels!(NaturalSum);
