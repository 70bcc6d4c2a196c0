//! Plans and launches products with few columns, or few rows.

use warpmat_kernels::Floating;
use warpmat_kernels::linalg::products::thin::{
    ADDED_PER_BLOCK, SQUARE, Staged, THREADS, ThinPlan, ThinProduct, add_thin_pieces, multiply_thin,
};
use warpmat_std::{Divisor, GlobalMut};

use super::Window;
use crate::device::{Grid, Limits, Scratch};
use crate::engine::Shipped;
use crate::{Device, Result};

/// The most columns, or else rows, of a result.
pub(super) const MAX_WIDTH: usize = 32;

/// The most terms that a lane adds in turn, which bounds its rounding errors...
const LONGEST_CHAIN: usize = 256;
/// ...as long as a grid can have that many pieces.
const MOST_PIECES: usize = u16::MAX as usize;

// Tuned on an H100.
/// A result that is thinner than a tile is still quicker by tiles if it is wider than this, and its sums longer than that.
const NARROW_WIDTH: usize = 16;
pub(super) const SHORT_SUM: usize = 64;
/// The shared memory for a slice of each factor: so much of what a block may have, within these bounds.
const SLICES_PER_MULTIPROCESSOR: usize = 6;
const LEAST_SLICE_BYTES: [usize; 2] = [24 << 10, 16 << 10];
const MOST_SLICE_BYTES: usize = 32 << 10;
/// Slices are cut at multiples of this, and take at least one of each row.
const RUN_BYTES: usize = 128;
const BLOCKS_PER_MULTIPROCESSOR: usize = 4;
/// To fill the card, a block gets down to so few rows.
const FEW_ROWS: usize = 64;
const MOST_LANES: usize = 32;
const FEWEST_TERMS_PER_LANE: usize = 4;

const SIDE: usize = SQUARE as usize;

/// What one block takes.
#[derive(Clone, Copy, Debug)]
struct Share {
    matrices: usize,
    rows: usize,
    slice_len: usize,
    lanes: usize,
}

impl Share {
    /// For sums of `bytes` bytes.
    fn new(
        [count, rows, depth, columns]: [usize; 4],
        bytes: usize,
        (wanted_blocks, shared_bytes): (usize, usize),
        may_join: bool,
    ) -> Self {
        let (across, run) = (columns.div_ceil(SIDE), RUN_BYTES / bytes);
        let [a_len, b_len] = LEAST_SLICE_BYTES.map(|least| {
            (shared_bytes / SLICES_PER_MULTIPROCESSOR).clamp(least, MOST_SLICE_BYTES) / bytes
        });
        let threads = THREADS as usize;
        let most_rows = (threads / across * SIDE)
            .min(a_len / depth.min(run))
            .min((count * rows / wanted_blocks).max(FEW_ROWS));
        let own_rows = rows.div_ceil(rows.div_ceil(most_rows));
        let most_terms = (a_len / own_rows).min(b_len / columns);
        let slice_len = if depth <= most_terms { depth } else { most_terms / run * run };
        let squares = own_rows.div_ceil(SIDE) * across;
        let matrices = if may_join && (own_rows, slice_len) == (rows, depth) {
            (threads / squares).min(most_terms / depth).min(count.div_ceil(wanted_blocks))
        } else {
            1
        };
        let lanes = (threads / (matrices * squares))
            .min(slice_len / FEWEST_TERMS_PER_LANE)
            .clamp(1, MOST_LANES);
        Self { matrices, rows: own_rows, slice_len, lanes }
    }
}

