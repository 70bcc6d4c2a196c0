//! Dense linear algebra.
//!
//! Its routines work on [`Window`]s, which borrow nothing, so that a factorisation can hand them
//! several parts of one matrix.

mod balance;
pub(crate) mod cholesky;
pub(crate) mod cholesky_inverse;
pub(crate) mod condition;
pub(crate) mod decompositions;
pub(crate) mod determinant;
pub(crate) mod deviations;
pub(crate) mod elimination;
mod gemm;
mod gemv;
pub(crate) mod lu;
mod narrow;
pub(crate) mod product;
pub(crate) mod square;
mod substitution;
mod thin;
mod tiling;
pub(crate) mod triangular;
mod tuning;
pub(crate) mod verdict;
mod wide;

pub(crate) use warpmat_kernels::linalg::products::{Part, Window};

use gemm::gemm;
use substitution::solve;
use warpmat_std::GlobalMut;

use crate::{ArrayRef, Storable, Triangle};

/// A matrix, a batch of them, or a vector as a column. Only whoever holds the array mutably may
/// write through it.
pub(crate) fn window<T: Storable, R>(array: &ArrayRef<T, R>) -> Window<T> {
    let data = GlobalMut::from_address(array.data().address());
    let axis = |axis: usize| (array.shape()[axis] as i64, array.strides()[axis] as i64);
    let ((count, batch_stride), (rows, row_stride), (columns, column_stride)) = match array.rank() {
        1 => ((1, 0), axis(0), (1, 0)),
        2 => ((1, 0), axis(0), axis(1)),
        _ => (axis(0), axis(1), axis(2)),
    };
    // A batch of one goes with each matrix of a longer one.
    let batch_stride = if count == 1 { 0 } else { batch_stride };
    Window::new(data, [rows, columns], [row_stride, column_stride]).batched(count, batch_stride)
}

impl Triangle {
    pub(crate) fn part(self) -> Part {
        match self {
            Self::Upper => Part::UPPER,
            Self::Lower => Part::LOWER,
        }
    }
}
