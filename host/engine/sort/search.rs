//! Binary search, and the check that a vector is sorted.

use warpmat_kernels::algorithms::sort::search::{
    CHECKED, Haystack, THREADS, check_order, search_sorted,
};

use super::encoding::encoding;
use crate::device::Scratch;
use crate::engine::Shipped;
use crate::error::ensure;
use crate::layout::Walk;
use crate::{ArrayRef, Deferred, Direction, Element, Rank, Result, SearchSide};

impl<T: Element> ArrayRef<T, Rank<1>> {
    fn haystack(&self) -> Haystack<T::Word> {
        Haystack {
            keys: self.data().cast(),
            step: self.strides()[0] as i64,
            len: self.size() as u64,
            encoding: encoding::<T>(Direction::Ascending),
        }
    }

    pub(crate) fn check_order(&self, op: &'static str) -> Result<Deferred<()>> {
        let first_fall = Scratch::filled(self.device(), 1, u8::MAX)?;
        let distinct = if self.strides()[0] == 0 { 0 } else { self.size() };
        let blocks = distinct.div_ceil(THREADS as usize * CHECKED);
        let arguments = (first_fall.ptr_mut(), self.haystack());
        // SAFETY: the haystack is this vector, which the blocks cover.
        unsafe { self.device().launch(check_order::<T::Word>::kernel(), blocks, arguments) }?;
        Ok(Deferred::new((), move || {
            let position = first_fall.read(0..1)?[0];
            ensure!(
                position == u64::MAX,
                Argument,
                op,
                "the vector is not sorted: element {position} belongs before the one ahead of it"
            );
            Ok(())
        }))
    }

    pub(crate) fn search(
        &self,
        needles: &ArrayRef<T>,
        side: SearchSide,
        out: &mut ArrayRef<i64>,
    ) -> Result<()> {
        assert!(needles.device() == self.device() && out.device() == self.device());
        let walk = Walk::new([out.layout(), needles.layout()]).in_memory_order();
        let (count, passes_equals) = (walk.size(), side == SearchSide::Right);
        let blocks = count.div_ceil(THREADS as usize);
        let (out, needles) = (out.data_mut(), needles.data().cast());
        let arguments =
            (out, needles, walk.indexer(), count as u64, self.haystack(), passes_equals);
        // SAFETY: the walk is over the output and the needles, and the haystack is this vector.
        unsafe { self.device().launch(search_sorted::<T::Word>::kernel(), blocks, arguments) }
    }
}
