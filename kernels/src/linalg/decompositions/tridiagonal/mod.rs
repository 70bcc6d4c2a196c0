//! Reduces a Hermitian matrix to a real tridiagonal one, by reflections on both sides.
//!
//! With H = I - v vᴴ, H A H is A - v wᴴ - w vᴴ, where w follows from y = A v. So each step needs that product, and the
//! next column, from which the next v follows. The [`streamed`] kernels read the matrix for it once a step, until what is
//! left fits the shared memory of the whole card, and is [`resident`] there.

pub mod resident;
pub mod streamed;

use warpmat_std::memory::{Ptr, Writable};
use warpmat_std::prelude::*;

use super::reflector::{polar, reflected};
use super::{Reflector, real_product, square};
use crate::array::in_batches;
use crate::{Field, Scalar, Value};

pub const THREADS: u32 = 512;

/// What the reduction writes. All is contiguous.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Reduction<T> {
    pub order: u32,
    pub diagonal: GlobalMut<f64>,
    /// With a zero at the end.
    pub beside: GlobalMut<f64>,
    /// Row `k + 1` is the stored [`Reflector`] of column `k`. All `order + 1` rows start as zeros.
    pub reflectors: GlobalMut<T>,
    /// For complex numbers, what each axis is multiplied by to make the result real.
    pub phases: GlobalMut<T>,
}

impl<T: Field> Reduction<T> {
    pub fn of_batch(self, matrix: u64) -> Self {
        let (order, first) = (self.order, matrix * u64::from(self.order));
        let (diagonal, beside, phases) =
            (self.diagonal.at(first), self.beside.at(first), self.phases.at(first));
        Self {
            order,
            diagonal,
            beside,
            phases,
            reflectors: self.reflectors.at(first * u64::from(order + 1)),
        }
    }

    /// That of the column before `k`.
    pub fn reflector_before(self, k: u32) -> GlobalMut<T> {
        self.reflectors.at(u64::from(k) * u64::from(self.order))
    }

    /// # Safety
    /// One thread must call it for each column in turn.
    unsafe fn note(self, k: u32, (diagonal, beside): (T::Part, T)) {
        self.diagonal.store(k, diagonal.cast());
        if !T::IS_COMPLEX {
            return self.beside.store(k, beside.parts().0.cast());
        }
        let ((size, turn), phase) =
            (polar(beside), if k == 0 { T::ONE } else { self.phases.load(k) });
        self.beside.store(k, size.cast());
        self.phases.store(k, phase);
        if k + 1 < self.order {
            self.phases.store(k + 1, polar(phase.times(turn)).1);
        }
    }
}

/// Finishes the reflection `v`, and finds that of column `k`. From row `k` to `end`, the product `y` becomes w, and that
/// `column` of the matrix before the reflection becomes the next v. Returns the elements on and beside the diagonal.
///
/// # Safety
/// The block must call it, with those rows written before a barrier.
#[inline(always)]
unsafe fn advance<T: Field, const BATCH: usize>(
    [v, y, column]: [Ptr<T, impl Writable>; 3],
    k: u32,
    end: u32,
) -> (T::Part, T) {
    let own = (k + thread::thread_idx_x(), end, thread::block_dim_x());
    let total = |sum| block::reduce(sum, T::Part::ZERO, Value::plus);
    let (first, mut sum) = ([v.load(k), y.load(k), column.load(k)], T::Part::ZERO);
    in_batches::<BATCH, _>(own, |i| [v.load(i), y.load(i)], |_, [v, y]| sum += real_product(v, y));
    let excess = total(sum) * Value::from_f32(0.5);

    let pair = |v: T, y: T| [v, y.minus(v.scaled(excess))];
    let (top, head, mut tail) = (pair(first[0], first[1]), shared![T; 1], T::Part::ZERO);
    in_batches::<BATCH, _>(
        own,
        |i| [v.load(i), y.load(i), column.load(i)],
        |i, [v, product, old]| {
            let new = reflected(old, pair(v, product), top);
            y.store(i, pair(v, product)[1]);
            column.store(i, new);
            if i > k + 1 {
                tail += square(new);
            } else if i == k + 1 {
                head.store(0, new);
            }
        },
    );
    let tail = total(tail);

    let reflector = Reflector::new(if k + 1 < end { head.load(0) } else { T::ZERO }, tail);
    let [head, scale] = reflector.stored();
    in_batches::<BATCH, _>(
        own,
        |i| column.load(i),
        |i, new| {
            let above = if i == k { T::ZERO } else { head };
            column.store(i, if i > k + 1 { new.times(scale) } else { above });
        },
    );
    (reflected(first[2], top, top).parts().0, reflector.image)
}
