//! What came before a tile, found while all tiles are at work.
//!
//! The tiles are the leaves of a binary tree. Each tile publishes its total, and the last tile under
//! a node of 32, 32 x 32 and so on publishes that node's. What precedes a tile is then a subtree for
//! each set bit of its number, and one warp a level finds five of those at a stroke. The latest
//! nodes would come late, so further warps read the tiles under them instead.
//!
//! No total waits for a prefix, so there is no chain from tile to tile. The order of combining is
//! fixed, so floats repeat bit for bit, and their error grows only with the depth of the tree.

use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Range;

use warpmat_std::prelude::*;

use super::lanes::scan_lanes;

const BITS_PER_LEVEL: u32 = WARP_SIZE.ilog2();
const MAX_LEVELS: u32 = u32::BITS.div_ceil(BITS_PER_LEVEL);
/// The families of 32 tiles, its own first, that a block reads tile by tile. Tuned on an H100.
const NEAR_FAMILIES: u32 = 5;
/// Each word of a state travels with this flag in one atomic cell, so that none needs a fence.
const PUBLISHED: u64 = 1 << u32::BITS;

/// A state, padded to whole words.
#[derive(Clone, Copy)]
#[repr(C, align(4))]
struct Words<S>(S);

/// All that precedes a thread's state, combined: without that, and with it. The latter is to the bit
/// what the next thread has as the former.
#[derive(Clone, Copy)]
pub struct Bounds<S> {
    pub before: S,
    pub through: S,
}

impl<S: Copy> Bounds<S> {
    fn after(self, earlier: S, combine: impl Fn(S, S) -> S) -> Self {
        Self { before: combine(earlier, self.before), through: combine(earlier, self.through) }
    }
}

/// The tree of one launch, over states `S` of at most 128 bytes.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct LookBack<S> {
    /// The ticket counter, then the nodes, level by level from the leaves.
    cells: GlobalMut<u64>,
    tiles: u32,
    levels: u32,
    /// Nothing before this tile matters to the block.
    first: u32,
    state: PhantomData<fn() -> S>,
}

impl<S: Copy> LookBack<S> {
    const WORDS: usize = {
        assert!(size_of::<S>() <= 4 * WARP_SIZE as usize, "a state has at most 128 bytes");
        size_of::<Words<S>>() / 4
    };

    /// Over [`cells_for`](Self::cells_for) cells, all zero.
    pub fn new(cells: GlobalMut<u64>, tiles: u32) -> Self {
        let levels = tiles.max(1).ilog(WARP_SIZE) + 1;
        Self { cells, tiles, levels, first: 0, state: PhantomData }
    }

    /// For states of this size.
    pub fn cells_for(tiles: u32, state_bytes: usize) -> usize {
        let tree = Self::new(GlobalMut::from_address(0), tiles);
        1 + tree.nodes_below(tree.levels) as usize * state_bytes.div_ceil(size_of::<u32>())
    }

    /// The same cells, for states of the size that they were counted for.
    pub fn cast<U>(self) -> LookBack<U> {
        let Self { cells, tiles, levels, first, .. } = self;
        LookBack { cells, tiles, levels, first, state: PhantomData }
    }

    /// Gives the whole block its tile. Tiles start in order, so a block may wait for earlier ones.
    ///
    /// # Safety
    /// The block must call it, once, and the launch have a block for each tile.
    pub unsafe fn take_tile(self) -> u32 {
        grid::ticket(self.cells.cast())
    }

    /// For a block to which nothing before the tile `first` matters, as a scan starts again there.
    /// It then waits for no earlier tile.
    #[must_use]
    pub fn since(self, first: u32) -> Self {
        Self { first, ..self }
    }

    /// Scans the states of all threads of all tiles.
    ///
    /// # Safety
    /// The block must call it, once, with the tile that it took. It must have `THREADS` threads.
    pub unsafe fn scan<const THREADS: u32>(
        self,
        tile: u32,
        own: S,
        identity: S,
        combine: impl Fn(S, S) -> S,
    ) -> Bounds<S> {
        let (of_warps, through) = (shared![S; WARP_SIZE], scan_lanes(own, 1, &combine));
        if warp::lane_id() == WARP_SIZE - 1 {
            of_warps.store(block::warp_index(), through);
        }
        block::sync();
        let first_warps = |count: u32| {
            let add =
                |sum, warp| if warp < count { combine(sum, of_warps.load(warp)) } else { sum };
            (0..THREADS / WARP_SIZE).fold(identity, add)
        };
        if block::warp_index() == 0 {
            self.publish(0, tile, first_warps(u32::MAX));
        }
        let subtrees = self.subtrees_before::<THREADS>(tile, identity, &combine);

        let before = warp::shuffle_up(through, 1);
        let in_warp =
            Bounds { before: if warp::lane_id() == 0 { identity } else { before }, through };
        let (mut bounds, mut bits) =
            (in_warp.after(first_warps(block::warp_index()), &combine), tile);
        while bits != 0 {
            bounds = bounds.after(subtrees.load(bits.trailing_zeros()), &combine);
            bits &= bits - 1;
        }
        bounds
    }

