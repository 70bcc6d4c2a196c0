//! Each element's segment and place, with no search.
//!
//! The tile's markers become a bit mask. Counting the bits before a slot gives its segment, and
//! what is left is its element. Neighbouring lanes take neighbouring slots, so accesses coalesce.

use warpmat_std::prelude::*;

use super::staged::for_each_end;
use super::{SLOTS, THREADS, Tiling};

/// Slots that a thread has in flight.
const BATCH: u32 = 8;

/// One element of one segment.
#[derive(Clone, Copy, Default)]
pub struct Member {
    /// Its index among all elements.
    pub element: u64,
    pub segment: u64,
    /// Its index within the segment.
    pub place: u64,
}

/// Calls `fetch` for each element, and then `store` with what that gave: loads belong in the one
/// and stores in the other.
///
/// # Safety
/// Every thread must call it, in a block of [`THREADS`] for each tile of a [valid](Tiling) tiling.
pub unsafe fn for_each_element<V: Copy + Default>(
    tiling: Tiling,
    fetch: impl Fn(Member) -> V,
    store: impl Fn(u64, V),
) {
    let markers = shared![u32; THREADS];
    let starts = shared![u16; SLOTS + 1];
    let (thread, lane) = (thread::thread_idx_x(), warp::lane_id());
    let tile = tiling.tile(u64::from(block::index()));
    let in_earlier_tiles = tile.first_element - tiling.offsets.load(tile.first_segment);
    markers.store(thread, 0);
    if thread == 0 {
        starts.store(0, 0);
    }
    block::sync();
    for_each_end(&tiling, tile, |segment, end| {
        let slot = end + segment;
        starts.store(segment + 1, end as u16);
        markers.atomic_or(slot / WARP_SIZE, 1 << (slot % WARP_SIZE));
    });
    block::sync();
    let own_word = markers.load(thread);
    let (before_own_word, _) = block::exclusive_scan(own_word.count_ones(), 0, |a, b| a + b);

    // A warp works through the words that its lanes hold.
    for batch in 0..thread::opaque(WARP_SIZE / BATCH) {
        let mut fetched = [(tile.len, V::default()); BATCH as usize];
        for turn in 0..BATCH {
            let holder = batch * BATCH + turn;
            let word = warp::shuffle(own_word, holder);
            let segment =
                warp::shuffle(before_own_word, holder) + (word & warp::lanes_below()).count_ones();
            let element = (thread - lane + holder) * WARP_SIZE + lane - segment;
            if word >> lane & 1 == 0 && element < tile.len {
                let earlier = if segment == 0 { in_earlier_tiles } else { 0 };
                let member = Member {
                    element: tile.first_element + u64::from(element),
                    segment: tile.first_segment + u64::from(segment),
                    place: earlier + u64::from(element - u32::from(starts.load(segment))),
                };
                fetched[turn as usize] = (element, fetch(member));
            }
        }
        for &(element, value) in &fetched {
            if element < tile.len {
                store(tile.first_element + u64::from(element), value);
            }
        }
    }
}
