//! Sorting within segments.

use std::ops::Deref;

use super::Jagged;
use crate::engine::sort::RadixSort;
use crate::error::ensure;
use crate::{ArrayRef, Direction, Element, Rank, Result, Vector, ix};

/// With no segment longer than this, counting beats two radix sorts.
const SHORT: usize = 256;

impl<T: Element, V: Deref<Target = ArrayRef<T, Rank<1>>>> Jagged<T, V> {
    /// Each segment, sorted as by [`ArrayRef::sort`].
    ///
    /// # Errors
    /// If there are 2^32 elements or segments, or more, and a segment may be longer than 256.
    pub fn sort(&self, direction: Direction) -> Result<Jagged<T>> {
        const OP: &str = "sort";
        self.with_values(if self.segments.length_bound() <= SHORT {
            self.segments.sort_by_counting(&self.values, direction)?
        } else {
            let order = self.order(OP, direction)?;
            // The order is in range, so its verdict is not worth a wait.
            self.values.gather_deferred(ix![&order])?.value().try_clone()?
        })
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
        const OP: &str = "argsort";
        self.with_values(if self.segments.length_bound() <= SHORT {
            self.segments.argsort_by_counting(&self.values, direction)?
        } else {
            let mut order = self.order(OP, direction)?;
            order.sub_in_place(&self.segments.spread(&self.offsets().slice(ix![..-1])?)?)?;
            order
        })
    }

    /// The positions among all values: sorted by value, and then, stably, by segment.
    fn order(&self, op: &'static str, direction: Direction) -> Result<Vector<i64>> {
        let count = self.len();
        ensure!(count < 1 << 32, Shape, op, "{count} segments are past the limit of 2^32 - 1");
        let by_value = RadixSort::new(op, self.values()).direction(direction).order()?;
        let ids = self.segments.spread(&self.device().arange(0, count as u32, 1)?)?;
        let bits = usize::BITS - count.leading_zeros();
        RadixSort::new(op, &ids).bits(bits).starting_from(Some(&by_value)).order()
    }
}
