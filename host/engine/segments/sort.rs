//! Sorts segments by counting, for each element, those that belong before it. That suits short ones.

use warpmat_kernels::algorithms::segments::sort::sort_short_segments;

use super::Segments;
use crate::engine::Shipped;
use crate::engine::sort::encoding;
use crate::{ArrayRef, Direction, Element, Rank, Result, Vector};

impl Segments {
    pub fn sort_by_counting<T: Element>(
        &self,
        keys: &ArrayRef<T, Rank<1>>,
        direction: Direction,
    ) -> Result<Vector<T>> {
        // SAFETY: it gives keys, which are of type `T`.
        unsafe { self.count_into_order("sort", keys, direction, false) }
    }

    pub fn argsort_by_counting<T: Element>(
        &self,
        keys: &ArrayRef<T, Rank<1>>,
        direction: Direction,
    ) -> Result<Vector<i64>> {
        // SAFETY: it gives places, which have 64 bits.
        unsafe { self.count_into_order("argsort", keys, direction, true) }
    }

    /// # Safety
    /// `U` must be `i64` if it `gives_places`, and else `T`.
    unsafe fn count_into_order<T: Element, U: Element>(
        &self,
        op: &'static str,
        keys: &ArrayRef<T, Rank<1>>,
        direction: Direction,
        gives_places: bool,
    ) -> Result<Vector<U>> {
        self.assert_holds(keys);
        // SAFETY: no two elements of a segment get the same position, so each is written.
        unsafe {
            let mut sorted = self.per_element::<U>(op)?;
            let (target, keys) = (sorted.data_mut().cast(), keys.data().cast());
            let arguments = (target, keys, encoding::<T>(direction), gives_places, self.tiling());
            self.device().launch(
                sort_short_segments::<T::Word>::kernel(),
                self.tiles(),
                arguments,
            )?;
            Ok(sorted)
        }
    }
}
