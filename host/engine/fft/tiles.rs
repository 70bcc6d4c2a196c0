//! How many lines a block takes, and with how many threads.

use std::ops::RangeInclusive;

use warpmat_kernels::fft::ends::End;
use warpmat_kernels::fft::known::Known;
use warpmat_kernels::fft::tile::{LANES, Tiles, most_threads};
use warpmat_kernels::fft::transform::STATIC_BYTES;
use warpmat_std::warp::WARP_SIZE;

use super::tables::PassTable;
use crate::device::{Grid, Limits};
use crate::engine::SECTOR_BYTES;
use crate::layout::{JointAxis, Walk};
use crate::{Complex, Float};

/// Positions in a line have 16 bits.
const LONGEST_LINE: usize = 1 << 14;
/// What padding may add to a line.
const PADDING: usize = 48;

// Tuned on an H100.
/// Short lines make up about so many elements.
const TILE_LEN: usize = 2048;
const MOST_LINES: usize = 512;
/// A tile of several lines leaves room for two more on an H100.
const WIDE_TILE_BYTES: usize = 72 << 10;
/// Of a block that shares its multiprocessor.
const THREADS: RangeInclusive<usize> = 128..=256;
/// Of the elements for each multiprocessor. Compiling takes a fifth of a second, once.
const LEAST_KNOWN: usize = 8192;
/// What the blocks of a multiprocessor aim at together, if few registers suffice.
const KNOWN_THREADS: usize = 1792;
/// Those of a line of the cache, and of all banks of shared memory.
const ROW_BYTES: usize = 128;
/// What a tile takes of lines that lie side by side. Rows that are out of line then split few sectors.
const RUN_BYTES: usize = 256;

/// The lines of a launch, in two arrays. Strides count floats.
#[derive(Clone, Copy)]
pub(super) struct Lines {
    walk: Walk<LANES>,
    /// For each array, whether neighbouring lines lie closer than the neighbours in one.
    pub is_across: [bool; 2],
}

impl Lines {
    /// `steps` are those along a line. Lines go in the order of the input if they lie side by side there.
    pub fn new(axes: impl IntoIterator<Item = JointAxis<LANES>>, steps: [isize; 2]) -> Self {
        let mut axes = Vec::from_iter(axes.into_iter().filter(|&(len, _)| len != 1));
        let distance = |stride: isize| if stride == 0 { usize::MAX } else { stride.unsigned_abs() };
        let crosses = |(_, strides): &JointAxis<LANES>, array: usize| {
            distance(strides[array]) < steps[array].unsigned_abs()
        };
        let leader = usize::from(!axes.iter().any(|axis| crosses(axis, 0)));
        axes.sort_by_key(|(_, strides)| std::cmp::Reverse(distance(strides[leader])));
        let is_across = [0, 1].map(|array| axes.last().is_some_and(|axis| crosses(axis, array)));
        Self { walk: Walk::from_axes(axes), is_across }
    }

    pub fn any_across(&self) -> bool {
        self.is_across != [false; 2]
    }
}

/// The shared memory that a card has for tiles of one type.
#[derive(Clone, Copy)]
pub(super) struct Room {
    limits: Limits,
    element_bytes: usize,
}

impl Room {
    pub fn of<F: Float>(limits: Limits) -> Self {
        Self { limits, element_bytes: size_of::<Complex<F>>() }
    }

    fn bytes(self) -> usize {
        self.limits.shared_bytes - STATIC_BYTES
    }

    fn wide_tile_bytes(self) -> usize {
        self.bytes().min(WIDE_TILE_BYTES)
    }

    /// Of one line alone.
    pub fn longest(self) -> usize {
        LONGEST_LINE.min(self.bytes() / self.element_bytes - PADDING)
    }

    /// Of lines that lie side by side, if a tile is to be so many sectors wide.
    pub fn longest_across(self, sectors: usize) -> usize {
        self.wide_tile_bytes() / (sectors * SECTOR_BYTES) - PADDING
    }

    /// The butterflies in each line, unless they are too few to use all of what they would fetch by themselves.
    pub fn direct_butterflies(
        self,
        len: usize,
        radix: Option<&usize>,
        is_across: bool,
    ) -> Option<usize> {
        radix
            .map(|radix| len / radix)
            .filter(|count| is_across || count * self.element_bytes >= 2 * SECTOR_BYTES)
    }

    /// A power of two.
    fn lines_in_tile(self, len: usize, lines: &Lines, most: usize) -> usize {
        let width = |bytes: usize| if lines.any_across() { bytes / self.element_bytes } else { 1 };
        let count = lines.walk.size();
        let that_fit = self.wide_tile_bytes() / ((len + PADDING.min(len + 1)) * self.element_bytes);
        let that_fill_card = (count / self.limits.multiprocessors).max(width(SECTOR_BYTES));
        let wanted = (TILE_LEN / len).max(width(RUN_BYTES));
        let limits = [that_fit, that_fill_card, count.next_power_of_two(), most, MOST_LINES];
        1 << limits.into_iter().fold(wanted, usize::min).max(1).ilog2()
    }

    /// With up to `most` lines in a tile. Their length must be within [`longest`](Self::longest).
    pub fn tiles<F: Float>(self, table: &PassTable, lines: &Lines, most: usize) -> Tiles<F> {
        let passes = &table.passes;
        let in_tile = self.lines_in_tile(passes.len, lines, most);
        // An odd multiple of this spreads the lines over the banks, with room between for their neighbouring runs.
        let spacing = (ROW_BYTES / self.element_bytes / in_tile).max(1);
        let pitch = if in_tile == 1 {
            passes.span()
        } else {
            (passes.span().div_ceil(spacing) | 1) * spacing
        };
        Tiles {
            network: table.network(),
            lines: lines.walk.indexer(),
            line_count: lines.walk.size() as u64,
            line_bits: in_tile.ilog2(),
            pitch: pitch as u32,
            known: Known::NOTHING,
        }
    }

    /// Has the kernel compiled for these `tiles`, if they are work enough to repay that.
    pub fn grid<F: Float>(
        self,
        tiles: &mut Tiles<F>,
        radices: &[usize],
        ends: &[End<F>; 2],
        has_roots: bool,
    ) -> Grid {
        let (len, count) = (tiles.network.len as usize, tiles.line_count as usize);
        let multiprocessors = self.limits.multiprocessors;
        if len * count >= LEAST_KNOWN * multiprocessors {
            tiles.known = Known::of(radices, tiles, ends, has_roots);
        }
        if radices.len() == 1 && ends.iter().all(End::is_direct) {
            tiles.pitch = 0; // Such lines never leave the registers.
        }
        let (blocks, bytes) = (count.div_ceil(1 << tiles.line_bits), tiles.shared_bytes());
        let resident = (self.limits.shared_bytes / (bytes + STATIC_BYTES))
            .min(blocks.div_ceil(multiprocessors));
        let together = tiles.known.or(KNOWN_THREADS, most_threads::<F>() as usize);
        let most = match resident {
            0 | 1 => most_threads::<F>() as usize,
            _ => (together / resident).clamp(*THREADS.start(), *THREADS.end()),
        };
        // Each thread takes as many of the largest butterflies.
        let warps =
            ((len << tiles.line_bits) / radices.first().unwrap_or(&1)).div_ceil(WARP_SIZE as usize);
        let warps = warps.div_ceil(warps.div_ceil(most / WARP_SIZE as usize));
        Grid::of_blocks(blocks, warps as u32 * WARP_SIZE)
            .shared_bytes(bytes)
            .knowing(tiles.known.variant())
    }
}
