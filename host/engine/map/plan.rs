//! Cuts the rows of an element-wise operation into pieces.

use warpmat_kernels::algorithms::map::MapPlan;
use warpmat_std::Divisor;

use crate::layout::Walk;

/// In shorter rows, the extra piece that aligning them costs is not worth it.
const MIN_PIECES_TO_ALIGN: usize = 4;

/// `first_element` is the output's address, counted in elements.
pub(super) fn plan(walk: Walk<4>, first_element: usize, piece_len: usize) -> MapPlan {
    let (rows, (row_len, steps)) = walk.in_memory_order().split_inner();
    let is_aligned = first_element.is_multiple_of(piece_len)
        && rows.axes().all(|(_, strides)| strides[0].unsigned_abs().is_multiple_of(piece_len));
    let aligns_rows = !is_aligned && steps[0] == 1 && row_len >= MIN_PIECES_TO_ALIGN * piece_len;
    let pieces_per_row =
        (row_len + if aligns_rows { piece_len - 1 } else { 0 }).div_ceil(piece_len);
    MapPlan {
        rows: rows.indexer(),
        row_len: row_len as i64,
        steps: steps.map(|step| step as i64),
        pieces_per_row: Divisor::new(pieces_per_row as u64),
        pieces: (rows.size() * pieces_per_row) as u64,
        aligns_rows,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(count: usize, len: usize, first_element: usize) -> MapPlan {
        plan(Walk::from_axes([(count, [len as isize + 4; 4]), (len, [1; 4])]), first_element, 4)
    }

    #[test]
    fn only_long_rows_that_are_out_of_line_get_an_extra_piece() {
        let summary = |plan: MapPlan| (plan.aligns_rows, plan.pieces);
        assert_eq!(summary(rows(3, 64, 0)), (false, 3 * 16));
        assert_eq!(summary(rows(3, 64, 1)), (true, 3 * 17));
        assert_eq!(summary(rows(3, 8, 1)), (false, 3 * 2));
        assert_eq!(rows(0, 64, 0).pieces, 0);
    }
}