/// The plan, its grid, and the pieces of each sum.
fn plan<T: Floating>(
    ThinProduct { a, b, c, .. }: ThinProduct<T>,
    limits: Limits,
) -> (ThinPlan, Grid, usize) {
    let sizes @ [count, rows, depth, columns] =
        [c.count, c.rows, a.columns, c.columns].map(|len| len as usize);
    let (bytes, wanted_blocks) =
        (size_of::<T::Wide>(), BLOCKS_PER_MULTIPROCESSOR * limits.multiprocessors);
    let share =
        Share::new(sizes, bytes, (wanted_blocks, limits.shared_bytes), takes_several([a, b, c]));
    let blocks = count.div_ceil(share.matrices) * rows.div_ceil(share.rows);
    // A few more pieces than the card holds would be a second wave.
    let wanted_pieces = if 2 * blocks <= wanted_blocks {
        wanted_blocks / blocks
    } else {
        4 * wanted_blocks / blocks
    };
    let slices = depth.div_ceil(share.slice_len);
    let mut own_slices = slices.div_ceil(wanted_pieces.max(1));
    // The rounding of a narrow result hides that of its sum.
    if size_of::<T>() == bytes {
        own_slices = own_slices.min(LONGEST_CHAIN * share.lanes / share.slice_len);
    }
    let piece_len = own_slices.max(slices.div_ceil(MOST_PIECES)) * share.slice_len;
    let pieces = depth.div_ceil(piece_len);

    let [matrices, own_rows, terms, width] =
        [share.matrices, share.rows, share.slice_len, columns].map(|len| len as u32);
    let partial = Window::new(GlobalMut::from_address(0), [c.rows, c.columns], [c.columns, 1])
        .batched(c.count, c.rows * c.columns);
    let of_a = Staged::new(a, [matrices, own_rows, terms], 0);
    let plan = ThinPlan {
        matrices,
        rows: own_rows,
        slice_len: terms,
        piece_len: piece_len as i64,
        blocks_per_matrix: Divisor::new(rows.div_ceil(share.rows) as u64),
        squares_across: Divisor::new(columns.div_ceil(SIDE) as u64),
        squares_down: Divisor::new(share.rows.div_ceil(SIDE) as u64),
        lanes: Divisor::new(share.lanes as u64),
        of_a,
        of_b: Staged::new(b, [matrices, terms, width], of_a.end),
        of_sums: Staged::new(if pieces > 1 { partial } else { c }, [matrices, own_rows, width], 0),
    };
    let shared_len = plan.of_b.end.max(share.lanes as u32 * plan.of_sums.end);
    (plan, Grid::new([blocks, pieces, 1]).shared_bytes(shared_len as usize * bytes), pieces)
}

/// The most columns, or else rows, with which sums of this `depth` are quicker here than by tiles.
pub(super) fn widest(depth: usize) -> usize {
    if depth <= SHORT_SUM { MAX_WIDTH } else { NARROW_WIDTH }
}

/// Whether a block can take several matrices of these, as it must if they are small.
pub(super) fn takes_several<T: Copy>(windows: [Window<T>; 3]) -> bool {
    windows.into_iter().all(Staged::takes_several)
}

/// # Safety
/// As [`gemm`](super::gemm). No size may be zero, and the result must have at most [`MAX_WIDTH`] rows or columns.
pub(super) unsafe fn multiply<T: Floating>(device: &Device, product: ThinProduct<T>) -> Result<()> {
    let ThinProduct { a, b, c, .. } = product;
    let product = if c.columns > c.rows {
        ThinProduct { a: b.t(), b: a.t(), c: c.t(), ..product }
    } else {
        product
    };
    let ((plan, grid, pieces), c) = (plan(product, device.limits()), product.c);
    let added = if pieces > 1 { (c.count * c.rows * c.columns) as usize } else { 0 };
    let partial = Scratch::new(device, pieces * added)?;
    let [rows, columns] = [c.rows, c.columns].map(|len| Divisor::new(len as u64));
    // SAFETY: the grids and the scratch are those of the plan; the caller vouches for the windows.
    unsafe {
        device.launch(multiply_thin::<T>::kernel(), grid, (product, plan, partial.ptr_mut()))?;
        let arguments = (product, partial.ptr(), pieces as u32, rows, columns);
        device.launch(
            add_thin_pieces::<T>::kernel(),
            added.div_ceil(ADDED_PER_BLOCK as usize),
            arguments,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::Model;

    #[test]
    fn a_share_has_a_thread_for_each_square_and_fits_every_card() {
        let (lens, limits) =
            ([1, 2, 3, 4, 5, 16, 24, 31, 32, 33, 200, 1025, 1 << 20], Limits::of(Model::T4));
        let batch = |rows, columns, is_transposed| {
            let strides = if is_transposed { [1, rows] } else { [columns, 1] };
            Window::<f64>::new(GlobalMut::from_address(0), [rows, columns], strides)
                .batched(1 << 20, rows * columns)
        };
        for (rows, depth) in lens.into_iter().flat_map(|rows| lens.map(|depth| (rows, depth))) {
            for (columns, turned) in
                (1..=rows.min(MAX_WIDTH as i64)).flat_map(|it| [(it, false), (it, true)])
            {
                let [a, b, c] = [(rows, depth), (depth, columns), (rows, columns)]
                    .map(|it| batch(it.0, it.1, turned));
                let (plan, ..) = plan(ThinProduct { a, b, c, alpha: 1.0, beta: 0.0 }, limits);
                let (lanes, squares) =
                    (plan.lanes.get(), plan.squares_across.get() * plan.squares_down.get());
                assert!(
                    plan.slice_len > 0
                        && u64::from(plan.matrices) * lanes * squares <= THREADS.into()
                );
                let len = plan.of_b.end.max(lanes as u32 * plan.of_sums.end) as usize;
                assert!(
                    len * size_of::<f64>() <= limits.shared_bytes,
                    "{rows} x {depth} x {columns}"
                );
            }
        }
    }
}
