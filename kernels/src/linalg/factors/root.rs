//! The square root of a pivot, by way of its reciprocal, which is what scales the column.

use crate::Real;

pub fn reciprocal_root<T: Real>(x: T) -> T {
    let guess = x.rsqrt();
    if size_of::<T>() == size_of::<f64>() {
        return guess;
    }
    // The hardware's f32 guess may be 2 ulp off: one step of Newton's method.
    (-x * guess).mul_add(guess, T::ONE).mul_add(guess * T::from_f32(0.5), guess)
}

/// That of a perfect square is exact. It is NaN unless `x` is a positive finite number.
pub fn root<T: Real>(x: T, reciprocal: T) -> T {
    let guess = x * reciprocal;
    (-guess).mul_add(guess, x).mul_add(reciprocal * T::from_f32(0.5), guess)
}
