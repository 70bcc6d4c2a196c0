//! Plans the product of narrow floats: on tensor cores, as a thin one, or else as `f32`.

use warpmat_kernels::linalg::products::narrow::{self as kernels, NarrowProduct, NarrowTile, RUN};
use warpmat_kernels::linalg::products::thin::ThinProduct;
use warpmat_kernels::linalg::products::{LargeTile, MAX_DEPTH, SmallTile, TileOrder};
use warpmat_std::Divisor;
use warpmat_std::mma::Narrow;

use super::wide::{Batch, multiply};
use super::{Part, Window, thin, window};
use crate::device::{Grid, Limits};
use crate::engine::Shipped;
use crate::{Array, Floating, Rank, Result, ix};

// Tuned on an H100.
/// Longer sums are worth splitting among blocks if there are few tiles, which only wide floats can do.
const LONG_SUM: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    Thin,
    Widened,
    SmallTiles,
    LargeTiles,
}

fn tiles<E: NarrowTile>([count, rows, columns]: [usize; 3]) -> usize {
    count * rows.div_ceil(E::SHAPE[0] as usize) * columns.div_ceil(E::SHAPE[1] as usize)
}

impl Method {
    /// For a result of this shape, and a type that tensor cores take `since` some architecture.
    fn choose(shape: [usize; 3], depth: usize, since: u32, limits: Limits) -> Self {
        let (small, large) = (tiles::<SmallTile>(shape), tiles::<LargeTile>(shape));
        let small_in_large =
            tiles::<SmallTile>([1, LargeTile::SHAPE[0] as usize, LargeTile::SHAPE[1] as usize]);
        let is_starved = depth >= LONG_SUM && small * 8 < limits.multiprocessors;
        let (lacks_tiles, width) = (
            limits.arch < since || is_starved || depth > MAX_DEPTH as usize,
            shape[1].min(shape[2]),
        );
        if width <= if lacks_tiles { thin::MAX_WIDTH } else { thin::widest(depth) } {
            return Self::Thin;
        } else if lacks_tiles {
            return Self::Widened;
        }
        // A large tile does its share in about half of the time.
        let waves = large.div_ceil(limits.multiprocessors);
        let is_quicker = waves * limits.multiprocessors * small_in_large <= 2 * small;
        if is_quicker && limits.warp_groups { Self::LargeTiles } else { Self::SmallTiles }
    }
}

/// `c = alpha a b + beta c`.
///
/// # Safety
/// The three must be on one device, with shapes that agree.
pub(super) unsafe fn multiply_narrow<T: Floating + Narrow>(
    scalars: [T; 2],
    [a, b]: [&Batch<T>; 2],
    c: &mut Batch<T>,
) -> Result<()> {
    let (device, [alpha, beta]) = (a.device(), scalars.map(T::cast::<f32>));
    let (shape, depth) = (std::array::from_fn(|axis| c.shape()[axis]), a.shape()[2]);
    let launch = match Method::choose(shape, depth, T::SINCE, device.limits()) {
        _ if c.is_empty() => return Ok(()),
        _ if depth == 0 || alpha == 0.0 => {
            return if beta == 0.0 { c.zero() } else { c.mul_in_place(scalars[1]) };
        }
        Method::SmallTiles => launch::<T, SmallTile>,
        Method::LargeTiles => launch::<T, LargeTile>,
        Method::Thin => {
            let ([a, b, c], [alpha, beta]) = ([a, b, c].map(window), scalars.map(T::cast));
            // SAFETY: as the caller promises.
            return unsafe { thin::multiply(device, ThinProduct { a, b, c, alpha, beta }) };
        }
        Method::Widened => {
            let mut sums = if beta == 0.0 { device.zeros(shape) } else { c.cast::<f32>() }?;
            // SAFETY: as the caller promises.
            unsafe {
                multiply([alpha, beta], [&*a.cast()?, &*b.cast()?], &mut sums, [Part::ALL; 3])
            }?;
            return sums.copy_to_device(c);
        }
    };
    let (b_transposed, is_row_major) = (b.matrix_transpose()?, window(b).is_row_major());
    let (a, b) = (Packed::of(a)?, Packed::of(if is_row_major { b } else { &b_transposed })?);
    let factors = [a.window, if is_row_major { b.window } else { b.window.t() }];
    // SAFETY: the factors are made of runs, and the caller vouches for the shapes.
    unsafe { launch([alpha, beta], factors, is_row_major, c) }
}

