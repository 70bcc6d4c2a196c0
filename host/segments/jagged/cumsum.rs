//! Cumulative sums within segments.

use std::ops::Deref;

use warpmat_kernels::segments::cumsum::segment_cumsum;

use super::Jagged;
use crate::instances::Shipped;
use crate::ops::scan::LookBackMemory;
use crate::{ArrayRef, Element, Rank, Result};

impl<T: Element, V: Deref<Target = ArrayRef<T, Rank<1>>>> Jagged<T, V> {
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
    pub fn cumsum(&self) -> Result<Jagged<T::Sum>> {
        let (segments, device) = (&self.segments, self.device());
        let memory = LookBackMemory::new(device, segments.tiles())?;
        // SAFETY: the scan is that of this element type, and writes every sum.
        unsafe {
            let mut sums = segments.per_element::<T::Sum>("cumsum")?;
            let (to, from) = (sums.data_mut().cast(), self.values.data().cast());
            let arguments = (to, from, segments.tiling(), memory.tree());
            device.launch(segment_cumsum::<T::Numeric>::kernel(), segments.tiles(), arguments)?;
            self.with_values(sums)
        }
    }
}
