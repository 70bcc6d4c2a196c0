//! How the blocks of an LU panel agree on a pivot row, with no fence and no barrier among them.
//!
//! Every 32 bits travel in one atomic word with the number of their round, so a reader polls the
//! data itself. Each block posts its best claim and that row; then it reads all claims, and the
//! winner's row. Rounds use two sets of boxes in turn: no block gets two rounds ahead of another,
//! since it needs that one's claim.

use warpmat_std::prelude::*;

use super::lu_panel::MAX_WIDTH;
use super::pivot::Claim;
use crate::{Field, Scalar};

/// Two for each part of a complex number.
const ELEMENT_WORDS: usize = 4;
const BLOCKS_PER_LANE: usize = Exchange::MAX_BLOCKS / WARP_SIZE as usize;
/// A block's claim, and the words of its row's elements.
const BOXES_PER_BLOCK: usize = Claim::WORDS + ELEMENT_WORDS * MAX_WIDTH as usize;

/// The boxes of the blocks that share a matrix. Whole warps call the methods, a thread for each column.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Exchange {
    /// [`LEN`](Self::LEN) words, all zero at first.
    pub boxes: GlobalMut<u64>,
    /// Above zero, and above that of every earlier use of the boxes.
    pub round: u32,
}

impl Exchange {
    /// The most blocks in a launch.
    pub const MAX_BLOCKS: usize = 128;
    pub const LEN: usize = 2 * Self::MAX_BLOCKS * BOXES_PER_BLOCK;

    pub(super) fn after(self, rounds: u32) -> Self {
        Self { round: self.round + rounds, ..self }
    }

    /// The same word of all claims lies together, so that a poll reads few lines.
    fn claim_box(self, block: u32, word: usize) -> GlobalMut<u64> {
        let set = self.boxes.at(self.round % 2 * (Self::LEN / 2) as u32);
        set.at((word * Self::MAX_BLOCKS) as u32 + block)
    }

    /// For a word of this thread's element of the row.
    fn row_box(self, block: u32, word: usize) -> GlobalMut<u64> {
        let own = block * ELEMENT_WORDS as u32 * MAX_WIDTH + thread::thread_idx_x();
        self.claim_box(0, Claim::WORDS).at(own).at(word * MAX_WIDTH as usize)
    }

    /// # Safety
    /// `to` must be one of this block's boxes.
    unsafe fn post(self, to: GlobalMut<u64>, word: u32) {
        to.store_relaxed(0, u64::from(self.round) << 32 | u64::from(word));
    }

    /// Waits until the boxes that `from` names hold words of this round. The rest read as zero.
    ///
    /// # Safety
    /// Those that it names must be boxes of this exchange.
    unsafe fn collect<const N: usize>(
        self,
        from: impl Fn(usize) -> (bool, GlobalMut<u64>),
    ) -> [u32; N] {
        thread::spin_until(|| {
            let mut letters = [u64::from(self.round) << 32; N];
            for i in 0..N {
                if let (true, place) = from(i) {
                    letters[i] = place.load_relaxed(0);
                }
            }
            let stale = letters
                .iter()
                .fold(0, |stale, letter| stale | ((letter >> 32) as u32 ^ self.round));
            (stale == 0).then(|| core::array::from_fn(|i| letters[i] as u32))
        })
    }

    /// # Safety
    /// The launch must have at most [`MAX_BLOCKS`](Self::MAX_BLOCKS).
    pub(super) unsafe fn post_claim(self, claim: Claim) {
        for word in 0..Claim::WORDS {
            if thread::thread_idx_x() == 0 {
                self.post(self.claim_box(block::index(), word), claim.words[word]);
            }
        }
    }

    /// # Safety
    /// As for [`post_claim`](Self::post_claim), in one of the first [`MAX_WIDTH`] threads.
    pub(super) unsafe fn post_element<T: Field>(self, value: T) {
        let (re, im) = value.parts();
        let bits = [re, im].map(|part| part.cast::<f64>().to_bits());
        for word in 0..words::<T>() {
            self.post(
                self.row_box(block::index(), word),
                (bits[word / 2] >> (word % 2 * 32)) as u32,
            );
        }
    }

    /// Which of the `count` blocks from `first` on has the best claim.
    ///
    /// # Safety
    /// The warp must call it, and all those blocks run and post a claim in this round.
    pub(super) unsafe fn winner(self, first: u32, count: u32) -> u32 {
        let rival = |i: usize| i as u32 * WARP_SIZE + warp::lane_id();
        let mut is_in: [bool; BLOCKS_PER_LANE] = core::array::from_fn(|i| rival(i) < count);
        let mut word = 0;
        loop {
            let words = self
                .collect::<BLOCKS_PER_LANE>(|i| (is_in[i], self.claim_box(first + rival(i), word)));
            let best = warp::max(words.iter().fold(0, |best, &word| best.max(word)));
            let (mut lowest, mut highest) = (u32::MAX, 0);
            for i in 0..BLOCKS_PER_LANE {
                is_in[i] &= words[i] == best;
                if is_in[i] {
                    (lowest, highest) = (lowest.min(rival(i)), rival(i));
                }
            }
            (lowest, highest) = (!warp::max(!lowest), warp::max(highest));
            // No two rows have the same position, so the last word decides at the latest.
            if lowest == highest {
                return first + lowest;
            }
            word += 1;
        }
    }

    /// This thread's element of the row that `block` posted, and the row's position.
    ///
    /// # Safety
    /// As for [`post_element`](Self::post_element), and `block` must post in this round.
    pub(super) unsafe fn element_of<T: Field>(self, block: u32) -> (T, u32) {
        let [parts @ .., last_word] = self.collect::<{ ELEMENT_WORDS + 1 }>(|word| match word {
            ELEMENT_WORDS => (true, self.claim_box(block, Claim::WORDS - 1)),
            _ => (word < words::<T>(), self.row_box(block, word)),
        });
        let bits = |first: usize| u64::from(parts[first + 1]) << 32 | u64::from(parts[first]);
        let [re, im] = [0, 2].map(|first| f64::from_bits(bits(first)).cast());
        (T::from_parts(re, im), !last_word)
    }
}

const fn words<T: Field>() -> usize {
    if T::IS_COMPLEX { ELEMENT_WORDS } else { ELEMENT_WORDS / 2 }
}