/// Matrices whose rows are made of whole, aligned runs, with zeros after their ends.
struct Packed<T> {
    window: Window<T>,
    /// Unless the matrices were so already.
    _copy: Option<Array<T, Rank<3>>>,
}

impl<T: Floating> Packed<T> {
    fn of(matrices: &Batch<T>) -> Result<Self> {
        let own = window(matrices);
        let are_whole =
            [own.columns, own.row_stride, own.batch_stride].iter().all(|len| len % RUN as i64 == 0);
        if are_whole && own.column_stride == 1 && own.data.is_aligned_to(RUN * size_of::<T>()) {
            return Ok(Self { window: own, _copy: None });
        }
        let [count, rows, columns] = std::array::from_fn(|axis| matrices.shape()[axis]);
        let shape = [count, rows, columns.next_multiple_of(RUN)];
        let copy = Array::<T, Rank<3>>::written_by("matmul", matrices.device(), &shape, |copy| {
            copy.slice_mut(ix![.., .., columns..])?.zero()?;
            copy.slice_mut(ix![.., .., ..columns])?.copy_from(matrices)
        })?;
        Ok(Self { window: window(&copy).column_block(0..own.columns), _copy: Some(copy) })
    }
}

/// # Safety
/// The factors must be packed, the second by columns unless it `is_row_major`, and fit `c`.
unsafe fn launch<T: Floating + Narrow, E: NarrowTile>(
    [alpha, beta]: [f32; 2],
    [a, b]: [Window<T>; 2],
    is_row_major: bool,
    out: &mut Batch<T>,
) -> Result<()> {
    let c = window(out);
    let order = TileOrder::new(E::SHAPE, a, b, c);
    let product = NarrowProduct {
        a,
        b,
        c,
        alpha,
        beta,
        order,
        tiles_per_matrix: Divisor::new(order.tiles()),
    };
    let grid = Grid::from(order.tiles() as usize * c.count as usize).shared_bytes(E::SHARED_BYTES);
    let kernel = match is_row_major {
        true => kernels::multiply_narrow::<T, E, true>::kernel(),
        false => kernels::multiply_narrow::<T, E, false>::kernel(),
    };
    // SAFETY: there is a block for each tile; the caller vouches for the windows.
    unsafe { out.device().launch(kernel, grid, (product,)) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::Model;

    #[test]
    fn a_card_gets_only_what_it_can_run() {
        let large = |since| {
            Limits::of_three_sizes()
                .map(|limits| Method::choose([1, 8192, 8192], 8192, since, limits))
        };
        assert_eq!(large(75), [Method::SmallTiles, Method::SmallTiles, Method::LargeTiles]);
        assert_eq!(large(80), [Method::Widened, Method::SmallTiles, Method::LargeTiles]);
        let after_hopper = Limits::of(Model::B200);
        assert_eq!(Method::choose([1, 8192, 8192], 8192, 80, after_hopper), Method::SmallTiles);
    }

    #[test]
    fn smaller_results_get_smaller_tiles() {
        let choose =
            |side, depth| Method::choose([1, side, side], depth, 80, Limits::of(Model::H100));
        assert_eq!(choose(1024, 1024), Method::SmallTiles);
        assert_eq!([choose(8, 8), choose(64, 1 << 20)], [Method::Thin, Method::Widened]);
    }
}
