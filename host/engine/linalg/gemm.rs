//! Launches the general product.

use warpmat_kernels::Value;
use warpmat_kernels::linalg::products::direct::{self, multiply_directly};
use warpmat_kernels::linalg::products::gemm::{self as kernels, ADD_THREADS, GemmPlan, Product};
use warpmat_kernels::linalg::products::thin::ThinProduct;
use warpmat_kernels::linalg::products::{
    Fma32, Fma64, Fma128, MAX_DEPTH, Tensor32, Tensor64, Tensor128, Tile,
};
use warpmat_std::launcher::Kernel;
use warpmat_std::{Divisor, GlobalMut};

use super::gemv::gemv;
use super::tiling::{TileCost, Tiling};
use super::{Part, Window, thin};
use crate::device::{Grid, Limits, Scratch};
use crate::engine::Shipped;
use crate::{Device, Dtype, Field, Float, Result};

// Tuned on an H100.
/// Up to these a thread to an element is quickest: for so few results in all, or those that no thin product suits.
const DIRECT_ELEMENTS: i64 = 16 * 16;
const DIRECT_DEPTH: i64 = 32;
const DIRECT_ELEMENTS_PER_MULTIPROCESSOR: usize = 1024;

type Arguments<T> = (Product<T>, GemmPlan, GlobalMut<T>);

/// An instance of the kernel.
struct Choice<T: Float> {
    kernel: fn() -> Kernel<Arguments<T>>,
    shared_bytes: usize,
    cost: TileCost,
}

impl<T: Float> Choice<T> {
    fn of<E: Tile<T>>(per_term: f64, per_term_alone: f64, fixed: f64) -> Self {
        let (side, resident) = (E::SIDE, E::MIN_BLOCKS.into());
        let cost = TileCost { side, resident, per_term, per_term_alone, fixed };
        Self { kernel: kernels::gemm::<T, E>::kernel, shared_bytes: E::SHARED_BYTES, cost }
    }

    /// The tiles that a device can use, with their costs on an H100.
    fn all(limits: Limits) -> Vec<Self> {
        let is_f32 = const { matches!(T::DTYPE, Dtype::F32) };
        if limits.f64_tensor_cores && (limits.widens_f32 || !is_f32) {
            return vec![
                Self::of::<Tensor128>(0.071, 0.071, 11.0),
                Self::of::<Tensor64>(0.0195, 0.032, 4.0),
                Self::of::<Tensor32>(0.008, 0.016, 2.5),
            ];
        }
        if const { matches!(T::DTYPE, Dtype::F32) } {
            vec![
                Self::of::<Fma128<T>>(0.096, 0.13, 8.0),
                Self::of::<Fma64<T>>(0.038, 0.06, 3.0),
                Self::of::<Fma32<T>>(0.016, 0.05, 2.0),
            ]
        } else {
            // A card with no FP64 tensor cores mostly makes two products of `f64` a cycle on each multiprocessor, so only padding and idle ones cost.
            vec![Self::of::<Fma64<T>>(1.2, 1.2, 6.0), Self::of::<Fma32<T>>(0.31, 0.31, 3.0)]
        }
    }
}

/// Queues `c = alpha a b + beta c` for each matrix of `c`, within its part. With `beta` zero, `c` is
/// not read; with `alpha` zero, `a` and `b` are not. Outside their parts they count as zero.
///
/// # Safety
/// The shapes must agree, and the windows lie in live memory of `device`. What is written of `c`
/// must not be read through `a` or `b`.
pub(super) unsafe fn gemm<T: Field>(
    device: &Device,
    alpha: T::Modulus,
    a: Window<T>,
    b: Window<T>,
    beta: T::Modulus,
    c: Window<T>,
) -> Result<()> {
    debug_assert_eq!([a.rows, a.columns, b.columns], [c.rows, b.rows, c.columns]);
    let depth = if alpha == Value::ZERO { 0 } else { a.columns };
    if c.is_empty() || (depth == 0 && beta == Value::ONE) {
        return Ok(());
    }
    // An infinite `alpha` times an empty sum would be NaN.
    let product = Product { a, b, c, alpha: if depth == 0 { Value::ZERO } else { alpha }, beta };
    let is_dense = [a.part, b.part, c.part] == [Part::ALL; 3] && !a.is_conjugate && !b.is_conjugate;
    let (is_dense, width, elements) =
        (is_dense && depth > 0, c.rows.min(c.columns), (c.count * c.rows * c.columns) as usize);
    let are_few = elements <= DIRECT_ELEMENTS_PER_MULTIPROCESSOR * device.limits().multiprocessors;
    if is_dense
        && depth <= DIRECT_DEPTH
        && c.rows * c.columns <= DIRECT_ELEMENTS
        && (T::IS_COMPLEX || are_few || !thin::takes_several([a, b, c]))
    {
        let blocks = elements.div_ceil(direct::THREADS as usize);
        let arguments = (product, Divisor::new(c.rows as u64), Divisor::new(c.columns as u64));
        // SAFETY: the grid has a thread for each element; the caller vouches for the windows.
        return unsafe { device.launch(multiply_directly::<T>::kernel(), blocks, arguments) };
    }
    let suits_gemv = width == 1 && depth as usize > thin::SHORT_SUM;
    let is_thin = width as usize <= thin::widest(depth as usize) && !suits_gemv;
    if const { !T::IS_COMPLEX } && is_dense && is_thin {
        let [a, b, c] = [a, b, c].map(|real| real.of_parts(0));
        // SAFETY: as the caller promises.
        return unsafe { thin::multiply(device, ThinProduct { a, b, c, alpha, beta }) };
    }
    if is_dense && width == 1 {
        // SAFETY: as the caller promises.
        return unsafe { gemv(device, if c.columns == 1 { product } else { product.t() }) };
    }
    let [a, b] = [a.column_block(0..depth), b.row_block(0..depth)];
    // SAFETY: as the caller promises.
    unsafe {
        if const { T::IS_COMPLEX } {
            gemm_of_parts(device, product.alpha, [a, b].map(Parts::of), beta, c)
        } else {
            let [a, b, c] = [a, b, c].map(|real| real.of_parts(0));
            by_tiles(device, Product { a, b, c, alpha: product.alpha, beta })
        }
    }
}

