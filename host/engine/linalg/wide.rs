//! The product of matrices of `f32`, `f64` or complex numbers.

use warpmat_kernels::Value;
use warpmat_kernels::linalg::products::Sweep;
use warpmat_kernels::linalg::products::rotations::interleave_rotations;

use super::gemm::gemm;
use super::{Part, Window, window};
use crate::engine::Shipped;
use crate::{Array, ArrayRef, Field, Rank, Result};

/// With so many rows and columns in a result, and terms in its sums, it pays to make a complex product
/// one real one. Tuned on an H100.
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
    let is_large = c.shape()[1..].iter().chain(&a.shape()[2..]).all(|&len| len >= LONG_SIDE);
    let has_complex_scalars = [alpha, beta].iter().any(|it| it.parts().1 != Value::ZERO);
    if const { T::IS_COMPLEX } && (has_complex_scalars || is_large && !has_adjacent_columns(c)) {
        let sums = Array::written_by("gemm", device, c.shape(), |sums| {
            let scalars = [if alpha == T::ZERO { alpha } else { T::ONE }, T::ZERO];
            // SAFETY: as the caller promises.
            unsafe { multiply(scalars, [a, b], sums, parts) }
        })?;
        if beta == T::ZERO { c.zero() } else { c.mul_in_place(beta) }?;
        return if alpha == T::ZERO { Ok(()) } else { c.axpy(alpha, &sums) };
    }
    // SAFETY: as the caller promises, and the borrows keep `c` apart from the factors.
    unsafe {
        if const { T::IS_COMPLEX } && is_large {
            let copy = (!has_adjacent_columns(a)).then(|| a.try_clone()).transpose()?;
            let (a, b) = (copy.as_deref().unwrap_or(a), with_rotations(b)?);
            return gemm(device, real_alpha, as_real(a), as_real(&b), real_beta, as_real(c));
        }
        let [a, b, c] =
            [window(a).only(parts[0]), window(b).only(parts[1]), window(c).only(parts[2])];
        gemm(device, real_alpha, a, b, real_beta, c)
    }
}

fn has_adjacent_columns<T: Field>(matrices: &Batch<T>) -> bool {
    matrices.strides()[2] == 1
}

/// Complex matrices with adjacent columns, as real ones that are twice as wide.
fn as_real<T: Field>(complex: &Batch<T>) -> Window<T::Modulus> {
    let real_parts = window(complex).of_parts(0);
    Window { columns: 2 * real_parts.columns, column_stride: 1, ..real_parts }
}

/// Each row, and after it `i` times that row.
fn with_rotations<T: Field>(complex: &Batch<T>) -> Result<Array<T, Rank<3>>> {
    let (device, shape, source) = (complex.device(), complex.shape(), window(complex).of_parts(0));
    let sweep = Sweep::over(source);
    // SAFETY: the kernel writes every element.
    unsafe {
        let both = Array::uninit("matmul", device, &[shape[0], 2 * shape[1], shape[2]])?;
        let arguments = (window(&both).of_parts(0), source, sweep);
        device.launch(interleave_rotations::<T::Modulus>::kernel(), sweep.blocks(), arguments)?;
        Ok(both)
    }
}
