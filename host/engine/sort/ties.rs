//! The rank of each key within its line.

use warpmat_kernels::algorithms::sort::ties::{THREADS, Ties, number_in_order};

use super::LineSort;
use crate::engine::Shipped;
use crate::engine::lines::Division;
use crate::engine::scan::offsets_from_counts;
use crate::{Array, ArrayRef, Direction, Element, Rank, Result, Vector, ix};

impl<T: Element> ArrayRef<T, Rank<1>> {
    /// From 1, and NaN for NaN.
    pub(crate) fn ranks_within(
        &self,
        op: &'static str,
        division: &Division,
        ties: Ties,
    ) -> Result<Vector<f64>> {
        let (device, sort) =
            (self.device(), LineSort::new(op, self, division, Direction::Ascending)?);
        let (sorted, order) = sort.keys_and_order()?;
        let values = sorted.retyped::<T>();
        let changes = if ties == Ties::Dense && !self.is_empty() {
            offsets_from_counts(&*values.slice(ix![1..])?.not_equal(&values.slice(ix![..-1])?)?)?
        } else {
            device.zeros([0])?
        };
        let (bounds, _directory) = division.searchable_bounds(device)?;
        // SAFETY: the order names each place of each line once, and there is a thread for each.
        unsafe {
            let mut ranks = Array::uninit(op, device, self.shape())?;
            let (order, changes) = (order.data().cast(), changes.data().cast());
            let arguments =
                (ranks.data_mut(), sorted.data(), sort.encoding, order, bounds, ties, changes);
            let blocks = self.size().div_ceil(THREADS as usize);
            device.launch(number_in_order::<T::Word>::kernel(), blocks, arguments).map(|()| ranks)
        }
    }
}
