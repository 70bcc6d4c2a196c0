//! Sorts by one digit, keeping the order of ties.
//!
//! A block counts the digits of its tile and publishes the counts at once. While later tiles use
//! them, it sorts the tile in shared memory. Then it looks back for where each digit's keys go, and
//! writes them there in runs.

use warpmat_std::prelude::*;

use super::{DIGIT_BITS, Encoding, Key, Progress, RADIX};
use crate::algorithms::lines::{LineTile, LongLines};

/// A thread for each value of a digit.
pub const THREADS: u32 = RADIX;
const WARPS: u32 = THREADS / WARP_SIZE;
pub(super) const MAX_ITEMS: usize = 20;

/// The keys of a thread: the most that an H100 holds in registers. Every card has the shared
/// memory for it.
pub(super) const fn items<K>() -> u32 {
    if size_of::<K>() > 4 { 16 } else { MAX_ITEMS as u32 }
}

pub const fn tile_len<K>() -> u32 {
    THREADS * items::<K>()
}

pub const fn shared_bytes<K>() -> usize {
    tile_len::<K>() as usize * (size_of::<K>() + size_of::<u32>())
}

/// Keys, and the payload that moves with each.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pairs<K> {
    pub keys: GlobalMut<K>,
    pub payloads: GlobalMut<u32>,
}

/// The same for all passes. They go back and forth so that the last one needed writes `output`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SortPlan<K> {
    pub keys: Global<K>,
    /// If null, each key's payload is its position in its line.
    pub payloads: Global<u32>,
    /// If its payloads are null, none move.
    pub output: Pairs<K>,
    pub spare: Pairs<K>,
    pub progress: Progress,
    pub encoding: Encoding<K>,
    /// In tiles of [`tile_len`].
    pub lines: LongLines,
    pub digits: u32,
    /// Whether the last pass writes the keys.
    pub keeps_keys: bool,
    /// Whether the last pass writes each payload in 64 bits.
    pub widens_payloads: bool,
}

/// What one pass reads and writes.
struct Route<K> {
    keys: Global<K>,
    payloads: Global<u32>,
    target: Pairs<K>,
    is_last: bool,
}

impl<K: Key> SortPlan<K> {
    /// How many keys of the line with this `number` have each value of the digit at `place`.
    pub(super) fn counts(&self, number: u32, place: u32) -> GlobalMut<u32> {
        self.progress.counts(number * self.digits + place)
    }

    /// None if the digit at `place` needs no pass.
    ///
    /// # Safety
    /// The digits must have been counted.
    unsafe fn route(&self, place: u32) -> Option<Route<K>> {
        // Even equal keys must reach the output.
        let needed = self.progress.differing_digits().load(0).max(1);
        let later = (needed >> (place + 1)).count_ones();
        let (mut source, mut target) = (self.spare, self.output);
        if later % 2 == 1 {
            core::mem::swap(&mut source, &mut target);
        }
        let (mut keys, mut payloads) = (self.keys, self.payloads);
        if needed.trailing_zeros() < place {
            (keys, payloads) = (source.keys.read_only(), source.payloads.read_only());
        }
        (needed & (1 << place) != 0).then_some(Route {
            keys,
            payloads,
            target,
            is_last: later == 0,
        })
    }
}

/// A block's keys.
struct Tile<K> {
    /// Its number and its line, which there are no registers to keep.
    taken: Shared<(u32, LineTile)>,
    /// Within the line.
    first: u32,
    len: u32,
    sorted_keys: Shared<K>,
    sorted_payloads: Shared<u32>,
}

/// The digits of a thread's keys, four to a register.
#[derive(Default)]
struct PackedDigits([u32; MAX_ITEMS / 4]);

impl PackedDigits {
    fn set(&mut self, item: usize, digit: u32) {
        // Left to itself, the compiler would also keep each digit in a register of its own.
        self.0[item / 4] = thread::opaque(self.0[item / 4] | digit << (item % 4 * 8));
    }

    fn get(&self, item: usize) -> u32 {
        self.0[item / 4].digit(item as u32 % 4)
    }
}

/// # Safety
/// There must be a block for each tile, with [`shared_bytes`], and a place for each key in each array that
/// is used. The same keys must have been counted, and each lower digit have had its launch.
#[kernel(unlisted, threads = THREADS, min_blocks = 3)]
pub unsafe fn sort_by_digit<K: Key>(plan: SortPlan<K>, place: u32) {
    let has_tile = block::index() < plan.lines.totals().1;
    let Some(route) = plan.route(place).filter(|_| has_tile) else { return };
    let tile = Tile::take(&plan, place);
    let digit_of = |key: K| key.rank(plan.encoding).digit(place);
    let (own_digit, slots) = (thread::thread_idx_x(), shared![u32; WARPS * RADIX]);
    let warp_slots = slots.at(block::warp_index() * RADIX);

    // What fills up the last tile sorts to its end, and is never written out.
    let keys = tile.load(route.keys, K::last(plan.encoding));
    (0..WARPS).for_each(|warp| slots.store(warp * RADIX + own_digit, 0));
    block::sync();
    let mut digits = PackedDigits::default();
    for item in 0..items::<K>() as usize {
        let digit = digit_of(keys[item]);
        warp_slots.atomic_add(digit, 1);
        digits.set(item, digit);
    }
    block::sync();
    let counts: [u32; WARPS as usize] =
        core::array::from_fn(|warp| slots.load(warp as u32 * RADIX + own_digit));
    let (count, chain) = (counts.iter().sum(), plan.progress.chain(place, own_digit));
    if tile.first > 0 {
        chain.publish_count(tile.number(), count);
    }

    // Each count becomes the next free slot for that warp and digit.
    let first_slot = sum_before(count);
    (0..WARPS).fold(first_slot, |slot, warp| {
        slots.store(warp * RADIX + own_digit, slot);
        slot + counts[warp as usize]
    });
    block::sync();
    let payloads = if route.payloads.address() == 0 {
        core::array::from_fn(|item| tile.first.wrapping_add(Tile::<K>::position(item as u32)))
    } else {
        tile.load(route.payloads, 0)
    };
    for item in 0..items::<K>() as usize {
        let slot = claim_slot(warp_slots, digits.get(item));
        tile.sorted_keys.store(slot, keys[item]);
        tile.sorted_payloads.store(slot, payloads[item]);
    }

    let start = match tile.first {
        0 => sum_before(plan.counts(tile.line().number, place).load(own_digit)),
        _ => chain.start(tile.number()),
    };
    chain.publish_end(tile.number(), start.wrapping_add(count));
    let shifts = shared![u32; RADIX];
    shifts.store(own_digit, start.wrapping_sub(first_slot));
    block::sync();
    tile.write(&plan, &route, |key, slot| shifts.load(digit_of(key)).wrapping_add(slot));
}

