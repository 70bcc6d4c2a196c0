//! Sorting within segments.

use std::ops::Deref;

use super::Jagged;
use crate::engine::scan::offsets_from_counts;
use crate::engine::sort::LineSort;
use crate::{ArrayRef, Direction, Element, Rank, Result, Storable, Vector, ix};

impl<T: Element, V: Deref<Target = ArrayRef<T, Rank<1>>>> Jagged<T, V> {
    /// Each segment, sorted as by [`ArrayRef::sort`].
    ///
    /// # Errors
    /// If a segment may have 2^32 elements or more.
    pub fn sort(&self, direction: Direction) -> Result<Jagged<T>> {
        self.with_values(self.line_sort("sort", direction)?.keys()?.into_retyped())
    }

    /// The places of each segment's elements in sorted order. The sort is stable.
    ///
    /// # Errors
    /// As [`sort`](Self::sort).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let j = warpmat::Jagged::from_rows(&dev, &[vec![7, 3, 5], vec![2, 1]])?;
    /// let order = j.argsort(warpmat::Direction::Ascending)?;
    /// assert_eq!(order.to_rows()?, [vec![1, 2, 0], vec![1, 0]]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn argsort(&self, direction: Direction) -> Result<Jagged<i64>> {
        self.with_values(self.line_sort("argsort", direction)?.order()?)
    }

    /// The first `k` of each sorted segment, or all of a shorter one, and their places. Waits to learn their number.
    ///
    /// # Errors
    /// As [`sort`](Self::sort).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let j = warpmat::Jagged::from_rows(&dev, &[vec![7, 3, 5], vec![2]])?;
    /// let (best, places) = j.top_k(2, warpmat::Direction::Descending)?;
    /// assert_eq!((best.to_rows()?, places.to_rows()?), (vec![vec![7, 5], vec![2]], vec![vec![0, 2], vec![0]]));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn top_k(&self, k: usize, direction: Direction) -> Result<(Jagged<T>, Jagged<i64>)> {
        let (sorted, order) = self.line_sort("top_k", direction)?.keys_and_order()?;
        let k = k.min(self.segments.length_bound());
        let offsets = offsets_from_counts(&self.lengths()?.minimum(k as i64)?)?;
        let len = offsets.slice(ix![-1])?.item()? as usize;
        let places = Jagged::from_sound_offsets(self.device().zeros::<i64, _>([len])?, offsets, k)?;
        Ok((self.heads(&places, &sorted.into_retyped())?, self.heads(&places, &order)?))
    }

    /// Of each of these segments of `values`, as many as that segment of `like` has.
    fn heads<U: Storable>(&self, like: &Jagged<i64>, values: &Vector<U>) -> Result<Jagged<U>> {
        let starts = self.offsets().slice(ix![..-1])?.try_clone()?;
        like.with_values(like.segments.copied_from(values, &starts.into_rank()?)?)
    }

    fn line_sort(&self, op: &'static str, direction: Direction) -> Result<LineSort<'_, T::Word>> {
        LineSort::new(op, self.values(), &self.division(), direction)
    }
}
