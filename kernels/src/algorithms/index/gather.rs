//! The gather that suits any layout: every piece of the result looks up an index of its own.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::tile::Tile;
use super::{Lookup, THREADS};
use crate::Indexer;

pub const ITEMS: usize = 4;

/// What every kind of gather is told. Offsets and strides count pieces.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Gather {
    pub target: GlobalMut<u8>,
    pub source: Global<u8>,
    pub lookup: Lookup,
    /// The source's stride along the indexed axis.
    pub stride: i64,
    /// Gives offsets into the target, the source and the indices.
    pub indexer: Indexer<3>,
    /// The pieces in the result.
    pub len: u64,
}

/// # Safety
/// The plan must describe its three arrays, in aligned pieces `P`. Neither the result nor the
/// indexed axis may be empty.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn gather_pieces<P: Copy>(plan: Gather) {
    let tile = Tile::<ITEMS>::of(plan.len);
    let offsets = tile.offsets(&plan.indexer);
    let positions = plan.lookup.positions(offsets.map(|[.., at]| at), |item| tile.index(item));
    let source = plan.source.cast::<P>();
    let pieces: [P; ITEMS] =
        from_fn(|item| source.load(offsets[item][1] + positions[item] as i64 * plan.stride));
    for item in 0..ITEMS {
        if tile.has(item) {
            plan.target.cast().store(offsets[item][0], pieces[item]);
        }
    }
}