/// # Safety
/// The block must call it.
unsafe fn sum_before(count: u32) -> u32 {
    block::exclusive_scan(count, 0, |a, b| a + b).0
}

/// Gives the lanes with one digit its next slots, in lane order.
///
/// # Safety
/// The warp must call it, with slots of its own.
unsafe fn claim_slot(slots: Shared<u32>, digit: u32) -> u32 {
    // A vote on each bit is quicker than `match_any`, which takes a turn for each distinct value.
    let mut peers = u32::MAX;
    for bit in 0..DIGIT_BITS {
        let is_set = thread::opaque(digit & (1 << bit)) != 0;
        let votes = warp::ballot(is_set);
        peers &= if is_set { votes } else { !votes };
    }
    let slot = slots.load(digit) + (peers & warp::lanes_below()).count_ones();
    warp::sync();
    if peers >> warp::lane_id() == 1 {
        slots.store(digit, slot + 1);
    }
    warp::sync();
    slot
}

impl<K: Key> Tile<K> {
    /// Tiles start in order, so a block may wait for earlier ones.
    ///
    /// # Safety
    /// The block must call it, once, and there be a tile left for the digit at `place`.
    unsafe fn take(plan: &SortPlan<K>, place: u32) -> Self {
        let (taken, sorted_keys) = (shared![(u32, LineTile); 1], shared::dynamic::<K>());
        if thread::thread_idx_x() == 0 {
            let number = plan.progress.tickets(place).atomic_add(0, 1);
            taken.store(0, (number, plan.lines.tile(number)));
        }
        block::sync();
        let (LineTile { index, line_len, .. }, sorted_payloads) =
            (taken.load(0).1, sorted_keys.at(tile_len::<K>()).cast());
        let first = index * tile_len::<K>();
        Self {
            taken,
            first,
            len: (line_len - first).min(tile_len::<K>()),
            sorted_keys,
            sorted_payloads,
        }
    }

    fn number(&self) -> u32 {
        self.taken().0
    }

    fn line(&self) -> LineTile {
        self.taken().1
    }

    fn taken(&self) -> (u32, LineTile) {
        // SAFETY: it was written before the tile was made, and is not written again.
        unsafe { self.taken.load(0) }
    }

    /// Where in the tile an item of this thread is: in order by warp, then item, then lane.
    fn position(item: u32) -> u32 {
        (block::warp_index() * items::<K>() + item) * WARP_SIZE + warp::lane_id()
    }

    /// # Safety
    /// `all` must have an element for each key.
    unsafe fn load<T: Copy>(&self, all: Global<T>, filler: T) -> [T; MAX_ITEMS] {
        let own = all.at(self.line().line_start).at(self.first).at(Self::position(0));
        let left = thread::opaque(self.len) as i32 - Self::position(0) as i32;
        core::array::from_fn(|item| {
            let offset = item as i32 * WARP_SIZE as i32;
            if (item as u32) < items::<K>() && offset < left { own.load(offset) } else { filler }
        })
    }

    /// Writes the sorted tile out. `destination` takes a key and its slot.
    ///
    /// # Safety
    /// The tile must be sorted, and `destination` give each key a place of its own in its line.
    unsafe fn write(
        &self,
        plan: &SortPlan<K>,
        route: &Route<K>,
        destination: impl Fn(K, u32) -> u32,
    ) {
        let slot = |item: u32| item * THREADS + thread::thread_idx_x();
        let (Pairs { keys, payloads }, mut places) = (route.target, [0; MAX_ITEMS]);
        let keys = keys.at(self.line().line_start);
        let writes_keys = plan.keeps_keys || !route.is_last;
        for item in 0..items::<K>() {
            let key = self.sorted_keys.load(slot(item));
            places[item as usize] = destination(key, slot(item));
            if writes_keys && slot(item) < self.len {
                keys.store(places[item as usize], key);
            }
        }
        if route.is_last && plan.widens_payloads {
            self.write_payloads::<u64>(payloads.cast(), &places);
        } else if payloads.address() != 0 {
            self.write_payloads(payloads, &places);
        }
    }

    /// # Safety
    /// As for [`write`](Self::write), with the places that it found.
    unsafe fn write_payloads<P: Copy + From<u32>>(&self, all: GlobalMut<P>, places: &[u32]) {
        let all = all.at(self.line().line_start);
        for item in 0..items::<K>() {
            let slot = item * THREADS + thread::thread_idx_x();
            let payload = self.sorted_payloads.load(slot);
            if slot < self.len {
                all.store(places[item as usize], payload.into());
            }
        }
    }
}
