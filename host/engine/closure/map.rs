//! Cuts the positions of a map into pieces.

use warpmat_kernels::closure::map::{
    BAND_BITS, IS_ONE_ROW, IS_STRIPED, PIECES, Plan, ReadAhead, THREADS, piece_len,
};
use warpmat_kernels::closure::{Field, MAX_RESULTS, Options, Parameters};
use warpmat_std::Divisor;
use warpmat_std::warp::WARP_SIZE;

use super::results::{Fresh, Output};
use super::{Bound, Compiled, Outputs, Values, stencil};
use crate::device::Grid;
use crate::error::ensure;
use crate::layout::Walk;
use crate::{RankMarker, Result};

const WARP: usize = WARP_SIZE as usize;
/// A shorter row would leave too many lanes of a stripe idle.
const MIN_PIECES_TO_STRIPE: usize = WARP * PIECES * 3 / 4;

/// How rows are dealt to blocks. The fields are those of the plan.
struct Bands {
    bits: u32,
    len: usize,
    drift: usize,
    blocks: usize,
}

impl Bands {
    fn plain(rows: usize, row_len: usize, piece_len: usize) -> Self {
        let len = row_len.div_ceil(piece_len);
        Self { bits: 0, len, drift: 0, blocks: (rows * len).div_ceil(THREADS as usize * PIECES) }
    }

    fn striped(rows: usize, row_len: usize, piece_len: usize, is_contiguous: bool) -> Self {
        let bits = rows.clamp(1, THREADS as usize / WARP).ilog2();
        // A piece that is cut at the start of its row must keep an element.
        let drift = if is_contiguous && piece_len > 1 && rows > 1 { row_len % WARP } else { 0 };
        let reach = row_len + if drift > 0 { WARP } else { 0 };
        let len = reach.div_ceil(piece_len * PIECES).next_multiple_of(WARP) << bits;
        Self {
            bits,
            len,
            drift,
            blocks: (rows.div_ceil(1 << bits) * len).div_ceil(THREADS as usize),
        }
    }
}

impl<P: Parameters, const W: usize> Compiled<P, Plan<W>> {
    pub(crate) fn map<V: Values<false>, R: RankMarker>(
        &self,
        bound: &Bound<'_, P>,
    ) -> Result<V::Arrays<R>> {
        let shape = bound.positions.shape();
        let may_stay_unwritten = self.may_panic(&bound.device);
        let fresh = Fresh {
            op: bound.op,
            device: &bound.device,
            shape,
            shape_of_rows: shape,
            may_stay_unwritten,
        };
        // SAFETY: the arrays are new, and the kernel writes each position.
        unsafe { V::written_by::<R>(fresh, |outputs| self.map_to::<V>(bound, outputs)) }
    }

    pub(crate) fn map_into<V: Values<false>>(
        &self,
        bound: &Bound<'_, P>,
        outputs: &mut impl Outputs<V, false>,
    ) -> Result<()> {
        let outputs = checked(bound, outputs.outputs(), bound.positions.shape())?;
        // SAFETY: they have the shape of the positions, and their borrows keep them apart.
        unsafe { self.map_to::<V>(bound, &outputs) }
    }

    /// # Safety
    /// There must be an output for each of `V`, of the positions' shape and apart from every argument.
    unsafe fn map_to<V: Values<false>>(
        &self,
        bound: &Bound<'_, P>,
        outputs: &[Output],
    ) -> Result<()> {
        let facts = self.facts::<V>(&bound.device, Options::NONE)?;
        let len = piece_len(P::WIDEST, &facts.result_bytes);
        let results: Vec<_> = outputs.iter().map(|output| output.array.layout).collect();
        let leader = results.first().copied().unwrap_or_else(|| bound.leader());
        let layouts = bound.layouts::<W>(leader, W - MAX_RESULTS, &results);
        let (rows, (row_len, steps)) =
            Walk::new(layouts.each_ref()).in_memory_order().split_inner();

        let is_packed = bound.is_packed(&layouts, &rows, steps, len);
        let has_gaps = |lane: usize| {
            steps[lane].unsigned_abs() > 1
                && bound.parameter(lane).is_none_or(|it| it.is_in_memory())
        };
        let is_striped =
            (!is_packed || (0..W).any(has_gaps)) && row_len >= MIN_PIECES_TO_STRIPE * len;
        let bands = match is_striped {
            true => Bands::striped(rows.size(), row_len, len, leader.is_contiguous()),
            false => Bands::plain(rows.size(), row_len, len),
        };
        let band = if bands.bits > 0 { row_len << bands.bits } else { 0 };
        let plan = Plan {
            rows: rows.indexer(),
            row_count: rows.size() as u64,
            row_len: row_len as i64,
            steps: steps.map(|step| step as i64),
            band_len: Divisor::new(bands.len as u64),
            drift: bands.drift as u32,
            read_ahead: stencil::read_ahead(bound, &leader, bands.blocks, band)
                .unwrap_or(ReadAhead::NONE),
            results: addresses(outputs),
        };
        let variant = (bound.variant(&steps))
            .with(Field::IS_PACKED, is_packed && !is_striped)
            .with(Field::DEPTH, plan.rows.depth())
            .with(IS_ONE_ROW, rows.size() == 1)
            .with(IS_STRIPED, is_striped)
            .with(BAND_BITS, bands.bits);
        // SAFETY: the plan is over the arrays' own layouts.
        unsafe { self.launch(bound, Grid::of_blocks(bands.blocks, THREADS), variant, plan) }
    }
}

pub(super) fn addresses(outputs: &[Output]) -> [u64; MAX_RESULTS] {
    std::array::from_fn(|i| outputs.get(i).map_or(0, |output| output.array.address()))
}

/// Refuses outputs on another device, or of another shape than that of the positions if they take rows,
/// and else than `shape`.
pub(super) fn checked<P>(
    bound: &Bound<'_, P>,
    outputs: Vec<(crate::Device, Output)>,
    shape: &[usize],
) -> Result<Vec<Output>> {
    let check = |(device, output): (_, Output)| {
        bound.device.require_same(bound.op, &device)?;
        let (found, wanted) = (
            output.array.layout.shape(),
            if output.is_row { bound.positions.shape() } else { shape },
        );
        ensure!(found == wanted, Shape, bound.op, "an output has shape {found:?}, not {wanted:?}");
        Ok(output)
    };
    outputs.into_iter().map(check).collect()
}
