//! How the blocks of an LU panel agree on a pivot row, with no fence and no barrier among them.
//!
//! Every 32 bits travel in one atomic word with the number of their round, so a reader polls the
//! data itself. Each block posts its best claim and that row; then it reads all claims, and the
//! winner's row. Rounds use two sets of boxes in turn: no block gets two rounds ahead of another,
//! since it needs that one's claim.

use warpmat_std::prelude::*;

use super::lu_panel::{MAX_WIDTH, RowShare};
use super::pivot::Claim;
use crate::Real;

const BLOCKS_PER_LANE: usize = Exchange::MAX_BLOCKS / WARP_SIZE as usize;
/// A block's claim, and the halves of its row's elements.
const BOXES_PER_BLOCK: usize = Claim::WORDS + 2 * MAX_WIDTH as usize;

/// The boxes of the blocks that share a matrix. One warp of each block calls the methods.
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

    /// For this lane's part of the row.
    fn row_box(self, block: u32, item: usize, half: u32) -> GlobalMut<u64> {
        let run = (block * 2 + half) * MAX_WIDTH + item as u32 * WARP_SIZE;
        self.claim_box(0, Claim::WORDS).at(run + warp::lane_id())
    }

    unsafe fn post(self, to: GlobalMut<u64>, word: u32) {
        to.store_relaxed(0, u64::from(self.round) << 32 | u64::from(word));
    }

    /// Waits until the boxes that `from` names hold words of this round. The rest read as zero.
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

    pub(super) unsafe fn post_claim(self, claim: Claim) {
        for word in 0..Claim::WORDS {
            if warp::lane_id() == 0 {
                self.post(self.claim_box(block::index(), word), claim.words[word]);
            }
        }
    }

    pub(super) unsafe fn post_row<T: Real>(
        self,
        row: RowShare<T>,
        is_wanted: impl Fn(usize) -> bool,
    ) {
        for item in 0..row.len() {
            if is_wanted(item) {
                let bits = row[item].cast::<f64>().to_bits();
                self.post(self.row_box(block::index(), item, 0), bits as u32);
                self.post(self.row_box(block::index(), item, 1), (bits >> 32) as u32);
            }
        }
    }

    /// Which of the `count` blocks from `first` on has the best claim.
    pub(super) unsafe fn winner(self, first: u32, count: u32) -> u32 {
        let rival = |i: usize| i as u32 * WARP_SIZE + warp::lane_id();
        let mut is_in: [bool; BLOCKS_PER_LANE] = core::array::from_fn(|i| rival(i) < count);
        let mut word = 0;
        loop {
            let words = self
                .collect::<BLOCKS_PER_LANE>(|i| (is_in[i], self.claim_box(first + rival(i), word)));
            let best = warp::max(words.iter().fold(0, |best, &word| best.max(word)));
            let (mut left, mut winner) = (0, 0);
            for i in 0..BLOCKS_PER_LANE {
                is_in[i] &= words[i] == best;
                let lanes = warp::ballot(is_in[i]);
                left += lanes.count_ones();
                if lanes != 0 {
                    winner = i as u32 * WARP_SIZE + lanes.trailing_zeros();
                }
            }
            // No two rows have the same position, so the last word decides at the latest.
            if left == 1 {
                return first + winner;
            }
            word += 1;
        }
    }

    /// The row that `block` posted, and its position.
    pub(super) unsafe fn row_of<T: Real>(
        self,
        block: u32,
        is_wanted: impl Fn(usize) -> bool,
    ) -> (RowShare<T>, u32) {
        const HALVES: usize = (2 * MAX_WIDTH / WARP_SIZE) as usize;
        let words = self.collect::<{ HALVES + 1 }>(|i| match i {
            HALVES => (true, self.claim_box(block, Claim::WORDS - 1)),
            _ => (is_wanted(i / 2), self.row_box(block, i / 2, i as u32 % 2)),
        });
        let element = |item: usize| {
            T::from_f64(f64::from_bits(
                u64::from(words[2 * item + 1]) << 32 | u64::from(words[2 * item]),
            ))
        };
        (core::array::from_fn(element), !words[HALVES])
    }
}
