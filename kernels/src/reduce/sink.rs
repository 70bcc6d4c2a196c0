//! Where a reduction's results go. Choosing their form at run time saves compiled instances.

use warpmat_std::GlobalMut;

use super::{Candidate, MeanSpread, Tally, Total};

/// One array of results, or two.
pub trait Sink<V>: Copy + Send + Sync + 'static {
    /// Stores one output, given its offset in each array.
    ///
    /// # Safety
    /// Each offset must lie in its array, and be this thread's own.
    unsafe fn store(self, offsets: [i64; 2], value: V);
}

impl<V: Copy + 'static> Sink<V> for GlobalMut<V> {
    #[inline]
    unsafe fn store(self, [offset, _]: [i64; 2], value: V) {
        GlobalMut::store(self, offset, value);
    }
}

/// An array of floats of either size.
#[derive(Clone, Copy, Debug)]
#[repr(C, u32)]
pub enum Reals {
    Unwanted,
    F32(GlobalMut<f32>),
    F64(GlobalMut<f64>),
}

impl Sink<f64> for Reals {
    #[inline]
    unsafe fn store(self, [offset, _]: [i64; 2], value: f64) {
        match self {
            Self::Unwanted => {}
            Self::F32(array) => array.store(offset, value as f32),
            Self::F64(array) => array.store(offset, value),
        }
    }
}

impl Sink<MeanSpread> for [Reals; 2] {
    #[inline]
    unsafe fn store(self, [first, second]: [i64; 2], value: MeanSpread) {
        self[0].store([first, 0], value.mean);
        self[1].store([second, 0], value.spread);
    }
}

/// What is wanted of a total of integers.
#[derive(Clone, Copy, Debug)]
#[repr(C, u32)]
pub enum Totals {
    Wrapped(GlobalMut<u64>),
    /// Only one, and after it 1 if it is exact, or else 0.
    Checked(GlobalMut<u64>),
    Means(Reals),
}

impl Sink<Total> for Totals {
    #[inline]
    unsafe fn store(self, offsets @ [offset, _]: [i64; 2], total: Total) {
        match self {
            Self::Wrapped(array) => array.store(offset, total.wrapped),
            Self::Checked(pair) => pair.store_array(0, [total.wrapped, total.is_exact.into()]),
            Self::Means(means) => means.store(offsets, total.mean),
        }
    }
}

/// Keeps where the extremes are.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Positions(pub GlobalMut<i64>);

impl<T> Sink<Candidate<T>> for Positions {
    #[inline]
    unsafe fn store(self, [offset, _]: [i64; 2], value: Candidate<T>) {
        self.0.store(offset, value.position as i64);
    }
}

/// What is asked about the elements that are not zero.
#[derive(Clone, Copy, Debug)]
#[repr(C, u32)]
pub enum Answers {
    Count(GlobalMut<i64>),
    Any(GlobalMut<bool>),
    All(GlobalMut<bool>),
}

impl Sink<Tally> for Answers {
    #[inline]
    unsafe fn store(self, [offset, _]: [i64; 2], tally: Tally) {
        match self {
            Self::Count(array) => array.store(offset, tally.nonzero as i64),
            Self::Any(array) => array.store(offset, tally.any()),
            Self::All(array) => array.store(offset, tally.all()),
        }
    }
}