    /// Finds a subtree for each set bit of `tile`, and publishes each node that it is the last under.
    ///
    /// # Safety
    /// As for [`scan`](Self::scan), and warp 0 must have published the tile.
    unsafe fn subtrees_before<const THREADS: u32>(
        self,
        tile: u32,
        identity: S,
        combine: impl Fn(S, S) -> S,
    ) -> Shared<S> {
        let subtrees = shared![S; MAX_LEVELS * BITS_PER_LEVEL];
        let near = shared![S; NEAR_FAMILIES];
        let mut part = block::warp_index();
        while part < NEAR_FAMILIES + self.levels - 1 {
            let (mut level, mut nodes) = nodes_of_part(part, tile);
            // Part 0 climbs on for as long as this tile is the last under a node.
            loop {
                let (node, kept) = (nodes.end, subtrees.at(level * BITS_PER_LEVEL));
                let climbs = part == 0 && is_last(node);
                let keep = |bit, subtree| {
                    if part > 0 || level == 0 {
                        kept.store(bit, subtree);
                    }
                };
                let total = self.combine_nodes(level, nodes, climbs, identity, &combine, keep);
                if (1..NEAR_FAMILIES).contains(&part) && warp::lane_id() == 0 {
                    near.store(part, total);
                }
                if !climbs {
                    break;
                }
                (level, nodes) = (level + 1, earlier_siblings(node / WARP_SIZE));
                self.publish(level, nodes.end, total);
                if !is_last(nodes.end) {
                    break;
                }
            }
            part += THREADS / WARP_SIZE;
        }
        block::sync();
        if thread::thread_idx_x() == 0 {
            add_near_families(subtrees.at(BITS_PER_LEVEL), near, tile / WARP_SIZE, &combine);
        }
        block::sync();
        subtrees
    }

    /// Each level has half the room of the one below, which is more than it needs but quick to find.
    fn nodes_below(self, level: u32) -> u64 {
        let room = 2 * u64::from(self.tiles);
        room - (room >> level)
    }

    fn cells_of(self, level: u32, node: u32) -> GlobalMut<u64> {
        self.cells.at(1 + (self.nodes_below(level) + u64::from(node)) * Self::WORDS as u64)
    }

    fn last_published() -> Shared<Words<S>> {
        shared![Words<S>; 1]
    }

    /// Shared memory hands each lane one word of the state, whatever its fields and padding.
    ///
    /// # Safety
    /// Warp 0 must call it, for a node that has a place and that nothing else publishes. Lane 0 must
    /// know the total.
    unsafe fn publish(self, level: u32, node: u32, total: S) {
        let (staged, lane) = (Self::last_published(), warp::lane_id());
        warp::sync();
        if lane == 0 {
            staged.store(0, Words(total));
        }
        warp::sync();
        if lane < Self::WORDS as u32 {
            let word = staged.cast::<u32>().load(lane);
            self.cells_of(level, node).store_relaxed(lane, PUBLISHED | u64::from(word));
        }
    }

    /// Waits for at most 32 nodes of a level, and gives lane 0 their total. If they are 31 and
    /// `with_own`, that takes in the one that this warp has just published. Shows `keep` the subtree that
    /// each set bit of their number stands for.
    ///
    /// # Safety
    /// The warp must call it, for nodes that have a place.
    unsafe fn combine_nodes(
        self,
        level: u32,
        nodes: Range<u32>,
        with_own: bool,
        identity: S,
        combine: impl Fn(S, S) -> S,
        keep: impl Fn(u32, S),
    ) -> S {
        let (lane, count) = (warp::lane_id(), nodes.end - nodes.start);
        let node = nodes.start + lane;
        let cells = self.cells_of(level, node);
        let matters = (self.first >> (level * BITS_PER_LEVEL)..nodes.end).contains(&node);
        let absent =
            if with_own && lane == count { Self::last_published().load(0).0 } else { identity };
        let mut total = if matters { thread::spin_until(|| Self::poll(cells)) } else { absent };
        for bit in 0..BITS_PER_LEVEL {
            if count & 1 << bit != 0 && lane == count & !((2 << bit) - 1) {
                keep(bit, total);
            }
            total = combine(total, warp::shuffle_down(total, 1 << bit));
        }
        total
    }

    /// # Safety
    /// `cells` must be those of a node.
    unsafe fn poll(cells: GlobalMut<u64>) -> Option<S> {
        let (mut state, mut flags) = (MaybeUninit::<Words<S>>::uninit(), PUBLISHED);
        for word in 0..Self::WORDS {
            let cell = cells.load_relaxed(word);
            state.as_mut_ptr().cast::<u32>().add(word).write(cell as u32);
            flags &= cell;
        }
        (flags != 0).then(|| state.assume_init().0)
    }
}

/// Turns the `subtrees` before the near families into those before `family`, as adding one to a
/// binary number carries. `near` holds their totals by how far back they lie.
///
/// # Safety
/// One thread must call it, between barriers.
unsafe fn add_near_families<S: Copy>(
    subtrees: Shared<S>,
    near: Shared<S>,
    family: u32,
    combine: impl Fn(S, S) -> S,
) {
    for added in thread::opaque(family.saturating_sub(NEAR_FAMILIES - 1))..family {
        let mut total = near.load(family - added);
        for bit in 0..thread::opaque(added.trailing_ones()) {
            total = combine(subtrees.load(bit), total);
        }
        subtrees.store(added.trailing_ones(), total);
    }
}

fn is_last(node: u32) -> bool {
    node % WARP_SIZE == WARP_SIZE - 1
}

fn earlier_siblings(node: u32) -> Range<u32> {
    node - node % WARP_SIZE..node
}

/// The level and the nodes of a part of what precedes `tile`. Part 0 is its own family; then come
/// the other near families, latest first, and then the levels above the remaining ones.
fn nodes_of_part(part: u32, tile: u32) -> (u32, Range<u32>) {
    let family = |back: u32| (tile / WARP_SIZE).saturating_sub(back);
    match part.checked_sub(NEAR_FAMILIES) {
        None if part == 0 => (0, earlier_siblings(tile)),
        None => (0, family(part) * WARP_SIZE..family(part - 1) * WARP_SIZE),
        Some(up) => (up + 1, earlier_siblings(family(NEAR_FAMILIES - 1) >> (up * BITS_PER_LEVEL))),
    }
}