/// A complex factor, as two real ones.
#[derive(Clone, Copy)]
struct Parts<F> {
    real: Window<F>,
    imaginary: Window<F>,
    /// That of the imaginary parts.
    sign: F,
}

impl<F: Float> Parts<F> {
    fn of<T: Field<Modulus = F>>(complex: Window<T>) -> Self {
        let sign = if complex.is_conjugate { -F::ONE } else { F::ONE };
        Self { real: complex.of_parts(0), imaginary: complex.of_parts(1), sign }
    }
}

/// A complex product, by four real ones.
///
/// # Safety
/// As [`gemm`].
unsafe fn gemm_of_parts<T: Field<Modulus = F>, F: Float>(
    device: &Device,
    alpha: F,
    [a, b]: [Parts<F>; 2],
    beta: F,
    c: Window<T>,
) -> Result<()> {
    let (real, imaginary) = (c.of_parts(0), c.of_parts(1));
    // SAFETY: as the caller promises.
    unsafe {
        gemm(device, alpha, a.real, b.real, beta, real)?;
        gemm(device, -alpha * a.sign * b.sign, a.imaginary, b.imaginary, F::ONE, real)?;
        gemm(device, alpha * b.sign, a.real, b.imaginary, beta, imaginary)?;
        gemm(device, alpha * a.sign, a.imaginary, b.real, F::ONE, imaginary)
    }
}

/// # Safety
/// As [`gemm`].
unsafe fn by_tiles<T: Float>(device: &Device, product: Product<T>) -> Result<()> {
    let (Product { a, b, c, beta, .. }, depth) = (product, product.a.columns);
    for start in (0..depth.max(1)).step_by(MAX_DEPTH as usize) {
        let terms = start..depth.min(start + MAX_DEPTH);
        let (a, b) = (a.column_block(terms.clone()), b.row_block(terms));
        let product = Product { a, b, beta: if start == 0 { beta } else { T::ONE }, ..product };
        // SAFETY: as the caller promises.
        unsafe { launch(device, if c.is_row_major() { product } else { product.t() }) }?;
    }
    Ok(())
}

/// # Safety
/// As [`gemm`], and the depth must be at most [`MAX_DEPTH`].
unsafe fn launch<T: Float>(device: &Device, product: Product<T>) -> Result<()> {
    let multiprocessors = device.limits().multiprocessors;
    let (tiling, choice) = Choice::all(device.limits())
        .into_iter()
        .map(|choice| (Tiling::new(&product, choice.cost, multiprocessors), choice))
        .min_by(|(one, _), (other, _)| one.microseconds.total_cmp(&other.microseconds))
        .expect("every device has a tile");
    let plan = tiling.plan;
    let tile_len = plan.side.pow(2) as usize;
    let partial = Scratch::new(device, tiling.pieces() * tile_len)?;
    let grid =
        Grid::from(plan.whole_tiles as usize + tiling.pieces()).shared_bytes(choice.shared_bytes);
    // SAFETY: the grids and the scratch are those of the plan; the caller vouches for the windows.
    unsafe {
        device.launch((choice.kernel)(), grid, (product, plan, partial.ptr_mut()))?;
        let grid = Grid::new([tile_len / ADD_THREADS as usize, tiling.split_tiles, 1]);
        device.launch(kernels::add_pieces::<T>::kernel(), grid, (product, plan, partial.ptr()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tile_fits_the_cards_that_choose_it() {
        for limits in Limits::of_all_cards() {
            assert!(
                Choice::<f32>::all(limits).iter().all(|it| it.shared_bytes <= limits.shared_bytes)
            );
            assert!(
                Choice::<f64>::all(limits).iter().all(|it| it.shared_bytes <= limits.shared_bytes)
            );
        }
    }
}
