//! The vector work of conjugate gradients. A step is the product with the direction, and then each [`Phase`].

use warpmat_std::prelude::*;

use super::iteration::{Progress, Status, THREADS, Turn, sweep};
use crate::Real;

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Phase {
    /// Finds how far to go along the direction. Step 0 has none.
    Measure,
    /// Goes there.
    Descend,
    /// Takes the next direction.
    Bend,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Scalars {
    /// The residual times its preconditioned self.
    weighted_square: f64,
    distance: f64,
    /// How much of the old direction the next one keeps.
    kept: f64,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Vectors<T> {
    pub len: u64,
    pub solution: GlobalMut<T>,
    pub residual: GlobalMut<T>,
    pub direction: GlobalMut<T>,
    /// The matrix times the direction.
    pub product: GlobalMut<T>,
    /// Unless it is null, the inverse of the diagonal.
    pub weights: Global<T>,
}

impl<T: Real> Vectors<T> {
    /// # Safety
    /// The index must be below `len`.
    unsafe fn weight(&self, index: u64) -> T {
        if self.weights.address() == 0 { T::ONE } else { self.weights.load(index) }
    }
}

/// # Safety
/// The turn must be valid, and each vector have `len` elements.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn advance_cg<T: Real>(vectors: Vectors<T>, phase: Phase, turn: Turn<Scalars>) {
    let progress = turn.progress.load(0);
    if progress.status != Status::Running {
        return;
    }
    match phase {
        Phase::Measure => measure(vectors, turn, progress),
        Phase::Descend => descend(vectors, turn, progress.scalars),
        Phase::Bend => bend(vectors, T::from_f64(progress.scalars.kept)),
    }
}

/// # Safety
/// As for [`advance_cg()`].
unsafe fn measure<T: Real>(vectors: Vectors<T>, turn: Turn<Scalars>, progress: Progress<Scalars>) {
    let load = |index| [vectors.direction.load(index), vectors.product.load(index)];
    let sums = sweep(vectors.len, load, |_, [direction, product]| {
        [direction.cast::<f64>() * product.cast::<f64>(), 0.0]
    });
    turn.conclude(sums, |[curvature, _]| {
        let status = match curvature {
            _ if !curvature.is_finite() => Status::NotFinite,
            _ if curvature <= 0.0 => Status::NotPositiveDefinite,
            _ => Status::Running,
        };
        let distance = progress.scalars.weighted_square / curvature;
        Progress { status, scalars: Scalars { distance, ..progress.scalars }, ..progress }
    });
}

/// # Safety
/// As for [`advance_cg()`].
unsafe fn descend<T: Real>(vectors: Vectors<T>, turn: Turn<Scalars>, old: Scalars) {
    let (Vectors { solution, residual, direction, product, .. }, distance) =
        (vectors, T::from_f64(old.distance));
    let load = |i| {
        [solution.load(i), residual.load(i), direction.load(i), product.load(i), vectors.weight(i)]
    };
    let sums = sweep(vectors.len, load, |index, [x, r, p, q, weight]| {
        let r = r.minus_product(distance, q);
        solution.store(index, x.plus_product(distance, p));
        residual.store(index, r);
        let square = r.cast::<f64>() * r.cast::<f64>();
        [square, square * weight.cast::<f64>()]
    });
    turn.conclude(sums, |[square, weighted_square]| {
        let status = match square.sqrt() {
            norm if !norm.is_finite() => Status::NotFinite,
            norm if norm <= turn.goal => Status::Converged,
            _ => Status::Running,
        };
        let kept = if turn.step == 0 { 0.0 } else { weighted_square / old.weighted_square };
        Progress { status, steps: turn.step, scalars: Scalars { weighted_square, kept, ..old } }
    });
}

/// # Safety
/// As for [`advance_cg()`].
unsafe fn bend<T: Real>(vectors: Vectors<T>, kept: T) {
    let Vectors { residual, direction, .. } = vectors;
    let load = |index| [residual.load(index), direction.load(index), vectors.weight(index)];
    sweep(vectors.len, load, |index, [r, p, weight]| {
        direction.store(index, (r * weight).plus_product(kept, p));
        [0.0; 2]
    });
}
