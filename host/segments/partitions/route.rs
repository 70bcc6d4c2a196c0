//! Moving rows: by an offset within their partitions, and into or out of the order of those.

use super::Partitions;
use crate::engine::segments::Route;
use crate::{Array, ArrayRef, RankMarker, Result, Storable, Vector};

impl Partitions {
    /// A copy of `values` whose rows stand partition by partition.
    pub(super) fn in_partition_order<T: Storable, R: RankMarker>(
        &self,
        op: &'static str,
        values: &ArrayRef<T, R>,
    ) -> Result<Array<T, R>> {
        self.require_rows(op, values)?;
        Route::new(&self.boundaries, 0, [self.order.as_ref(), None])?.apply(values, T::zeroed())
    }

    /// Undoes [`in_partition_order`](Self::in_partition_order).
    pub(crate) fn in_row_order<T: Storable>(
        &self,
        op: &'static str,
        values: Vector<T>,
    ) -> Result<Vector<T>> {
        self.require_rows(op, &values)?;
        if self.order.is_none() {
            return Ok(values);
        }
        Route::new(&self.boundaries, 0, [None, self.order.as_ref()])?.apply(&values, T::zeroed())
    }

    /// Each row's value from `offset` rows on in its partition, or `fill`.
    pub(super) fn shifted<T: Storable, R: RankMarker>(
        &self,
        op: &'static str,
        values: &ArrayRef<T, R>,
        offset: i64,
        fill: T,
    ) -> Result<Array<T, R>> {
        self.require_rows(op, values)?;
        Route::new(&self.boundaries, offset, [self.order.as_ref(); 2])?.apply(values, fill)
    }
}
