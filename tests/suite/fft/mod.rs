//! Fourier transforms and convolution.

mod convolve;
mod exact;
mod large;
mod lengths;
mod options;
mod tables;

use warpmat::{Array, ArrayRef, Complex, Device, Field, Result};

use crate::common::values;

type C64 = Complex<f64>;

/// Seeded numbers that every type holds exactly. A real type gets no imaginary parts.
fn noise<T: Field>(len: usize, seed: u64) -> Vec<C64> {
    let parts = values::<f32>(2 * len, seed);
    let number =
        |&[re, im]: &[f32; 2]| C64::new(re.into(), if T::IS_COMPLEX { im.into() } else { 0.0 });
    parts.as_chunks().0.iter().map(number).collect()
}

fn narrowed<T: Field>(numbers: &[C64]) -> Vec<T> {
    use warpmat_kernels::Value;
    numbers.iter().map(|z| T::from_parts(Value::from_f64(z.re), Value::from_f64(z.im))).collect()
}

fn upload<T: Field>(dev: &Device, shape: &[usize], numbers: &[C64]) -> Result<Array<T>> {
    dev.array(shape, &narrowed(numbers))
}

fn download<T: Field, R>(array: &ArrayRef<T, R>) -> Result<Vec<C64>> {
    use warpmat_kernels::Scalar;
    Ok(array.to_vec()?.iter().map(|z| C64::new(z.parts().0.cast(), z.parts().1.cast())).collect())
}

/// In the 2-norm, within two epsilons and half of one for each doubling of `len`.
#[track_caller]
fn assert_accurate<T: Field>(
    found: &ArrayRef<T>,
    expected: &[C64],
    len: usize,
    context: impl std::fmt::Debug,
) {
    let epsilon = if size_of::<T::Modulus>() == 4 { f32::EPSILON.into() } else { f64::EPSILON };
    let error = relative_error(&download(found).unwrap(), expected) / epsilon;
    let limit = 2.0 + (len as f64).log2() / 2.0;
    assert!(
        error <= limit,
        "{error:.1} epsilons are past {limit:.1}, for {found:?} in {context:?}"
    );
}

fn relative_error(found: &[C64], expected: &[C64]) -> f64 {
    assert_eq!(found.len(), expected.len());
    let error: f64 = found.iter().zip(expected).map(|(a, b)| (a - b).norm_sqr()).sum();
    if error == 0.0 {
        0.0
    } else {
        (error / expected.iter().map(C64::norm_sqr).sum::<f64>()).sqrt()
    }
}
