//! Products of floats.
//!
//! Exponents are added apart, as integers. Otherwise one thread's share could overflow and
//! another's vanish, and the product of 2, 1/2, 2, 1/2, ... would be NaN.

use core::marker::PhantomData;

use super::{Batch, Reducer};
use crate::Real;

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const BIAS: i32 = f64::MAX_EXP - 1;
const EXPONENT_MASK: u64 = f64::INFINITY.to_bits();

/// The product, as an `f64`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Product<T>(PhantomData<T>);

/// `fraction * 2^exponent`
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Scaled {
    fraction: f64,
    exponent: i64,
}

#[inline]
fn two_to(exponent: i32) -> f64 {
    f64::from_bits(((exponent + BIAS) as u64) << FRACTION_BITS)
}

/// A fraction of magnitude 1 to 2 and an exponent. Zero, infinity and NaN stay as they are.
#[inline]
fn split(value: f64) -> (f64, i32) {
    let field = ((value.to_bits() & EXPONENT_MASK) >> FRACTION_BITS) as i32;
    let fraction = f64::from_bits(value.to_bits() & !EXPONENT_MASK | 1f64.to_bits());
    if (1..=2 * BIAS).contains(&field) { (fraction, field - BIAS) } else { (value, 0) }
}

#[inline]
fn split_element<T: Real>(element: T) -> (f64, i32) {
    const LIFT: i32 = 64;
    let value: f64 = element.cast();
    let is_subnormal = size_of::<T>() == 8 && value.abs() < f64::MIN_POSITIVE;
    let (value, lifted) = if is_subnormal { (value * two_to(LIFT), LIFT) } else { (value, 0) };
    let (fraction, exponent) = split(value);
    (fraction, exponent - lifted)
}

impl<T: Real> Reducer for Product<T> {
    type Item = T;
    type State = Scaled;
    type Output = f64;
    const MIN_BLOCKS: u32 = 3;

    #[inline]
    fn identity(&self) -> Scaled {
        Scaled { fraction: 1.0, exponent: 0 }
    }

    #[inline]
    fn fold<const N: usize>(
        &self,
        state: Scaled,
        batch: Batch<T, N>,
        _: impl Fn(u32) -> u64,
    ) -> Scaled {
        let (fraction, exponent) =
            batch.tree((1.0, 0), split_element, |a, b| (a.0 * b.0, a.1 + b.1));
        self.merge(state, Scaled { fraction, exponent: exponent.into() })
    }

    #[inline]
    fn merge(&self, earlier: Scaled, later: Scaled) -> Scaled {
        let (fraction, carry) = split(earlier.fraction * later.fraction);
        Scaled { fraction, exponent: earlier.exponent + later.exponent + i64::from(carry) }
    }

    #[inline]
    fn finish(&self, state: Scaled, _: u64) -> f64 {
        // In two steps, as the power itself may not fit.
        const SATURATED: i64 = 2 * (BIAS as i64 - 1);
        let exponent = state.exponent.clamp(-SATURATED, SATURATED) as i32;
        state.fraction * two_to(exponent / 2) * two_to(exponent - exponent / 2)
    }
}
