//! Scans that start again at each segment.

use warpmat_kernels::algorithms::segments::cumsum::segment_cumsum;
use warpmat_kernels::algorithms::segments::partitions::latest::find_latest;

use super::Segments;
use crate::engine::Shipped;
use crate::engine::scan::LookBackMemory;
use crate::{ArrayRef, Element, Rank, Result, Vector};

impl Segments {
    pub fn cumsum<T: Element>(&self, values: &ArrayRef<T, Rank<1>>) -> Result<Vector<T::Sum>> {
        self.assert_holds(values);
        let memory = LookBackMemory::new(self.device(), self.tiles())?;
        // SAFETY: the scan is that of this element type, and writes every sum.
        unsafe {
            let mut sums = self.per_element::<T::Sum>("cumsum")?;
            let arguments =
                (sums.data_mut().cast(), values.data().cast(), self.tiling(), memory.tree());
            self.device().launch(
                segment_cumsum::<T::AsNumber>::kernel(),
                self.tiles(),
                arguments,
            )?;
            Ok(sums)
        }
    }

    /// For each element, the latest in its segment at which `validity` is true, and whether there is one.
    pub fn latest_present(
        &self,
        op: &'static str,
        validity: &ArrayRef<bool, Rank<1>>,
    ) -> Result<(Vector<i64>, Vector<bool>)> {
        self.assert_holds(validity);
        let memory = LookBackMemory::new(self.device(), self.tiles())?;
        // SAFETY: all three vectors have a place for each element, and the kernel writes the new ones whole.
        unsafe {
            let (mut places, mut found) = (self.per_element(op)?, self.per_element(op)?);
            let (flags, validity) = (found.data_mut().cast(), validity.data().cast());
            let arguments = (places.data_mut(), flags, validity, self.tiling(), memory.tree());
            self.device().launch(find_latest::kernel(), self.tiles(), arguments)?;
            Ok((places, found))
        }
    }
}
