//! Writes values to the places that sorted keys name.
//!
//! The sort is stable, so of a run of equal keys the last one is the last write. It alone is made.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::moves::Move;
use super::tile::Tile;
use super::{THREADS, Verdict};
use crate::Indexer;

pub const ITEMS: usize = 4;

/// What both kinds of scatter are told. Offsets count pieces.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Scatter {
    /// The place of key 0.
    pub target: GlobalMut<u8>,
    pub values: Global<u8>,
    pub moves: Global<Move>,
    pub move_count: u64,
    /// Gives an item's offsets along the kept axes of target and values, and its first move.
    pub indexer: Indexer<3>,
    pub items: u64,
    /// If it is bad, nothing is written.
    pub verdict: Verdict,
}

/// An item is one piece of one move.
///
/// # Safety
/// The plan must describe its arrays, in aligned pieces `P`, with at least one item. Unless the
/// verdict is bad, each last write must have a place of its own in the target.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn scatter_pieces<P: Copy>(plan: Scatter) {
    let tile = Tile::<ITEMS>::of(plan.items);
    let offsets = tile.offsets(&plan.indexer);
    let moves = offsets.map(|[.., number]| plan.moves.load(number));
    if plan.verdict.is_bad() {
        return;
    }
    let pieces: [Option<P>; ITEMS] = from_fn(|item| {
        let is_last_write = tile.has(item) && moves[item].to != Move::GOES_ON;
        is_last_write.then(|| plan.values.cast().load(offsets[item][1] + moves[item].from))
    });
    for item in 0..ITEMS {
        if let Some(piece) = pieces[item] {
            plan.target.cast().store(offsets[item][0] + moves[item].to, piece);
        }
    }
}
