//! A block's own counts, in shared memory.
//!
//! A few bins get several copies each, so that lanes seldom meet in a bank. Of many, only some have a count there: each
//! slot goes to the first bin of a batch that asks for it. A bin that many elements lie in asks early, so skewed data do
//! not queue for one word of the L2 cache. Each batch hashes bins its own way, so no two keep meeting.

use warpmat_std::prelude::*;

use super::THREADS;
use crate::array::every;

/// The slots for many bins. Each is a word for its bin, and one for its count.
pub const SLOTS: u32 = 2048;
const FREE: u32 = u32::MAX;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Tally {
    pub counts: GlobalMut<u64>,
    pub bins: u32,
    pub has_slots: bool,
    /// Otherwise each bin, and the number after the last, has 2 to this power of copies.
    pub copy_bits: u32,
}

impl Tally {
    /// An even number.
    pub fn words(self) -> u32 {
        if self.has_slots {
            2 * SLOTS
        } else {
            ((self.bins + 1) << self.copy_bits).next_multiple_of(2)
        }
    }

    #[inline(always)]
    fn copy(self, bin: u32, which: u32) -> Shared<u32> {
        shared::dynamic::<u32>()
            .at(which & ((1 << self.copy_bits) - 1))
            .cast::<u8>()
            .at(bin * (size_of::<u32>() << self.copy_bits) as u32)
            .cast()
    }

    /// # Safety
    /// The block must call it, and have its [`words`](Self::words).
    #[inline(always)]
    pub(super) unsafe fn clear(self) {
        for word in every(thread::thread_idx_x(), self.words(), THREADS) {
            shared::dynamic().store(word, if self.has_slots && word < SLOTS { FREE } else { 0 });
        }
        block::sync();
    }

    /// # Safety
    /// It must have been cleared, and have no slots.
    #[inline(always)]
    pub(super) unsafe fn add_to_copy(self, bin: u32) {
        self.copy(bin, thread::thread_idx_x()).atomic_add(0, 1);
    }

    /// Counts a whole batch, and leaves the slots clear.
    ///
    /// # Safety
    /// The block must call it. It must have been cleared, and have slots.
    #[inline(always)]
    pub(super) unsafe fn add_by_slots<const N: usize>(self, bins: &[u32; N], batch: u32) {
        const GOLDEN: u32 = 0x9e37_79b9;
        let (slots, factor) = (shared::dynamic::<u32>(), (batch << 1 | 1).wrapping_mul(GOLDEN));
        for &bin in bins {
            if bin >= self.bins {
                continue;
            }
            let slot = slots.at(bin.wrapping_mul(factor) >> (u32::BITS - SLOTS.ilog2()));
            let owner = slot.atomic_compare_swap(0, FREE, bin);
            if owner == FREE || owner == bin {
                slot.atomic_add(SLOTS, 1);
            } else {
                self.counts.post_add(bin, 1);
            }
        }
        block::sync();
        for slot in every(thread::thread_idx_x(), SLOTS, THREADS).map(|own| slots.at(own)) {
            if slot.load(0) != FREE {
                self.counts.post_add(slot.load(0), slot.load(SLOTS).into());
                slot.store(0, FREE);
                slot.store(SLOTS, 0);
            }
        }
        block::sync();
    }

    /// # Safety
    /// The block must call it, once it has counted all.
    #[inline(always)]
    pub(super) unsafe fn flush_copies(self) {
        block::sync();
        for bin in
            every(thread::thread_idx_x(), if self.has_slots { 0 } else { self.bins }, THREADS)
        {
            let count: u32 =
                (bin..bin + (1 << self.copy_bits)).map(|which| self.copy(bin, which).load(0)).sum();
            if count > 0 {
                self.counts.post_add(bin, count.into());
            }
        }
    }
}
