//! Records the first index that is out of range, whichever thread finds it when.
//!
//! An offender's rank and value do not fit one atomic word. So the value is cut into pieces, and
//! each piece goes into a word of its own, below the rank. Atomic minima then leave every word with
//! the piece of the same, first offender, and need no lock.

use warpmat_std::prelude::*;

const PIECE_BITS: u32 = 16;
const PIECE_MASK: u64 = (1 << PIECE_BITS) - 1;
/// The bits of a rank that order one array's offenders. Those above number the array.
const ORDER_BITS: u32 = 44;
const ALL_IN_RANGE: u64 = u64::MAX;

/// An index that is out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offender {
    /// Which of the call's index arrays holds it.
    pub array: u32,
    /// Its bits, widened by its sign.
    pub index: u64,
}

/// Points to [`WORDS`](Self::WORDS) words whose bits all start as ones.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Verdict(pub GlobalMut<u64>);

impl Verdict {
    pub const WORDS: usize = (u64::BITS / PIECE_BITS) as usize;
    /// For indices that are known to be in range, or are checked elsewhere.
    pub const NONE: Self = Self(GlobalMut::from_address(0));

    /// Of an array's offenders, the one with the least `order` is kept.
    ///
    /// # Safety
    /// It must have its words, or be [`NONE`](Self::NONE).
    pub unsafe fn report(self, offender: Offender, order: u64) {
        let rank = (u64::from(offender.array) << ORDER_BITS | order) << PIECE_BITS;
        // The test spares the atomics when millions are out of range.
        if self.0.address() != 0 && rank < self.0.load_relaxed(0) {
            for word in 0..Self::WORDS as u32 {
                self.0
                    .atomic_min(word, rank | (offender.index >> (word * PIECE_BITS)) & PIECE_MASK);
            }
        }
    }

    /// Whether an earlier launch reported an offender.
    ///
    /// # Safety
    /// As for [`report`](Self::report), and nothing may report during this launch.
    pub unsafe fn is_bad(self) -> bool {
        self.0.address() != 0 && self.0.read_only().load(0) != ALL_IN_RANGE
    }

    /// Whether an offender has been reported, in this launch too.
    ///
    /// # Safety
    /// As for [`report`](Self::report).
    pub unsafe fn is_bad_so_far(self) -> bool {
        self.0.address() != 0 && self.0.load_relaxed(0) != ALL_IN_RANGE
    }

    /// Reads the words, on the host.
    pub fn first_offender(words: &[u64]) -> Option<Offender> {
        (words[0] != ALL_IN_RANGE).then(|| Offender {
            array: (words[0] >> (ORDER_BITS + PIECE_BITS)) as u32,
            index: words.iter().rfold(0, |high, word| high << PIECE_BITS | word & PIECE_MASK),
        })
    }
}
