//! What a plan must know of its kernel.

use super::{Reducer, Source};

#[derive(Clone, Copy)]
pub struct Needs {
    pub element_bytes: usize,
    pub slots: usize,
    pub pack: usize,
    pub cells: usize,
    pub cells_per_line: usize,
    /// Whether some lanes can be loaded in packs while others are not.
    pub mixes_accesses: bool,
    pub state_bytes: usize,
    pub min_blocks: usize,
    pub is_commutative: bool,
}

/// Of a short line. A large state leaves no registers for the longest lines of wide elements.
pub(super) const fn cells_per_line<R: Reducer, S: Source<W>, const W: usize>() -> usize {
    let is_heavy = S::BYTES >= size_of::<f64>() && size_of::<R::State>() >= 3 * size_of::<f64>();
    if is_heavy && S::CELLS_PER_LINE > 2 { 2 } else { S::CELLS_PER_LINE }
}

impl Needs {
    pub fn is_dear_to_merge(&self) -> bool {
        self.state_bytes > 2 * size_of::<f64>()
    }

    pub fn of<R: Reducer, S: Source<W>, const W: usize>() -> Self {
        Self {
            element_bytes: S::BYTES,
            slots: S::SLOTS,
            pack: S::PACK,
            cells: S::CELLS,
            cells_per_line: cells_per_line::<R, S, W>(),
            mixes_accesses: S::MIXES_ACCESSES,
            state_bytes: size_of::<R::State>(),
            min_blocks: R::MIN_BLOCKS as usize,
            is_commutative: R::IS_COMMUTATIVE,
        }
    }
}
