//! Powers of two, by which floats are scaled without rounding.

use crate::{Field, Scalar};

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const BIAS: i32 = f64::MAX_EXP - 1;
const EXPONENT_MASK: u64 = f64::INFINITY.to_bits();

/// `exponent` must be that of a normal number.
#[inline]
pub const fn two_to(exponent: i32) -> f64 {
    f64::from_bits(((exponent + BIAS) as u64) << FRACTION_BITS)
}

/// In three steps, as the power itself may not fit.
#[inline]
pub fn times_two_to(value: f64, exponent: i64) -> f64 {
    const SATURATED: i64 = 3 * (BIAS as i64 - 3);
    let exponent = exponent.clamp(-SATURATED, SATURATED) as i32;
    let third = two_to(exponent / 3);
    value * third * third * two_to(exponent - 2 * (exponent / 3))
}

/// A fraction of magnitude 1 to 2 and an exponent. All but normal numbers stay as they are.
#[inline]
pub fn split_normal(value: f64) -> (f64, i32) {
    let field = ((value.to_bits() & EXPONENT_MASK) >> FRACTION_BITS) as i32;
    let fraction = f64::from_bits(value.to_bits() & !EXPONENT_MASK | 1f64.to_bits());
    if (1..=2 * BIAS).contains(&field) { (fraction, field - BIAS) } else { (value, 0) }
}

/// As [`split_normal`], for subnormal numbers too.
#[inline]
pub fn split<T: Scalar>(value: T) -> (f64, i32) {
    const LIFT: i32 = 64;
    let value: f64 = value.cast();
    let is_subnormal = size_of::<T>() == 8 && value != 0.0 && value.abs() < f64::MIN_POSITIVE;
    let (value, lifted) = if is_subnormal { (value * two_to(LIFT), LIFT) } else { (value, 0) };
    let (fraction, exponent) = split_normal(value);
    (fraction, exponent - lifted)
}

/// `fraction * 2^exponent`: a product that can neither overflow nor vanish. The fraction is an `f64`
/// or a complex number of them, whose larger part is from 1 to 2, or zero, or not finite.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Scaled<W> {
    pub fraction: W,
    pub exponent: i64,
}

impl<W: Field<Part = f64>> Scaled<W> {
    pub const ONE: Self = Self { fraction: W::ONE, exponent: 0 };

    #[inline]
    pub fn of<T: Field>(value: T) -> Self {
        let ((re, im), (fraction, exponent)) = (value.parts(), split(value.largest_part()));
        let lowered = |part: T::Part| times_two_to(part.cast(), (-exponent).into());
        let real = if W::IS_COMPLEX { lowered(re) } else { fraction.copysign(re.cast()) };
        Self { fraction: W::from_parts(real, lowered(im)), exponent: exponent.into() }
    }

    #[inline]
    pub fn times(self, other: Self) -> Self {
        // The zero in a complex one would make NaN of an infinity.
        let product = match (self.fraction, other.fraction) {
            (one, factor) | (factor, one) if W::IS_COMPLEX && one == W::ONE => factor,
            (left, right) => left.times(right),
        };
        let (real, carry) =
            split_normal(if W::IS_COMPLEX { product.largest_part() } else { product.parts().0 });
        let fraction =
            if W::IS_COMPLEX { product.scaled(two_to(-carry)) } else { W::from_f64(real) };
        Self { fraction, exponent: self.exponent + other.exponent + i64::from(carry) }
    }

    #[inline]
    pub fn value<T: Field>(self) -> T {
        let (re, im) = self.fraction.map_parts(|part| times_two_to(part, self.exponent)).parts();
        T::from_parts(re.cast(), im.cast())
    }
}
