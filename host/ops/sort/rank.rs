//! Ranks.

use std::ops::Deref;

use crate::segments::Arranged;
use crate::{
    Array, ArrayRef, Axis, Column, Element, Jagged, Partitions, Rank, RankMarker, Result, Ties,
    Vector, ix,
};

impl<T: Element, R: RankMarker> ArrayRef<T, R> {
    /// Each element's place in ascending order, from 1, among all elements. A NaN has none: it gets NaN, and does not
    /// count. Does not wait.
    ///
    /// It is SciPy's `rankdata` and pandas' `rank`. [`rank`](Self::rank) is the number of axes.
    ///
    /// # Errors
    /// If there are 2^32 elements or more.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[30, 10, 30])?.ranks(warpmat::Ties::Average)?.to_vec()?, [2.5, 1.0, 2.5]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "rankdata")]
    pub fn ranks(&self, ties: Ties) -> Result<Array<f64, R>> {
        Arranged::whole(self)?.ranks("ranks", ties)?.into_shape(self.shape())?.into_rank()
    }

    /// The [`ranks`](Self::ranks) within each line along `axis`.
    ///
    /// # Errors
    /// If there is no such axis, or it has 2^32 elements or more.
    ///
    /// ```
    /// # use warpmat::{Axis, Ties};
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[5, 5, 7, 3])?;
    /// assert_eq!(m.ranks_axis(Axis(1), Ties::Min)?.to_vec()?, [1.0, 1.0, 2.0, 1.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn ranks_axis(&self, axis: Axis, ties: Ties) -> Result<Array<f64, R>> {
        const OP: &str = "ranks_axis";
        let lines = Arranged::along(OP, self, axis)?;
        lines.restore(OP, lines.ranks(OP, ties)?)
    }
}

impl<T: Element, V: Deref<Target = ArrayRef<T, Rank<1>>>> Jagged<T, V> {
    /// The [`ranks`](ArrayRef::ranks) within each segment.
    ///
    /// # Errors
    /// As [`sort`](Self::sort).
    pub fn ranks(&self, ties: Ties) -> Result<Jagged<f64>> {
        self.with_values(Arranged::of_segments(self).ranks("ranks", ties)?)
    }
}

impl Partitions {
    /// The [`ranks`](ArrayRef::ranks) within each partition. A missing value does not count, and stays missing. Waits as
    /// [`split`](Self::split) does.
    ///
    /// # Errors
    /// If `values` has another number of rows than the keys, or 2^32 or more.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let shops = warpmat::Partitions::groups(&dev.vector(&[7, 9, 7])?)?;
    /// assert_eq!(shops.ranks(&dev.vector(&[8, 5, 2])?, warpmat::Ties::Min)?.to_vec()?, [2.0, 1.0, 1.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "rank", alias = "dense_rank")]
    pub fn ranks<C: Column<Element: Element, Rank = Rank<1>> + ?Sized>(
        &self,
        values: &C,
        ties: Ties,
    ) -> Result<C::Like<f64>> {
        const OP: &str = "ranks";
        self.require_rows(OP, values.parts().0)?;
        let mut ranks = self.split(values)?.ranks(ties)?.into_values();
        if let Some(validity) = values.parts().1 {
            let of_present = std::mem::replace(&mut ranks, self.device().zeros([self.rows()])?);
            ranks.scatter(ix![&*self.lined_up(OP, validity)?], &of_present)?;
        }
        values.like(self.in_row_order(OP, ranks)?, ArrayRef::try_clone)
    }
}

impl<T: Element> Arranged<'_, T> {
    fn ranks(&self, op: &'static str, ties: Ties) -> Result<Vector<f64>> {
        self.values.ranks_within(op, &self.division, ties)
    }
}
