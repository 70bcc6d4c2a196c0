//! The product of matrices of `f32`, `f64` or complex numbers.

use warpmat_kernels::Value;

use super::gemm::{Parts, gemm, gemm_of_parts};
use super::{Part, window};
use crate::{Array, ArrayRef, Field, Float, Rank, Result, ix};

/// With so many rows and columns in a result, and terms in its sums, it pays to copy the parts of complex
/// factors apart. Tuned on an H100.
const LONG_SIDE: usize = 512;

/// A batch of matrices. One of them goes with each matrix of a longer batch.
pub(super) type Batch<T> = ArrayRef<T, Rank<3>>;

/// `c = alpha a b + beta c`.
///
/// # Safety
/// The three must be on one device, with shapes that agree.
pub(super) unsafe fn multiply<T: Field>(
    [alpha, beta]: [T; 2],
    [a, b]: [&Batch<T>; 2],
    c: &mut Batch<T>,
    parts: [Part; 3],
) -> Result<()> {
    let ((real_alpha, _), (real_beta, _), device) = (alpha.parts(), beta.parts(), a.device());
    if const { T::IS_COMPLEX } && [alpha, beta].iter().any(|it| it.parts().1 != Value::ZERO) {
        let sums = Array::written_by("gemm", device, c.shape(), |sums| {
            let scalars = [if alpha == T::ZERO { alpha } else { T::ONE }, T::ZERO];
            // SAFETY: as the caller promises.
            unsafe { multiply(scalars, [a, b], sums, parts) }
        })?;
        if beta == T::ZERO { c.zero() } else { c.mul_in_place(beta) }?;
        return if alpha == T::ZERO { Ok(()) } else { c.axpy(alpha, &sums) };
    }
    let is_large = c.shape()[1..].iter().chain(&a.shape()[2..]).all(|&len| len >= LONG_SIDE);
    let target = window(c).only(parts[2]);
    // SAFETY: as the caller promises, and the borrows keep `c` apart from the factors.
    unsafe {
        if const { T::IS_COMPLEX } && is_large {
            let planes = [planes(a)?, planes(b)?];
            return gemm_of_parts(
                device,
                real_alpha,
                [split(&planes[0])?, split(&planes[1])?],
                real_beta,
                target,
            );
        }
        gemm(
            device,
            real_alpha,
            window(a).only(parts[0]),
            window(b).only(parts[1]),
            real_beta,
            target,
        )
    }
}

/// All real parts, and then all imaginary ones.
fn planes<T: Field>(complex: &Batch<T>) -> Result<Array<T::Modulus>> {
    complex.parts("matmul")?.permute(&[3, 0, 1, 2])?.try_clone()
}

fn split<F: Float>(planes: &Array<F>) -> Result<Parts<F>> {
    let (real, imaginary) = (window(&planes.slice(ix![0])?), window(&planes.slice(ix![1])?));
    Ok(Parts { real, imaginary, sign: F::ONE })
}
