//! The gather that suits any layout: every piece of the result looks up an index of its own.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::tile::Tile;
use super::{Lookup, THREADS};
use crate::Indexer;
use crate::closure::{Field, Variant, heaviest_variant};
use crate::indexer::narrowed;

pub const ITEMS: usize = 4;

const DEPTH: Field = Field::first(2);
const IS_WIDE: Field = DEPTH.next(1);
const IS_SMALL: Field = IS_WIDE.next(1);

/// What every kind of gather is told. Offsets and strides count pieces. It is valid if it describes its three arrays, in
/// aligned pieces, and neither the result nor the indexed axis is empty.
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

impl Gather {
    /// That of [`gather_pieces()`]. It `is_small` if its length and all offsets fit 31 bits.
    pub fn variant(&self, is_small: bool) -> Variant {
        let variant = Variant(0).with(DEPTH, self.indexer.depth()).with(IS_SMALL, is_small);
        variant.with(IS_WIDE, self.lookup.indices.is_wide)
    }
}

/// # Safety
/// The plan must be [valid](Gather) for pieces `P`, and the launch have its [variant](Gather::variant).
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn gather_pieces<P: Copy>(mut plan: Gather, variant: Variant) {
    heaviest_variant!(DEPTH.of(3) | IS_WIDE.of(1));
    let variant = variant.known();
    let narrowed = |value: i64| narrowed(variant.has(IS_SMALL), value);
    plan.lookup.indices.is_wide = variant.has(IS_WIDE);

    let (tile, indexer) = (Tile::<ITEMS>::of(plan.len), plan.indexer.of_depth(variant.get(DEPTH)));
    let offsets: [_; ITEMS] = match variant.has(IS_SMALL) {
        true => from_fn(|item| indexer.offsets_u32(tile.small_index(item)).map(narrowed)),
        false => from_fn(|item| indexer.offsets(tile.index(item))),
    };
    let positions = plan.lookup.positions(offsets.map(|[.., at]| at), |item| tile.index(item));
    let source = plan.source.cast::<P>();
    let pieces: [P; ITEMS] = from_fn(|item| {
        source.load(narrowed(offsets[item][1] + positions[item] as i64 * plan.stride))
    });
    let store = |item: usize| plan.target.cast().store(offsets[item][0], pieces[item]);
    // With a test of its own, the last load would wait for the other stores.
    if tile.has(ITEMS - 1) {
        return (0..ITEMS).for_each(store);
    }
    (0..ITEMS - 1).filter(|&item| tile.has(item)).for_each(store);
}
