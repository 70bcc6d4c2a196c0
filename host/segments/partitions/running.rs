//! Results that depend on the rows so far.

use super::nullable::fill_gaps;
use super::{Column, Partitions};
use crate::{ArrayRef, Element, Rank, Result, Vector};

impl Partitions {
    /// Each row's number in its partition, from 1 as in SQL. Waits as [`count`](Self::count) does.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn row_number(&self) -> Result<Vector<i64>> {
        let mut numbers = self.segments()?.places()?;
        numbers.add_in_place(1)?;
        self.in_row_order("row_number", numbers)
    }

    /// The running sum within each partition, as [`ArrayRef::cumsum`] makes it. A missing value
    /// adds nothing, and stays missing. Waits as [`count`](Self::count) does.
    ///
    /// # Errors
    /// If `values` has another number of rows than the keys.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let shops = warpmat::Partitions::groups(&dev.vector(&[7, 9, 7, 9])?)?;
    /// assert_eq!(shops.cumsum(&dev.vector(&[1.0, 2.0, 3.0, 4.0])?)?.to_vec()?, [1.0, 2.0, 4.0, 6.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cumsum<T: Element, C: Column<Element = T, Rank = Rank<1>> + ?Sized>(
        &self,
        values: &C,
    ) -> Result<C::Like<T::Sum>> {
        const OP: &str = "cumsum";
        let (raw, validity) = values.parts();
        let filled = validity.map(|validity| fill_gaps(raw, validity, T::ZERO)).transpose()?;
        let sums = self.split_vector(OP, filled.as_deref().unwrap_or(raw))?.cumsum()?;
        values.like(self.in_row_order(OP, sums.into_values())?, ArrayRef::try_clone)
    }
}
