//! QR, eigenvalues and singular values: the parts that are not matrix products.
//!
//! All work on matrices in [`units`] that make their largest element about one. So no square overflows, and one
//! that underflows is negligible.

pub mod bidiagonal;
pub mod divide;
pub mod qr_panel;
mod reflector;
pub mod small;
pub mod tridiagonal;
pub mod units;

pub use reflector::Reflector;

use crate::{Field, Real};

/// A sum of squares below this counts as zero, as underflow may have spoilt it.
fn least_square<F: Real>() -> F {
    F::MIN_POSITIVE / F::EPSILON
}

/// The real part of the conjugate of `a` times `b`.
fn real_product<T: Field>(a: T, b: T) -> T::Part {
    let ((a_re, a_im), (b_re, b_im)) = (a.parts(), b.parts());
    if T::IS_COMPLEX { a_re * b_re + a_im * b_im } else { a_re * b_re }
}

fn square<T: Field>(value: T) -> T::Part {
    real_product(value, value)
}

fn real<T: Field>(part: T::Part) -> T {
    T::from_parts(part, crate::Value::ZERO)
}
