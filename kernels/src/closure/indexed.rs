//! A closure's values by their index in row-major order, for scans and segments.

use warpmat_std::prelude::*;

use super::ending::as_item;
use super::{FIRST_PARAMETER, Field, Function, Offset, Parameters, Variant};
use crate::Indexer;
use crate::array::from_fn;

/// Whether the indices go through an order.
pub const IS_REORDERED: Field = Field::DEPTH.next(1);
/// The calls whose loads are in flight together.
const BATCH: usize = 8;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct ByIndex<const W: usize> {
    pub places: Indexer<W>,
    /// The position that each index stands for, if the variant [says so](IS_REORDERED).
    pub order: Global<u32>,
}

/// A closure with its arguments. Whoever makes one vouches for those, and for the indices that it is given.
#[derive(Clone, Copy)]
pub(super) struct Values<'a, P, F, const W: usize> {
    pub by_index: &'a ByIndex<W>,
    pub parameters: &'a P,
    pub variant: Variant,
    pub function: F,
}

impl<P: Parameters, F: Copy, const W: usize> Values<'_, P, F, W> {
    /// # Safety
    /// The index must exist.
    #[inline(always)]
    pub unsafe fn position(&self, index: u64) -> u64 {
        if self.variant.has(IS_REORDERED) { self.by_index.order.load(index).into() } else { index }
    }

    /// # Safety
    /// The indices must exist, and the values be fit to be items `U`.
    #[inline(always)]
    pub unsafe fn get<T, U: Copy, const LEN: usize>(&self, indices: [u64; LEN]) -> [U; LEN]
    where
        F: Function<P::Loaded, T>,
    {
        let walk = self.by_index.places.of_depth(self.variant.get(Field::DEPTH));
        let places: [_; LEN] = from_fn(|i| walk.offsets(self.position(indices[i])));
        let mut loaded =
            self.parameters.load::<LEN>(FIRST_PARAMETER, self.variant, false, |lane, i| {
                Offset::alone(places[i][lane])
            });
        from_fn(|i| as_item((self.function)(&mut loaded[i])))
    }

    /// Stores the values of `count` indices, `step` apart, as far apart in shared memory. `last` stands in
    /// for any index past it, and `change` is told whether it has a real value.
    ///
    /// # Safety
    /// As for [`get`](Self::get), and those places must be this thread's own.
    #[inline(always)]
    pub unsafe fn stage<T, U: Copy, V: Copy>(
        &self,
        (first, step, count): (u64, u32, u32),
        last: u64,
        to: Shared<V>,
        change: impl Fn(U, bool) -> V,
    ) where
        F: Function<P::Loaded, T>,
    {
        let mut done = 0;
        while done < thread::opaque(count) {
            let place = |i: usize| (done + i as u32) * step;
            let values =
                self.get::<T, U, BATCH>(from_fn(|i| last.min(first + u64::from(place(i)))));
            for i in 0..BATCH {
                if done + (i as u32) < count {
                    to.store(place(i), change(values[i], first + u64::from(place(i)) <= last));
                }
            }
            done += BATCH as u32;
        }
    }
}
