//! The history of a region's bytes: who wrote each last, and who has read it since.
//!
//! Bytes are tracked in cells as wide as the narrowest access so far. A cell remembers two readers,
//! so with more a race can be missed under one seed and found under another.

use std::ops::Range;

use crate::Problem;
use crate::order::{Access, Kind};

const WIDEST_CELL_BITS: u32 = 4;

#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    written: bool,
    write: Option<Access>,
    reads: [Option<Access>; 2],
}

#[derive(Debug)]
pub(crate) struct Shadow {
    space: &'static str,
    len: usize,
    /// Spares an upload the cells.
    all_written: bool,
    cell_bits: u32,
    cells: Vec<Cell>,
}

impl Shadow {
    pub fn new(space: &'static str, len: usize) -> Self {
        Self { space, len, all_written: false, cell_bits: WIDEST_CELL_BITS, cells: Vec::new() }
    }

    /// The cells of a range of bytes, after splitting all cells if it would cut one.
    fn cells_of(&mut self, offset: usize, bytes: usize) -> Range<usize> {
        let bits = (offset | bytes).trailing_zeros().min(self.cell_bits);
        if bits < self.cell_bits || self.cells.is_empty() {
            let coarse = |cell: usize| self.cells.get(cell >> (self.cell_bits - bits));
            let cells = 0..self.len.div_ceil(1 << bits);
            self.cells = cells.map(|cell| coarse(cell).copied().unwrap_or_default()).collect();
            self.cell_bits = bits;
        }
        offset >> bits..(offset + bytes) >> bits
    }

    pub fn mark_written(&mut self, offset: usize, bytes: usize) {
        self.all_written |= bytes == self.len;
        if !self.all_written {
            let cells = self.cells_of(offset, bytes);
            self.cells[cells].iter_mut().for_each(|cell| cell.written = true);
        }
    }

    pub fn require_written(&mut self, offset: usize, bytes: usize) -> Result<(), Problem> {
        if self.all_written {
            return Ok(());
        }
        match self.cells_of(offset, bytes).find(|&cell| !self.cells[cell].written) {
            Some(cell) => {
                Err(Problem::Unwritten { space: self.space, offset: cell << self.cell_bits })
            }
            None => Ok(()),
        }
    }

    /// Notes an access by a kernel that began at time `launched`. `precedes` tells whether an
    /// earlier access of that launch is ordered before this one.
    pub fn record(
        &mut self,
        offset: usize,
        bytes: usize,
        access: Access,
        launched: u64,
        precedes: impl Fn(&Access) -> bool,
    ) -> Result<(), Problem> {
        let (space, kind) = (self.space, access.kind);
        let recent = |earlier: &Option<Access>| earlier.filter(|earlier| earlier.time >= launched);
        let concurrent =
            |earlier: &Option<Access>| recent(earlier).filter(|earlier| !precedes(earlier));
        let require_ordered = |earlier: &Option<Access>| match concurrent(earlier) {
            Some(other) if !(kind.is_atomic() && other.kind.is_atomic()) => {
                let other_access = if other.kind.writes() { "write" } else { "read" };
                Err(Problem::Race { space, offset, other_access, other: other.site() })
            }
            _ => Ok(()),
        };
        let cells = self.cells_of(offset, bytes);
        for cell in &mut self.cells[cells] {
            require_ordered(&cell.write)?;
            if kind.reads() && !(cell.written || self.all_written) {
                return Err(Problem::Unwritten { space, offset });
            }
            if let (Kind::ReadOnly, Some(write)) = (kind, recent(&cell.write)) {
                return Err(Problem::StaleRead { offset, writer: write.site() });
            }
            // A GPU may make such a read at any time, so no order saves a write in the same launch.
            let view = recent(&cell.reads[0]).filter(|read| read.kind == Kind::ReadOnly);
            if kind.writes() {
                cell.reads.iter().try_for_each(require_ordered)?;
                if let Some(read) = view {
                    return Err(Problem::WriteUnderView { offset, reader: read.site() });
                }
                *cell = Cell {
                    written: kind != Kind::PendingWrite,
                    write: Some(access),
                    reads: [None; 2],
                };
            } else if view.is_none() {
                // A reader that is ordered before this one tells nothing more.
                let is_second = kind != Kind::ReadOnly && concurrent(&cell.reads[0]).is_some();
                cell.reads[usize::from(is_second)] = Some(access);
            }
        }
        Ok(())
    }
}
