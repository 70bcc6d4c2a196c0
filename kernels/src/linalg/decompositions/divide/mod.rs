//! The eigenvalues and eigenvectors of a symmetric tridiagonal matrix, by Cuppen's divide and conquer.
//!
//! The matrix is torn into [`leaves`] of one size. Two solved halves make D + ρ z zᵀ, where D holds their eigenvalues, ρ is
//! the element between them, and z the ends of their vectors that meet there. A [`Level`] joins all such pairs:
//!
//! 1. [`deflate`] sets aside what has converged, and leaves distinct poles with weights.
//! 2. [`secular`] finds the eigenvalue above each pole.
//! 3. [`vectors`] finds the z of which those are the exact eigenvalues, as Gu and Eisenstat do, so that its vectors are
//!    orthogonal. A matrix product then applies them to those of the halves.
//!
//! In each, a few lanes take an entry of D and scan all the others, so nothing is sorted or packed.

pub mod deflate;
pub mod leaves;
pub mod secular;
pub mod vectors;

use warpmat_std::prelude::*;

use crate::array::in_batches;
use crate::linalg::factors::pivot::across_team;

pub const THREADS: u32 = 128;
const BATCH: usize = 4;

/// A batch, whose vectors are contiguous.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Tridiagonal {
    pub order: u32,
    /// With the rows that fill the last leaves. Those touch no others, and their eigenvalues are infinite.
    pub padded_order: u32,
    pub diagonal: Global<f64>,
    /// With a place for one more.
    pub beside: Global<f64>,
}

impl Tridiagonal {
    /// The element between `row` and the one above it, or zero if either is missing.
    ///
    /// # Safety
    /// The matrix must exist.
    unsafe fn above(self, matrix: u64, row: u32) -> f64 {
        let beside = self.beside.at(matrix * u64::from(self.order));
        if (1..self.order).contains(&row) { beside.load(row - 1) } else { 0.0 }
    }
}

/// An eigenvalue of a part of the matrix, with the first and the last element of its vector.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Eigenpair {
    value: f64,
    ends: [f64; 2],
}

/// A term of the secular equation, which [`deflate`] may have given no weight.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Pole {
    position: f64,
    weight: f64,
}

/// An entry of z, in its cluster of those whose eigenvalues count as equal.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Member {
    /// Zero if it is negligible. It is then a cluster by itself.
    z: f64,
    /// The sum of the squares of the earlier members.
    earlier: f64,
    /// The first member, whose pole has the weight of all.
    leader: u32,
}

/// A new eigenvalue, which is kept as an offset from the nearer pole, so that its distance from that has all its digits.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Root {
    origin: f64,
    offset: f64,
}

impl Root {
    fn minus(self, position: f64) -> f64 {
        (self.origin - position) + self.offset
    }
}

/// The joins of one size in a batch. Each array has an entry for each padded row.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Level {
    pub matrices: Tridiagonal,
    pub entries: u64,
    /// The rows of two halves.
    pub size: u32,
    /// Those that take an entry: a power of two up to a warp.
    pub lanes: u32,
    /// That of the type of the results.
    pub epsilon: f64,
    /// Ascending in each half.
    pub halves: Global<Eigenpair>,
    pub members: GlobalMut<Member>,
    pub poles: GlobalMut<Pole>,
    pub roots: GlobalMut<Root>,
    /// The position of each entry's leader, with its refitted z as the weight.
    pub terms: GlobalMut<Pole>,
}

impl Level {
    pub fn blocks(self) -> usize {
        (self.entries * u64::from(self.lanes)).div_ceil(THREADS.into()) as usize
    }

    /// This thread's entry. The arrays then start with its join.
    fn entry(self) -> (Self, Entry) {
        let wanted = grid::thread_index() >> self.lanes.trailing_zeros();
        let (entry, lane) = (wanted.min(self.entries - 1), thread::thread_idx_x() % self.lanes);
        let index = (entry % u64::from(self.size)) as u32;
        let first = entry - u64::from(index);
        let (halves, members, poles) =
            (self.halves.at(first), self.members.at(first), self.poles.at(first));
        let (roots, terms) = (self.roots.at(first), self.terms.at(first));
        let (is_real, others) = (wanted < self.entries, (lane, self.size, self.lanes));
        (
            Self { halves, members, poles, roots, terms, ..self },
            Entry { first, index, is_real, others },
        )
    }
}

#[derive(Clone, Copy)]
struct Entry {
    /// That of its join, in the batch.
    first: u64,
    /// In its join.
    index: u32,
    /// One past the end repeats the last, and writes nothing.
    is_real: bool,
    /// This lane's share of the join: the first, the end and the step.
    others: (u32, u32, u32),
}

impl Entry {
    fn is_writer(self) -> bool {
        self.is_real && self.others.0 == 0
    }

    /// Folds what is loaded for each entry of the join, and gives all lanes the same result.
    ///
    /// # Safety
    /// The warp must call it, with a `join` that commutes.
    #[inline(always)]
    unsafe fn scan<V: Copy, A: Copy>(
        self,
        mut total: A,
        load: impl Fn(u32) -> V,
        fold: impl Fn(A, u32, V) -> A,
        join: impl Fn(A, A) -> A,
    ) -> A {
        in_batches::<BATCH, _>(self.others, load, |other, value| total = fold(total, other, value));
        across_team(total, self.others.2, join)
    }
}

fn add<const N: usize>(a: [f64; N], b: [f64; N]) -> [f64; N] {
    crate::array::from_fn(|i| a[i] + b[i])
}
