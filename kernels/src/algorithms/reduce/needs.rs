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

impl Needs {
    pub fn of<R: Reducer, S: Source<W>, const W: usize>() -> Self {
        Self {
            element_bytes: S::BYTES,
            slots: S::SLOTS,
            pack: S::PACK,
            cells: S::CELLS,
            cells_per_line: S::CELLS_PER_LINE,
            mixes_accesses: S::MIXES_ACCESSES,
            state_bytes: size_of::<R::State>(),
            min_blocks: R::MIN_BLOCKS as usize,
            is_commutative: R::IS_COMMUTATIVE,
        }
    }
}
