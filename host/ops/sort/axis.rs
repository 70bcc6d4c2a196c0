//! Sorting each line along an axis, or only its head.

use crate::engine::sort::{LineSort, Outputs, sort_tiny};
use crate::error::ensure;
use crate::segments::Arranged;
use crate::{Array, ArrayRef, Axis, Direction, Element, Rank, RankMarker, Result, Vector};

impl<T: Element, R: RankMarker> ArrayRef<T, R> {
    /// Each line along `axis`, sorted as by [`sort`](ArrayRef::sort). Does not wait.
    ///
    /// # Errors
    /// If there is no such axis, or it has 2^32 elements or more.
    ///
    /// ```
    /// # use warpmat::{Axis, Direction::Ascending};
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[4, 1, 2, 3])?;
    /// assert_eq!(m.sort_axis(Axis(0), Ascending)?.to_vec()?, [2, 1, 4, 3]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn sort_axis(&self, axis: Axis, direction: Direction) -> Result<Array<T, R>> {
        const OP: &str = "sort_axis";
        if let Some((sorted, _)) = sort_tiny(OP, self.any_rank(), axis, direction, Outputs::VALUES)?
        {
            return sorted.into_rank();
        }
        let lines = Arranged::along(OP, self, axis)?;
        lines.restore(OP, lines.sort(OP, direction)?.keys()?.into_retyped())
    }

    /// The positions along `axis` that sort each line. The sort is stable. Does not wait.
    ///
    /// # Errors
    /// As [`sort_axis`](Self::sort_axis).
    ///
    /// ```
    /// # use warpmat::{Axis, Direction::Ascending};
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[4, 1, 2, 3])?;
    /// assert_eq!(m.argsort_axis(Axis(1), Ascending)?.to_vec()?, [1, 0, 0, 1]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn argsort_axis(&self, axis: Axis, direction: Direction) -> Result<Array<i64, R>> {
        const OP: &str = "argsort_axis";
        if let Some((_, order)) = sort_tiny(OP, self.any_rank(), axis, direction, Outputs::ORDER)? {
            return order.into_rank();
        }
        let lines = Arranged::along(OP, self, axis)?;
        lines.positions(OP, lines.sort(OP, direction)?.order()?, self.shape()[axis.0])
    }

    /// The results of [`sort_axis`](Self::sort_axis) and [`argsort_axis`](Self::argsort_axis), for about the cost of one.
    ///
    /// # Errors
    /// The same.
    ///
    /// ```
    /// # use warpmat::{Axis, Direction::Descending};
    /// # let dev = warpmat::Device::from_env()?;
    /// let (sorted, order) = dev.matrix([1, 3], &[4, 9, 2])?.sort_and_argsort_axis(Axis(1), Descending)?;
    /// assert_eq!((sorted.to_vec()?, order.to_vec()?), (vec![9, 4, 2], vec![1, 0, 2]));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn sort_and_argsort_axis(
        &self,
        axis: Axis,
        direction: Direction,
    ) -> Result<(Array<T, R>, Array<i64, R>)> {
        const OP: &str = "sort_and_argsort_axis";
        if let Some((sorted, order)) =
            sort_tiny(OP, self.any_rank(), axis, direction, Outputs::BOTH)?
        {
            return Ok((sorted.into_rank()?, order.into_rank()?));
        }
        let lines = Arranged::along(OP, self, axis)?;
        let (sorted, order) = lines.sort(OP, direction)?.keys_and_order()?;
        Ok((
            lines.restore(OP, sorted.into_retyped())?,
            lines.positions(OP, order, self.shape()[axis.0])?,
        ))
    }

    /// The [`top_k`](ArrayRef::top_k) of each line along `axis`. Does not wait.
    ///
    /// # Errors
    /// If there is no such axis, it is shorter than `k`, or it has 2^32 elements or more.
    ///
    /// ```
    /// # use warpmat::{Axis, Direction::Descending};
    /// # let dev = warpmat::Device::from_env()?;
    /// let (best, places) = dev.matrix([2, 3], &[4, 9, 2, 7, 1, 8])?.top_k_axis(Axis(1), 1, Descending)?;
    /// assert_eq!((best.to_vec()?, places.to_vec()?), (vec![9, 8], vec![1, 2]));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn top_k_axis(
        &self,
        axis: Axis,
        k: usize,
        direction: Direction,
    ) -> Result<(Array<T, R>, Array<i64, R>)> {
        self.top("top_k_axis", axis, k, direction)
    }

    fn top(
        &self,
        op: &'static str,
        axis: Axis,
        k: usize,
        direction: Direction,
    ) -> Result<(Array<T, R>, Array<i64, R>)> {
        let len = self.shape()[self.layout().axis(op, axis)?];
        ensure!(
            k <= len,
            Argument,
            op,
            "k is {k}, but there are only {len} elements to choose from"
        );
        let heads = Outputs::first(k);
        if let Some((values, order)) = sort_tiny(op, self.any_rank(), axis, direction, heads)? {
            return Ok((values.into_rank()?, order.into_rank()?));
        }
        let lines = Arranged::along(op, self, axis)?;
        let (values, order) = lines.sort(op, direction)?.top(k)?;
        Ok((lines.restore_with_len(op, values.into_retyped(), k)?, lines.positions(op, order, k)?))
    }
}

impl<T: Element> ArrayRef<T, Rank<1>> {
    /// The first `k` results of [`sort_and_argsort`](Self::sort_and_argsort), in about the time of one read. So NaNs come
    /// last either way, and of equal values the first are taken. Does not wait.
    ///
    /// # Errors
    /// If there are fewer than `k` elements, or 2^32 or more.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let (values, positions) = dev.vector(&[3, 8, 1, 8])?.top_k(3, warpmat::Direction::Descending)?;
    /// assert_eq!((values.to_vec()?, positions.to_vec()?), (vec![8, 8, 3], vec![1, 3, 0]));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "topk", alias = "nlargest", alias = "nsmallest", alias = "argpartition")]
    pub fn top_k(&self, k: usize, direction: Direction) -> Result<(Vector<T>, Vector<i64>)> {
        self.top("top_k", Axis(0), k, direction)
    }
}

impl<T: Element> Arranged<'_, T> {
    pub(crate) fn sort(
        &self,
        op: &'static str,
        direction: Direction,
    ) -> Result<LineSort<'_, T::Word>> {
        LineSort::new(op, &self.values, &self.division, direction)
    }

    /// `len` of them for each line.
    fn positions<R: RankMarker>(
        &self,
        op: &'static str,
        order: Vector<i64>,
        len: usize,
    ) -> Result<Array<i64, R>> {
        Ok(self.restore_with_len(op, order, len)?.into_indices_for(self.division.length_bound()))
    }
}
