//! Cuts the rows of an element-wise operation into pieces.

use warpmat_kernels::algorithms::map::{
    Band, Folds, MapPlan, PIECES, SMALL_RANK, THREADS, piece_len as piece_len_of,
};
use warpmat_std::Divisor;

use crate::layout::{JointAxis, Walk};

// Tuned on an H100.
/// In shorter rows, the extra piece that aligning them costs is not worth it.
const MIN_PIECES_TO_ALIGN: usize = 4;
/// The width of a patch. Long rows of whole words take one twice as wide, which splits fewer sectors of the output.
const PATCH_PIECES: usize = 4;
const LONG_ROW_PIECES: usize = 24;
/// The rows of a patch that a warp takes.
const WARP_ROWS: usize = 8;

/// `first_element` is the output's address, counted in elements.
pub(super) fn plan(walk: Walk<4>, first_element: usize, piece_len: usize) -> MapPlan {
    let (mut rows, (mut row_len, steps)) = walk.in_memory_order().split_inner();
    let is_aligned = |rows: &Walk<4>| {
        first_element.is_multiple_of(piece_len)
            && rows.axes().all(|(_, strides)| strides[0].unsigned_abs().is_multiple_of(piece_len))
    };
    let (mut folds, mut band) = (Folds::NONE, Band { row_bits: 0, piece_bits: 0 });
    let fold_len = row_len;
    let (outer, (len, strides)) = rows.split_inner();
    let jumps =
        std::array::from_fn(|array| (strides[array] - row_len as isize * steps[array]) as i64);
    if let Some(turned) =
        along_transposed(rows, steps).filter(|_| row_len >= PATCH_PIECES * piece_len)
    {
        let is_wide = piece_len <= piece_len_of::<u32>() && row_len >= LONG_ROW_PIECES * piece_len;
        let width = PATCH_PIECES << u32::from(is_wide);
        let height = (THREADS as usize / width)
            .max(WARP_ROWS * piece_len)
            .min(rows.size().next_power_of_two());
        (rows, band) = (turned, Band { row_bits: height.ilog2(), piece_bits: width.ilog2() });
    } else if len > 1 && jumps[0] == 0 && row_len > 0 && !is_aligned(&rows) {
        (rows, folds, row_len) = (outer, Folds::new(row_len, jumps), len * row_len);
    }
    let aligns_rows =
        !is_aligned(&rows) && steps[0] == 1 && row_len >= MIN_PIECES_TO_ALIGN * piece_len;
    let pieces_per_row =
        (row_len + if aligns_rows { piece_len - 1 } else { 0 }).div_ceil(piece_len);
    let plan = MapPlan {
        rows: rows.indexer(),
        row_count: if row_len == 0 { 0 } else { rows.size() as u64 },
        row_len: row_len as i64,
        steps: steps.map(|step| step as i64),
        folds,
        band,
        patches: Divisor::new(pieces_per_row.div_ceil(1 << band.piece_bits) as u64),
        aligns_rows,
        is_small: false,
    };
    // The last block may reach past the last piece, folds are counted from before a row, and a piece may start there.
    let indices = (plan.pieces() as usize + THREADS as usize * PIECES) * piece_len
        + if row_len == fold_len { 0 } else { fold_len * piece_len };
    let reach = |array: usize| -> usize {
        walk.reach(array)
            + piece_len
                * (steps[array].unsigned_abs()
                    + if row_len == fold_len { 0 } else { jumps[array].unsigned_abs() as usize })
    };
    let is_small = rows.axes().len() <= SMALL_RANK
        && (0..4).map(reach).fold(indices, usize::max) <= i32::MAX as usize;
    MapPlan { is_small, ..plan }
}

/// The same rows, such that those in turn are neighbours in an input that is denser across them than along.
fn along_transposed(rows: Walk<4>, steps: [isize; 4]) -> Option<Walk<4>> {
    let is_denser = |&(_, strides): &JointAxis<4>| {
        (1..4)
            .any(|input| (1..steps[input].unsigned_abs()).contains(&strides[input].unsigned_abs()))
    };
    let mut axes = Vec::from_iter(rows.axes().filter(is_denser));
    let gap =
        |strides: [isize; 4]| strides.iter().map(|it| it.unsigned_abs()).filter(|&it| it > 0).min();
    axes.sort_by_key(|&(_, strides)| std::cmp::Reverse(gap(strides)));
    (!axes.is_empty())
        .then(|| Walk::from_axes(rows.axes().filter(|axis| !is_denser(axis)).chain(axes)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(count: usize, len: usize, first_element: usize) -> MapPlan {
        plan(Walk::from_axes([(count, [len as isize + 4; 4]), (len, [1; 4])]), first_element, 4)
    }

    #[test]
    fn only_long_rows_that_are_out_of_line_get_an_extra_piece() {
        let summary = |plan: MapPlan| (plan.aligns_rows, plan.pieces());
        assert_eq!(summary(rows(3, 64, 0)), (false, 3 * 16));
        assert_eq!(summary(rows(3, 64, 1)), (true, 3 * 17));
        assert_eq!(summary(rows(3, 8, 1)), (false, 3 * 2));
        assert_eq!(rows(0, 64, 0).pieces(), 0);
    }

    #[test]
    fn a_plan_is_small_only_if_no_offset_or_index_can_pass_31_bits() {
        let is_small = |len: usize, step: isize| {
            plan(Walk::from_axes([(len, [1, step, 0, 0])]), 0, 4).is_small
        };
        assert!(is_small(1 << 30, 1) && is_small(1000, -(1 << 21)));
        assert!(!is_small(i32::MAX as usize - 8, 1) && !is_small(1022, 1 << 21));
    }

    #[test]
    fn short_rows_share_pieces_and_transposed_ones_go_in_bands() {
        let with_input = |len: usize, [across, along]: [isize; 2]| {
            plan(
                Walk::from_axes([(128, [len as isize, across, 0, 0]), (len, [1, along, 0, 0])]),
                0,
                4,
            )
        };
        assert_eq!(with_input(3, [0, 1]).pieces(), 128 * 3 / 4);
        assert_eq!(with_input(100, [0, 1]).band.row_bits, 0);
        assert_eq!(1 << with_input(100, [1, 128]).band.row_bits, 32);
        assert_eq!(1 << with_input(50, [1, 128]).band.row_bits, 64);
    }
}
