//! Cumulative sums within segments.

use std::ops::Deref;

use super::Jagged;
use crate::{Array, ArrayRef, Primitive, Rank, Result};

impl<T: Primitive, V: Deref<Target = ArrayRef<T, Rank<1>>>> Jagged<T, V> {
    /// The cumulative sum within each segment, as [`ArrayRef::cumsum`] makes it.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let j = warpmat::Jagged::from_rows(&dev, &[vec![1i64, 2, 3], vec![4, 5]])?;
    /// assert_eq!(j.cumsum()?.to_rows()?, [vec![1, 3, 6], vec![4, 9]]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cumsum(&self) -> Result<Jagged<T::Total>> {
        if !T::IS_COMPLEX {
            let sums = self.segments.cumsum(self.values.retyped::<T::Component>())?;
            return self.with_values(sums.into_retyped());
        }
        let sum_of_part =
            |which| self.segments.cumsum(&self.values.part::<T::Component>(which).try_clone()?);
        self.with_values(Array::written_by("cumsum", self.device(), self.values.shape(), |sums| {
            (0..2).try_for_each(|which| sums.part_mut(which).copy_from(&sum_of_part(which)?))
        })?)
    }
}
