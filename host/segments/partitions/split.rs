//! From a value for each row to one for each partition, and back.

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::{Column, Partitions};
use crate::engine::segments::Segments;
use crate::error::ensure;
use crate::segments::LinedUp;
use crate::{ArrayRef, Jagged, Rank, Result, Storable, Vector, ix};

impl Partitions {
    /// The number of partitions. Waits, unless they have been counted before.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn count(&self) -> Result<usize> {
        Ok(self.segments()?.count())
    }

    /// `values` as a jagged array with a segment for each partition, whose reductions are thus
    /// SQL's `GROUP BY`. Missing values are left out.
    ///
    /// For [`runs`](Self::runs) it borrows a contiguous vector, with no copy. Waits as
    /// [`count`](Self::count) does, and for a [`Nullable`](crate::Nullable).
    ///
    /// # Errors
    /// If `values` has another number of rows than the keys.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let shops = warpmat::Partitions::groups(&dev.vector(&[9, 7, 9])?)?;
    /// let means = shops.split(&dev.vector(&[1.0, 5.0, 2.0])?)?.mean()?;
    /// assert_eq!(means.to_vec()?, [5.0, 1.5]);
    /// assert_eq!(shops.spread(&means)?.to_vec()?, [1.5, 5.0, 1.5]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "group_by")]
    #[allow(clippy::type_complexity, reason = "an alias cannot name a hidden type")]
    pub fn split<'a, C: Column<Rank = Rank<1>> + ?Sized>(
        &self,
        values: &'a C,
    ) -> Result<Jagged<C::Element, impl Deref<Target = ArrayRef<C::Element, Rank<1>>> + use<'a, C>>>
    {
        self.split_into(values, || self.segments())
    }

    /// `segments` may add empty ones to the partitions.
    pub(crate) fn split_into<'a, C: Column<Rank = Rank<1>> + ?Sized>(
        &self,
        values: &'a C,
        segments: impl FnOnce() -> Result<Arc<Segments>>,
    ) -> Result<Jagged<C::Element, LinedUp<'a, C::Element>>> {
        const OP: &str = "split";
        let (values, validity) = values.parts();
        let values = self.lined_up(OP, values)?;
        let all = Jagged::from_parts(segments()?, values);
        let Some(validity) = validity else { return Ok(all) };
        let present = all.filter(&self.lined_up(OP, validity)?)?;
        let segments = Segments::new(present.offsets().try_clone()?, present.values().size())?;
        Ok(Jagged::from_parts(Arc::new(segments), LinedUp::Owned(present.into_values())))
    }

    /// For each row, its partition's one of `values`. Waits as [`count`](Self::count) does.
    ///
    /// # Errors
    /// Unless there is one value for each partition.
    #[doc(alias = "over")]
    pub fn spread<C: Column<Rank = Rank<1>> + ?Sized>(
        &self,
        values: &C,
    ) -> Result<C::Like<C::Element>> {
        let spread = self.spread_vector(values.parts().0)?;
        values.like(spread, |validity| self.spread_vector(validity))
    }

    /// The value in the first row of each partition, even if it is missing. That of the keys tells
    /// which partition is which. Waits.
    ///
    /// # Errors
    /// If `values` has another number of rows than the keys.
    pub fn first<C: Column<Rank = Rank<1>> + ?Sized>(
        &self,
        values: &C,
    ) -> Result<C::Like<C::Element>> {
        let segments = self.segments()?;
        let places = segments.offsets().slice(ix![..-1])?;
        self.pick("first", values, &places)
    }

    /// As [`first`](Self::first), from the last row.
    ///
    /// # Errors
    /// As [`first`](Self::first).
    pub fn last<C: Column<Rank = Rank<1>> + ?Sized>(
        &self,
        values: &C,
    ) -> Result<C::Like<C::Element>> {
        let places = self.segments()?.offsets().slice(ix![1..])?.sub(1)?;
        self.pick("last", values, &places)
    }

    pub(crate) fn segments(&self) -> Result<Arc<Segments>> {
        if let Some(segments) = self.segments.as_ref().and_then(OnceLock::get) {
            return Ok(Arc::clone(segments));
        }
        let segments = Arc::new(Segments::new(self.offsets()?, self.rows())?);
        if let Some(kept) = &self.segments {
            kept.get_or_init(|| Arc::clone(&segments));
        }
        Ok(segments)
    }

    pub(crate) fn lined_up<'a, T: Storable>(
        &self,
        op: &'static str,
        values: &'a ArrayRef<T, Rank<1>>,
    ) -> Result<LinedUp<'a, T>> {
        if self.order.is_none() && values.is_contiguous() {
            self.require_rows(op, values).map(|()| LinedUp::Borrowed(values.view()))
        } else {
            self.in_partition_order(op, values).map(LinedUp::Owned)
        }
    }

    pub(super) fn split_vector<'a, T: Storable>(
        &self,
        op: &'static str,
        values: &'a ArrayRef<T, Rank<1>>,
    ) -> Result<Jagged<T, LinedUp<'a, T>>> {
        let values = self.lined_up(op, values)?;
        Ok(Jagged::from_parts(self.segments()?, values))
    }

    fn spread_vector<T: Storable>(&self, values: &ArrayRef<T, Rank<1>>) -> Result<Vector<T>> {
        const OP: &str = "spread";
        let (found, count) = (values.size(), self.count()?);
        ensure!(found == count, Shape, OP, "there are {count} partitions, but {found} values");
        self.in_row_order(OP, self.segments()?.spread(values)?)
    }

    pub(crate) fn first_rows(&self) -> Result<Vector<i64>> {
        self.rows_at(&self.segments()?.offsets().slice(ix![..-1])?)?.try_clone()
    }

    /// The row at this place in the order of the partitions. Waits.
    pub(crate) fn row_at(&self, place: usize) -> Result<usize> {
        self.order.as_ref().map_or(Ok(place), |order| Ok(order.slice(ix![place])?.item()? as usize))
    }

    fn rows_at<'a>(&self, places: &'a ArrayRef<i64, Rank<1>>) -> Result<LinedUp<'a, i64>> {
        match &self.order {
            Some(order) => order.gather(ix![places])?.cast().map(LinedUp::Owned),
            None => LinedUp::flat(places.view()),
        }
    }

    /// The values at these places in the order of the partitions.
    fn pick<C: Column<Rank = Rank<1>> + ?Sized>(
        &self,
        op: &'static str,
        column: &C,
        places: &ArrayRef<i64, Rank<1>>,
    ) -> Result<C::Like<C::Element>> {
        let values = column.parts().0;
        self.require_rows(op, values)?;
        let rows = &*self.rows_at(places)?;
        column.like(values.gather(ix![rows])?, |validity| validity.gather(ix![rows]))
    }
}
