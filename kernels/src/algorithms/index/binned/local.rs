//! A block's own bins in shared memory, which takes atomics several times as fast as the L2 cache.
//!
//! Where there is room, lanes have copies of their own, and so never meet in a bank. Shared memory adds only 32 bits
//! at a stroke, so a sum is two words, each in a plane of its own.

use warpmat_std::prelude::*;

use super::THREADS;
use crate::array::every;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Local {
    /// Zero if the items go straight to the table.
    pub bins: u32,
    /// Each has 2 to this power of copies.
    pub copy_bits: u32,
    /// The words of each copy.
    pub planes: u32,
}

impl Local {
    pub const NONE: Self = Self { bins: 0, copy_bits: 0, planes: 0 };

    pub fn words(self) -> u32 {
        (self.planes * self.bins) << self.copy_bits
    }

    pub(super) fn is_used(self) -> bool {
        self.bins > 0
    }

    fn word(self, plane: u32, bin: u32, copy: u32) -> Shared<u32> {
        let first = (plane * self.bins + bin) << self.copy_bits;
        shared::dynamic().at(first + copy % (1 << self.copy_bits))
    }

    /// Clears the bins, has them filled, and shows `flush` this thread's share of them.
    ///
    /// # Safety
    /// The block must call it, with a barrier between two calls, and have its [`words`](Self::words).
    #[inline(always)]
    pub(super) unsafe fn around(self, fill: impl FnOnce(), flush: impl Fn(u32)) {
        let thread = thread::thread_idx_x();
        every(thread, self.words(), THREADS).for_each(|at| shared::dynamic().store(at, 0u32));
        block::sync();
        fill();
        block::sync();
        every(thread, self.bins, THREADS).for_each(flush);
    }

    /// # Safety
    /// The bins must be being filled, and have this one.
    pub(super) unsafe fn raise(self, bin: u32, value: u32) {
        self.word(0, bin, thread::thread_idx_x()).atomic_max(0, value);
    }

    /// Adds to one of a bin's sums, which wraps.
    ///
    /// # Safety
    /// As for [`raise`](Self::raise), and there must be two planes for each sum.
    pub(super) unsafe fn add(self, sum: u32, bin: u32, term: u64) {
        let half = |which: u32| self.word(2 * sum + which, bin, thread::thread_idx_x());
        let (_, carries) = half(0).atomic_add(0, term as u32).overflowing_add(term as u32);
        let high = ((term >> u32::BITS) as u32).wrapping_add(carries.into());
        half(1).atomic_add(0, high);
    }

    /// Neighbouring bins start at different copies, and so in different banks.
    fn copies(self, bin: u32) -> impl Iterator<Item = u32> {
        bin..bin + (1 << self.copy_bits)
    }

    /// # Safety
    /// The bins must be being flushed, and have this one.
    pub(super) unsafe fn greatest(self, bin: u32) -> u32 {
        self.copies(bin).fold(0, |most, copy| self.word(0, bin, copy).load(0).max(most))
    }

    /// # Safety
    /// As for [`greatest`](Self::greatest), and there must be two planes for each sum.
    pub(super) unsafe fn total(self, sum: u32, bin: u32) -> u64 {
        self.copies(bin).fold(0, |total, copy| {
            let half = |which: u32| u64::from(self.word(2 * sum + which, bin, copy).load(0));
            total.wrapping_add(half(1) << u32::BITS | half(0))
        })
    }
}
