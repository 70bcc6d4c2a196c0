//! Functions of complex numbers, with the cuts of C and NumPy: the sign of a zero picks the side.

use core::f64::consts::LN_2;

use warpmat_std::GpuFloat;

use super::Operation;
use super::exponent::{split, times_two_to};
use crate::{Complex, Field, Real, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum OfComplex {
    Exp,
    ExpM1,
    Ln,
    Ln1p,
    Sqrt,
}

impl<F: Real> Operation<Complex<F>> for OfComplex {
    type Inputs = (Complex<F>, (), ());
    type Output = Complex<F>;
    const IS_LONG: bool = true;

    fn apply(self, (z, ..): Self::Inputs) -> Complex<F> {
        match self {
            Self::Exp | Self::ExpM1 => exp(z, self == Self::ExpM1),
            Self::Ln | Self::Ln1p => ln(z, self == Self::Ln1p),
            Self::Sqrt => sqrt(z),
        }
    }
}

/// `z` over its absolute value, or zero. Beside an infinite part, a finite one counts for nothing.
pub fn direction<F: Real>(z: Complex<F>) -> Complex<F> {
    let near_one = if z.largest_part() == F::HIGHEST {
        z.map_parts(|part| {
            if part.abs() == F::HIGHEST { part.greatest(-F::ONE).least(F::ONE) } else { F::ZERO }
        })
    } else {
        shifted(z, -split(z.largest_part()).1)
    };
    let length = (near_one.re * near_one.re + near_one.im * near_one.im).sqrt();
    if z == Value::ZERO { z } else { near_one.map_parts(|part| part / length) }
}

fn shifted<F: Real>(z: Complex<F>, exponent: i32) -> Complex<F> {
    z.map_parts(|part| F::from_f64(times_two_to(part.cast(), exponent.into())))
}

fn exp<F: Real>(z: Complex<F>, takes_one_off: bool) -> Complex<F> {
    let (one, half) = (F::ONE, F::from_f32(0.5));
    let (sin, cos) = z.im.sin_cos();
    // In two factors, as the length may overflow where a part does not.
    let root = (z.re * half).exp();
    let part = |of_circle: F| match of_circle {
        _ if of_circle == F::ZERO => of_circle,
        _ if root == F::ZERO && of_circle.is_nan() => root,
        _ => of_circle * root * root,
    };
    let real = if z.re == F::HIGHEST && cos.is_nan() {
        z.re
    } else if !takes_one_off {
        part(cos)
    } else if z.re.abs() < one && cos > half {
        z.re.exp_m1().mul_add(cos, -sin * sin / (one + cos))
    } else {
        part(cos) - one
    };
    Complex::new(real, part(sin))
}

fn ln<F: Real>(z: Complex<F>, adds_one: bool) -> Complex<F> {
    let (one, half) = (F::ONE, F::from_f32(0.5));
    let whole = if adds_one { Complex::new(z.re + one, z.im) } else { z };
    let (large, small) = (whole.largest_part(), whole.re.abs().least(whole.im.abs()));
    let real = if half < large && large < one + half {
        // The logarithm is near zero, so the square of the length less one keeps the digits.
        let (excess, other) =
            if adds_one && whole.re > half { (z.re, z.im) } else { (large - one, small) };
        other.mul_add(other, excess.mul_add(excess, excess + excess)).ln_1p() * half
    } else {
        let exponent = split(large).1;
        F::from_i32(exponent).mul_add(F::from_f64(LN_2), shifted(whole, -exponent).modulus().ln())
    };
    Complex::new(real, GpuFloat::atan2(whole.im, whole.re))
}

fn sqrt<F: Real>(z: Complex<F>) -> Complex<F> {
    let with_sign = |magnitude: F| F::from_f64(magnitude.cast::<f64>().copysign(z.im.cast()));
    if z.im.abs() == F::HIGHEST {
        return Complex::new(F::HIGHEST, z.im);
    }
    let (half, half_exponent) = (F::from_f32(0.5), split(z.largest_part()).1 / 2);
    let near_one = shifted(z, -2 * half_exponent);
    let larger = ((near_one.re.abs() + near_one.modulus()) * half).sqrt();
    let larger = F::from_f64(times_two_to(larger.cast(), half_exponent.into()));
    let smaller = if larger == F::ZERO { larger } else { z.im.abs() / (larger + larger) };
    let (real, imaginary) = if z.re < F::ZERO { (smaller, larger) } else { (larger, smaller) };
    Complex::new(real, with_sign(imaginary))
}
