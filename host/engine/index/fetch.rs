//! Chooses and launches the kernel that gathers by one index array.

use warpmat_kernels::algorithms::index::gather::{Gather, ITEMS, gather_pieces};
use warpmat_kernels::algorithms::index::gather_rows::{MIN_ROW, Row, gather_rows, tile_len};
use warpmat_kernels::algorithms::index::gather_staged::{Picks, gather_staged};
use warpmat_kernels::algorithms::index::{THREADS, Verdict};
use warpmat_std::{Divisor, Global, Pack};

use super::index_array::IndexArray;
use super::pieces::{MOVED_SIZES, Pieces};
use crate::device::{Grid, Limits};
use crate::engine::words::{Width, word_bytes};
use crate::engine::{Erased, SECTOR_BYTES, Shipped};
use crate::layout::Walk;
use crate::{Device, Result, Vector};

const OP: &str = "gather";
/// Shorter rows stay in the L1 cache by themselves. Tuned on an H100.
const MIN_STAGED_BYTES: usize = 16 << 10;

enum Method {
    Pieces,
    Rows(Row),
    Staged(Picks),
}

impl Method {
    fn choose(
        pieces: &Pieces<3>,
        axis_len: usize,
        order: Option<&Vector<u32>>,
        limits: Limits,
    ) -> Self {
        let Some((len, [target, source, index])) = pieces.walk.axes().next_back() else {
            return Self::Pieces;
        };
        let (target_stride, rows) = (target as i64, pieces.walk.size() / len);
        let staged_bytes = axis_len * pieces.bytes;
        let suits_staging = (source, pieces.stride.abs()) == (0, 1)
            && matches!(pieces.bytes, 4 | 8)
            && (MIN_STAGED_BYTES..=limits.shared_bytes).contains(&staged_bytes)
            && (staged_bytes / SECTOR_BYTES..i32::MAX as usize).contains(&len)
            && (limits.multiprocessors..i32::MAX as usize).contains(&rows);
        if index == 0 && len >= MIN_ROW {
            Self::Rows(Row {
                len: Divisor::new(len as u64),
                visible: Divisor::new(len.min(tile_len(pieces.bytes)) as u64),
                target_stride,
                source_stride: source as i64,
                order: order
                    .filter(|order| order.size() == rows)
                    .map_or(Global::from_address(0), |order| order.data()),
            })
        } else if suits_staging {
            Self::Staged(Picks { len: len as u32, target_stride, index_stride: index as i64 })
        } else {
            Self::Pieces
        }
    }
}

/// Writes `target[p] = source[p]`, moved along the indexed axis by `array[p]`, for every place `p`.
/// Where each index picks one row, they are read in `order`.
///
/// # Safety
/// The three have one shape, and are alive on `device`, as is `verdict`. Nothing else reaches
/// `target`. The indexed axis is not empty, and `source` may be moved all along it. `order` is a
/// permutation.
pub(super) unsafe fn fetch(
    device: &Device,
    target: Erased,
    source: Erased,
    array: &IndexArray,
    order: Option<&Vector<u32>>,
    verdict: Verdict,
) -> Result<()> {
    let (word, words) = (word_bytes(source.bytes()), source.bytes() / word_bytes(source.bytes()));
    let (target, source) = (target.in_parts_of(OP, word)?, source.in_parts_of(OP, word)?);
    let indices = array.indices.layout.with_last_axis(OP, words, 0)?;
    let walk = Walk::new([&target.layout, &source.layout, &indices]).in_memory_order();
    let Some(len) = Some(walk.size()).filter(|&len| len > 0) else { return Ok(()) };
    let stride = array.axis.stride * words as isize;
    let pieces = Pieces::widest(&MOVED_SIZES, [&target, &source], walk, stride);
    let (bytes, len) = (pieces.bytes, len * target.bytes() / pieces.bytes);
    let rows = Walk::from_axes(pieces.walk.axes().rev().skip(1).rev());
    let plan = |walk: &Walk<3>| Gather {
        target: target.ptr_mut(),
        source: source.ptr(),
        lookup: array.lookup(0, verdict),
        stride: pieces.stride as i64,
        indexer: walk.indexer(),
        len: len as u64,
    };
    match Method::choose(&pieces, array.axis.len, order, device.limits()) {
        Method::Pieces => {
            let kernel = match Width::of(bytes) {
                Width::One => gather_pieces::<u8>::kernel(),
                Width::Two => gather_pieces::<u16>::kernel(),
                Width::Four => gather_pieces::<u32>::kernel(),
                Width::Eight => gather_pieces::<u64>::kernel(),
                Width::Sixteen => gather_pieces::<Pack<u32>>::kernel(),
            };
            let along_axis = array.axis.len * pieces.stride.unsigned_abs();
            let reaches = [
                pieces.walk.reach(0),
                pieces.walk.reach(1) + along_axis,
                pieces.walk.reach(2),
                len,
            ];
            let plan = plan(&pieces.walk);
            let variant = plan.variant(reaches.iter().all(|&reach| reach <= i32::MAX as usize));
            let grid = Grid::from(len.div_ceil(THREADS as usize * ITEMS)).knowing(variant.0);
            // SAFETY: the walk is over the caller's arrays, the variant is true of it, and the kernel checks the indices.
            unsafe { device.launch(kernel, grid, (plan, variant)) }
        }
        Method::Rows(row) => {
            let kernel = match Width::of(bytes) {
                Width::One => gather_rows::<u8, 16>::kernel(),
                Width::Two => gather_rows::<u16, 16>::kernel(),
                Width::Four => gather_rows::<u32, 16>::kernel(),
                Width::Eight => gather_rows::<u64, 8>::kernel(),
                Width::Sixteen => gather_rows::<Pack<u32>, 4>::kernel(),
            };
            // SAFETY: the walk is over the caller's arrays, and the kernel checks the indices.
            unsafe { device.launch(kernel, len.div_ceil(tile_len(bytes)), (plan(&rows), row)) }
        }
        Method::Staged(picks) => {
            let kernel = match Width::of(bytes) {
                Width::Four => gather_staged::<u32>::kernel(),
                Width::Eight => gather_staged::<u64>::kernel(),
                Width::One | Width::Two | Width::Sixteen => {
                    unreachable!("such pieces are not staged")
                }
            };
            let grid = Grid::from(rows.size()).shared_bytes(array.axis.len * bytes);
            // SAFETY: as above.
            unsafe { device.launch(kernel, grid, (plan(&rows), picks)) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_staged_only_where_they_fit() {
        let (rows, len) = (1000, 20_000);
        let walk = Walk::from_axes([(rows, [len as isize, len as isize, 0]), (len, [1, 0, 1])]);
        let pieces = Pieces { bytes: 4, walk, stride: 1 };
        let is_staged =
            |limits| matches!(Method::choose(&pieces, len, None, limits), Method::Staged(_));
        assert_eq!(Limits::of_three_sizes().map(is_staged), [false, true, true]);
    }
}
