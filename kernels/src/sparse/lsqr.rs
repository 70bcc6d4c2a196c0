//! The vector work of Paige and Saunders' LSQR.
//!
//! Products with the matrix and its transpose grow two orthonormal bases, between which it is bidiagonal, with `alpha` on
//! the diagonal and `beta` below. A rotation a step solves that small problem, and moves the solution along.

use warpmat_std::prelude::*;

use super::iteration::{Progress, Status, THREADS, Turn, sweep};
use crate::Real;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Phase {
    /// After the product with the right vector, or in step 0 with the residual in its place.
    Left,
    NormaliseLeft,
    /// After the transpose's product with the left vector.
    Right,
    /// Normalises that, and moves the solution.
    Advance,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Scalars {
    alpha: f64,
    beta: f64,
    /// What the rotations have left of the last diagonal element.
    pivot: f64,
    residual_norm: f64,
    distance: f64,
    /// How much of the old direction the next one loses.
    dropped: f64,
    /// An estimate from below.
    pub matrix_norm: f64,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Vectors<T> {
    pub shape: [u64; 2],
    /// As long as a column.
    pub left: GlobalMut<T>,
    /// These three are as long as a row.
    pub right: GlobalMut<T>,
    pub direction: GlobalMut<T>,
    pub solution: GlobalMut<T>,
    /// The one that the phase comes after.
    pub product: Global<T>,
}

/// It also stops once the residual is orthogonal to the columns, to within `tolerance`.
///
/// # Safety
/// The turn must be valid, and each vector have its length.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn advance_lsqr<T: Real>(
    vectors: Vectors<T>,
    phase: Phase,
    turn: Turn<Scalars>,
    tolerance: f64,
) {
    let progress = turn.progress.load(0);
    let (old, [rows, columns]) = (progress.scalars, vectors.shape);
    match phase {
        // The step that stops still moves the solution.
        Phase::Advance if progress.steps == turn.step => advance(vectors, old),
        Phase::Advance => {}
        _ if progress.status != Status::Running => {}
        Phase::NormaliseLeft => normalise(vectors.left, rows, old.beta),
        Phase::Left | Phase::Right => {
            let is_left = phase == Phase::Left;
            let (basis, len, overlap) = if is_left {
                (vectors.left, rows, old.alpha)
            } else {
                (vectors.right, columns, old.beta)
            };
            let sums = orthogonalise(basis, vectors.product, len, T::from_f64(overlap));
            turn.conclude(sums, |[square, _]| match is_left {
                true => Progress { scalars: Scalars { beta: square.sqrt(), ..old }, ..progress },
                false => rotated(old, square.sqrt(), turn, tolerance),
            });
        }
    }
}

/// Replaces the `basis` vector by the `product` less its `overlap` with that, and sums the squares.
///
/// # Safety
/// Both must have `len` elements.
unsafe fn orthogonalise<T: Real>(
    basis: GlobalMut<T>,
    product: Global<T>,
    len: u64,
    overlap: T,
) -> [f64; 2] {
    let load = |index| [product.load(index), basis.load(index)];
    sweep(len, load, |index, [product, old]| {
        let new = product.minus_product(overlap, old);
        basis.store(index, new);
        [new.cast::<f64>() * new.cast::<f64>(), 0.0]
    })
}

/// A vector of norm zero stays so.
fn inverse<T: Real>(norm: f64) -> T {
    T::from_f64(if norm > 0.0 { 1.0 / norm } else { 0.0 })
}

/// # Safety
/// It must have `len` elements.
unsafe fn normalise<T: Real>(vector: GlobalMut<T>, len: u64, norm: f64) {
    let factor: T = inverse(norm);
    sweep(
        len,
        |index| vector.load(index),
        |index, value| {
            vector.store(index, value * factor);
            [0.0; 2]
        },
    );
}

fn rotated(old: Scalars, alpha: f64, turn: Turn<Scalars>, tolerance: f64) -> Progress<Scalars> {
    let (scalars, cosine) = if turn.step == 0 {
        (Scalars { alpha, pivot: alpha, residual_norm: old.beta, matrix_norm: alpha, ..old }, 1.0)
    } else {
        let diagonal = GpuFloat::hypot(old.pivot, old.beta);
        let (cosine, sine) = (old.pivot / diagonal, old.beta / diagonal);
        let scalars = Scalars {
            alpha,
            beta: old.beta,
            pivot: -cosine * alpha,
            residual_norm: sine * old.residual_norm,
            distance: cosine * old.residual_norm / diagonal,
            dropped: sine * alpha / diagonal,
            matrix_norm: old.matrix_norm.max(GpuFloat::hypot(old.alpha, old.beta)),
        };
        (scalars, cosine)
    };
    let is_orthogonal = (alpha * cosine).abs() <= tolerance * scalars.matrix_norm;
    let status = if !(alpha + old.beta).is_finite() {
        Status::NotFinite
    } else if scalars.residual_norm <= turn.goal || is_orthogonal {
        Status::Converged
    } else {
        Status::Running
    };
    Progress { status, steps: turn.step, scalars }
}

/// # Safety
/// As for [`advance_lsqr()`].
unsafe fn advance<T: Real>(
    Vectors { shape, right, direction, solution, .. }: Vectors<T>,
    scalars: Scalars,
) {
    let factor: T = inverse(scalars.alpha);
    let (distance, dropped) = (T::from_f64(scalars.distance), T::from_f64(scalars.dropped));
    let load = |index| [right.load(index), direction.load(index), solution.load(index)];
    sweep(shape[1], load, |index, [v, w, x]| {
        right.store(index, v * factor);
        solution.store(index, x.plus_product(distance, w));
        direction.store(index, (v * factor).minus_product(dropped, w));
        [0.0; 2]
    });
}
