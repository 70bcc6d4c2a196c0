//! What a row program computes with.

use core::marker::PhantomData;

use super::parameter::Read;
use super::team::{PACK, Place, Team};
use crate::array::from_fn;
use crate::instances::catalogue::Ddof;
use crate::ops::reducers::{
    Accumulated, Batch, CountNonzero, Extreme, LogSumExp, Measured, Moments, Ordered, Question,
    Reducer, Statistic, Sum,
};
use crate::{Real, Scalar};

/// A whole row of elements `T`, in the closure of `gpu!(.. .rows(..))`.
///
/// It is a cheap handle, and `Copy`. [`map`](Self::map), [`zip`](Self::zip) and the operators `+`, `-`, `*`
/// and `/`, with a row or a number on either side, give other rows without storing anything. The
/// reductions give numbers. `E` tells how the elements come about: a function that takes any row takes a
/// `Row<T, impl Elements<T>>`.
///
/// The closure of an element may use the program's numbers, but no row.
#[derive(Clone, Copy)]
pub struct Row<T, E = Read<T>> {
    pub(super) team: Team,
    pub(super) elements: E,
    /// Not `Sync`, which keeps it from the closures of elements.
    element: PhantomData<*const T>,
}

/// How the elements of a [`Row`] come about. It is sealed.
pub trait Elements<T>: Sealed<T> {}

pub trait Sealed<T>: Copy {
    /// # Safety
    /// It must be a place of the row's team.
    unsafe fn pack(&self, place: Place) -> [T; PACK];
}

/// The elements that a closure makes of those of two rows.
#[derive(Clone, Copy)]
pub struct Zipped<A, B, F, T, U>(A, B, F, PhantomData<(T, U)>);

impl<A: Elements<T>, B: Elements<U>, F: Fn(T, U) -> V + Copy, T: Copy, U: Copy, V: Copy> Elements<V>
    for Zipped<A, B, F, T, U>
{
}

impl<A: Elements<T>, B: Elements<U>, F: Fn(T, U) -> V + Copy, T: Copy, U: Copy, V: Copy> Sealed<V>
    for Zipped<A, B, F, T, U>
{
    #[inline(always)]
    unsafe fn pack(&self, place: Place) -> [V; PACK] {
        let (a, b) = (self.0.pack(place), self.1.pack(place));
        from_fn(|i| self.2(a[i], b[i]))
    }
}

/// The elements of a row that holds its own indices.
#[derive(Clone, Copy)]
pub struct Indices;

impl Elements<usize> for Indices {}

impl Sealed<usize> for Indices {
    #[inline(always)]
    unsafe fn pack(&self, place: Place) -> [usize; PACK] {
        from_fn(|i| place.index(i) as usize)
    }
}

#[allow(clippy::len_without_is_empty, reason = "a program is the same for no elements")]
impl<T: Copy, E: Elements<T>> Row<T, E> {
    #[inline(always)]
    pub(super) fn new(team: Team, elements: E) -> Self {
        Self { team, elements, element: PhantomData }
    }

    /// The number of elements.
    #[inline(always)]
    pub fn len(self) -> usize {
        self.team.len as usize
    }

    /// The row 0, 1, 2 and so on.
    #[inline(always)]
    pub fn indices(self) -> Row<usize, Indices> {
        Row::new(self.team, Indices)
    }

    /// What `change` makes of each element.
    #[inline(always)]
    pub fn map<U: Copy>(self, change: impl Fn(T) -> U + Copy + Sync) -> Row<U, impl Elements<U>> {
        self.zip(self.indices(), move |element, _| change(element))
    }

    /// What `join` makes of each element and that of `other`.
    #[inline(always)]
    pub fn zip<U: Copy, V: Copy, B: Elements<U>, F: Fn(T, U) -> V + Copy + Sync>(
        self,
        other: Row<U, B>,
        join: F,
    ) -> Row<V, Zipped<E, B, F, T, U>> {
        Row::new(self.team, Zipped(self.elements, other.elements, join, PhantomData))
    }

    #[inline(always)]
    fn reduce<R: Reducer<Item = T>>(self, reducer: R) -> R::Output {
        let mut state = reducer.identity();
        // SAFETY: the places are the team's, and all its lanes come here together.
        unsafe {
            self.team.for_each(|place| {
                let batch = Batch::leading(self.elements.pack(place), place.count);
                let spacing = place.index(1).wrapping_sub(place.index(0));
                state = reducer.fold(state, batch, |slot| {
                    place.index(0).wrapping_add(spacing.wrapping_mul(slot.into()))
                });
            });
            reducer.finish(self.team.merge(&reducer, state), self.team.len)
        }
    }
}

impl<E: Elements<bool>> Row<bool, E> {
    /// How many elements are true.
    #[inline(always)]
    pub fn count(self) -> usize {
        self.reduce(CountNonzero::new(Question::Count)).0 as usize
    }
}

/// The reductions of floats, which are as accurate as those of arrays.
impl<T: Real + Accumulated + Ordered + Measured, E: Elements<T>> Row<T, E> {
    /// The sum; 0 of no elements.
    #[inline(always)]
    pub fn sum(self) -> T {
        self.reduce(Sum::TOTAL).cast()
    }

    /// The mean; NaN of no elements.
    #[inline(always)]
    pub fn mean(self) -> T {
        self.reduce(Sum::MEAN).cast()
    }

    /// The sum of the products with the elements of `other`.
    #[inline(always)]
    pub fn dot(self, other: Row<T, impl Elements<T>>) -> T {
        (self * other).sum()
    }

    /// The variance; NaN unless there are more than `ddof` elements.
    #[inline(always)]
    pub fn var(self, ddof: Ddof) -> T {
        self.reduce(Moments::new(Statistic::Variance, ddof.0)).statistic.cast()
    }

    /// The standard deviation: the root of [`var`](Self::var).
    #[inline(always)]
    pub fn sd(self, ddof: Ddof) -> T {
        self.reduce(Moments::new(Statistic::Sd, ddof.0)).statistic.cast()
    }

    /// `ln(sum(exp(x)))`, with no overflow on the way; minus infinity of no elements.
    #[inline(always)]
    pub fn log_sum_exp(self) -> T {
        self.reduce(LogSumExp::default())
    }

    /// The least element, or NaN if there is one; infinity of no elements.
    #[inline(always)]
    pub fn min(self) -> T {
        if self.len() == 0 { T::HIGHEST } else { self.reduce(Extreme::MIN) }
    }

    /// The greatest element, or NaN if there is one; minus infinity of no elements.
    #[inline(always)]
    pub fn max(self) -> T {
        if self.len() == 0 { T::LOWEST } else { self.reduce(Extreme::MAX) }
    }

    /// The index of the first least element, or of the first NaN.
    ///
    /// # Panics
    /// If there are no elements.
    #[inline(always)]
    pub fn argmin(self) -> usize {
        assert!(self.len() > 0, "an empty row has no least element");
        self.reduce(Extreme::MIN.position()).position as usize
    }

    /// The index of the first greatest element, or of the first NaN.
    ///
    /// # Panics
    /// If there are no elements.
    #[inline(always)]
    pub fn argmax(self) -> usize {
        assert!(self.len() > 0, "an empty row has no greatest element");
        self.reduce(Extreme::MAX.position()).position as usize
    }
}
