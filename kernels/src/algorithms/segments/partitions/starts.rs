//! Where partitions start: one bit a row, and a directory of how many are set before each block.
//!
//! Two rows share a partition if no bit is set after the first, up to the second. For near rows the
//! bits show that; for far ones the directory does, in a time that does not grow with the distance.

use warpmat_std::prelude::*;

pub const THREADS: u32 = 256;
pub const WORD_BITS: u64 = u32::BITS as u64;
/// The rows of a directory entry, whose bits one load reads.
pub const BLOCK_BITS: u64 = u128::BITS as u64;
/// How many rows [`Starts::crossings`] answers for. Up to this distance it needs no directory.
pub const NEAR: u64 = 16;
/// With more in a word, the stores of neighbouring threads would lie too far apart.
const FEW_STARTS: u32 = 3;

/// Where they are valid, bit 0 is set, and so is bit `rows`, which ends the last partition. None
/// after it is.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Starts {
    /// Whole blocks, up to and including that of bit `rows + 1`.
    pub words: Global<u32>,
    pub directory: Global<i64>,
    pub rows: u64,
}

impl Starts {
    /// The 32 bits from `position` on, which may lie anywhere.
    ///
    /// # Safety
    /// The words must be valid.
    unsafe fn bits_from(self, position: i64) -> u32 {
        let word = |index: i64| {
            if index as u64 <= self.rows / WORD_BITS { self.words.load(index) } else { 0 }
        };
        let index = position >> WORD_BITS.ilog2();
        let pair = u64::from(word(index)) | u64::from(word(index + 1)) << WORD_BITS;
        (pair >> (position as u64 % WORD_BITS)) as u32
    }

    /// # Safety
    /// The words must have that block.
    unsafe fn block(self, index: u64) -> u128 {
        let [low, high] = self.words.cast::<u64>().load_array(2 * index);
        u128::from(low) | u128::from(high) << u64::BITS
    }

    /// The number of bits set before `position`, which may lie anywhere.
    ///
    /// # Safety
    /// The words and the directory must be valid.
    unsafe fn count_before(self, position: i64) -> i64 {
        let position = (position.max(0) as u64).min(self.rows + 1);
        let (index, bit) = (position / BLOCK_BITS, position % BLOCK_BITS);
        self.directory.load(index) + i64::from((self.block(index) & ((1 << bit) - 1)).count_ones())
    }

    /// For `i` below [`NEAR`], bit `i` tells whether the step from `row + i` by `offset` leaves the
    /// partition.
    ///
    /// # Safety
    /// The words must be valid, and for an offset beyond [`NEAR`] the directory too.
    pub unsafe fn crossings(self, row: u64, offset: i64) -> u32 {
        const NEAR_BITS: u32 = (1 << NEAR) - 1;
        let (low, distance) = (row as i64 + offset.min(0), offset.abs());
        let after_low = self.bits_from(low + 1);
        if distance <= NEAR as i64 {
            return any_in_window(after_low, distance as u32);
        }
        // All the steps cover the middle, and each covers a part of the two ends.
        let before_high = self.bits_from(low + distance);
        let middle = self.count_before(low + distance) - self.count_before(low + NEAR as i64);
        let up_to_last_start = (1 << (u32::BITS - (after_low & NEAR_BITS).leading_zeros())) - 1;
        let from_first_start = before_high | before_high.wrapping_neg();
        if middle > 0 { u32::MAX } else { up_to_last_start | from_first_start }
    }
}

/// Sets each bit for which one of the `width` bits from it upwards is set.
fn any_in_window(mut bits: u32, width: u32) -> u32 {
    let mut covered = 1;
    while covered < width {
        let step = covered.min(width - covered);
        bits |= bits >> step;
        covered += step;
    }
    if width == 0 { 0 } else { bits }
}

/// Writes each block's number of starts, whose running sum is the directory.
///
/// # Safety
/// The words, and `counts`, must reach that many blocks.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn count_starts(counts: GlobalMut<u32>, starts: Starts, blocks: u64) {
    let index = grid::thread_index();
    if index < blocks {
        counts.store(index, starts.block(index).count_ones());
    }
}

/// Writes the whole directory of a few blocks, and then the number of all starts.
///
/// # Safety
/// The words must reach that many blocks, and the directory one further. The grid must be one block of threads.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn sum_starts(directory: GlobalMut<i64>, starts: Starts, blocks: u32) {
    let run = blocks / THREADS + 1;
    let own = thread::thread_idx_x() * run..(thread::thread_idx_x() + 1) * run;
    let count =
        |index: u32| if index < blocks { starts.block(index.into()).count_ones() } else { 0 };
    let (mut before, _) = block::exclusive_scan(own.clone().map(count).sum(), 0u32, |a, b| a + b);
    for index in own.start..own.end.min(blocks + 1) {
        directory.store(index, before.into());
        before += count(index);
    }
}

/// Writes the position of every bit that is set, a thread to a word. Where they are dense, a warp takes its words in turn.
///
/// # Safety
/// The words and the directory must be valid, and `offsets` have room for each start.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn list_starts(offsets: GlobalMut<i64>, starts: Starts) {
    let (word, lane) = (grid::thread_index(), warp::lane_id());
    let first = (word * WORD_BITS) as i64;
    let mut bits = if word <= starts.rows / WORD_BITS { starts.words.load(word) } else { 0 };
    let mut place = starts.count_before(first);
    if warp::any(bits.count_ones() > FEW_STARTS) {
        for owner in 0..thread::opaque(WARP_SIZE) {
            let (bits, place) = (warp::shuffle(bits, owner), warp::shuffle(place, owner));
            if bits >> lane & 1 == 1 {
                let row = first + (i64::from(owner) - i64::from(lane)) * WORD_BITS as i64;
                let before = (bits & warp::lanes_below()).count_ones();
                offsets.at(place).store(before, row + i64::from(lane));
            }
        }
        return;
    }
    while bits != 0 {
        offsets.store(place, first + i64::from(bits.trailing_zeros()));
        (bits, place) = (bits & (bits - 1), place + 1);
    }
}
