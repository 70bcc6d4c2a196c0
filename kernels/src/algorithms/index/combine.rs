//! Checks index arrays, and folds several into one array of keys, an array a launch.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::tile::Tile;
use super::{Lookup, THREADS};
use crate::Indexer;

pub const ITEMS: usize = 4;

/// Reports the first of `len` indices that is out of range.
///
/// # Safety
/// `indexer` must describe `len` of the lookup's indices, at least one.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn check_indices(lookup: Lookup, indexer: Indexer<1>, len: u64) {
    let tile = Tile::<ITEMS>::of(len);
    lookup.positions(tile.offsets(&indexer).map(|[at]| at), |item| tile.index(item));
}

/// What an index array adds to each key: `base + position * weight`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Term {
    pub base: i64,
    pub weight: i64,
    /// The indices of this array that earlier launches have checked.
    pub done: u64,
    /// Whether the keys are still unwritten.
    pub is_first: bool,
}

/// # Safety
/// As for [`check_indices()`], with a key for each.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn add_to_keys<K: crate::Scalar>(
    keys: GlobalMut<K>,
    lookup: Lookup,
    indexer: Indexer<1>,
    term: Term,
    len: u64,
) {
    let tile = Tile::<ITEMS>::of(len);
    let so_far: [K; ITEMS] = from_fn(|item| {
        if !term.is_first && tile.has(item) { keys.load(tile.index(item)) } else { K::ZERO }
    });
    let offsets = tile.offsets(&indexer).map(|[at]| at);
    let positions = lookup.positions(offsets, |item| term.done + tile.index(item));
    for item in 0..ITEMS {
        if tile.has(item) {
            let added = K::from_i64(term.base + positions[item] as i64 * term.weight);
            keys.store(tile.index(item), so_far[item].plus(added));
        }
    }
}
