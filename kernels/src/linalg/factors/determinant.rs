//! The product of a diagonal, kept as a mantissa and an exponent so that it cannot overflow.

use warpmat_std::prelude::*;

use super::pivot::across_team;
use super::scaling::Units;
use crate::linalg::products::Window;
use crate::ops::exponent::Scaled;
use crate::{Field, Scalar, Value};

pub const THREADS: u32 = 128;
/// The pivots that a thread loads at once. Each is in a cache line of its own.
const IN_FLIGHT: usize = 8;

/// A product of pivots.
type Product<T> = Scaled<<T as Field>::Double>;

/// A pivot of a matrix whose row and column of that number were measured in `units`.
pub(super) fn in_units<T: Field>(pivot: T, units: Units) -> Product<T> {
    let scaled = Scaled::of(pivot);
    Scaled { exponent: scaled.exponent + i64::from(units.row + units.column), ..scaled }
}

/// The forms of each matrix's determinant.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Determinants<T: Field> {
    pub values: GlobalMut<T>,
    pub signs: GlobalMut<T>,
    /// Of the magnitudes.
    pub logs: GlobalMut<T::Part>,
}

impl<T: Field> Determinants<T> {
    /// # Safety
    /// Each array must have a place for `matrix`, which is this thread's own.
    pub(super) unsafe fn store(self, matrix: u64, product: Product<T>, swaps: u32) {
        let sign = if swaps.is_multiple_of(2) { 1.0 } else { -1.0 };
        // Adding zero turns -0 into 0.
        let fraction = product.fraction.map_parts(|part| sign * part + 0.0);
        let length = fraction.modulus();
        let direction = match length {
            f64::INFINITY => {
                fraction.map_parts(|part| if part == 0.0 { part } else { part.signum() })
            }
            0.0 => fraction,
            _ => fraction.map_parts(|part| part / length),
        };
        let log =
            GpuFloat::ln(length).plus_product(product.exponent as f64, core::f64::consts::LN_2);
        self.values.store(matrix, Scaled { fraction, ..product }.value());
        self.signs.store(matrix, Scaled { fraction: direction, exponent: 0 }.value());
        self.logs.store(matrix, log.cast());
    }
}

/// A batch in which each matrix has a team of neighbouring lanes.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Teams {
    pub matrices: u64,
    pub order: u32,
    /// A power of two, up to 32.
    pub lanes: u32,
}

impl Teams {
    pub fn new(matrices: usize, order: usize) -> Self {
        let lanes = order.min(WARP_SIZE as usize).next_power_of_two() as u32;
        Self { matrices: matrices as u64, order: order as u32, lanes }
    }

    pub fn blocks(self, threads: u32) -> usize {
        self.matrices.div_ceil((threads / self.lanes).into()) as usize
    }

    /// This thread's matrix, which may be past the last, and its place in the team.
    pub(super) fn place(self) -> (u64, u32) {
        (grid::thread_index() >> self.lanes.trailing_zeros(), warp::lane_id() & (self.lanes - 1))
    }
}

/// The determinants of triangular `factors`, squared if asked. Unless they are null, `swaps` gives
/// the signs, and `units` are those that the matrices were balanced in.
///
/// # Safety
/// `teams` must describe `factors`, and the other arrays have a place for each matrix.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn diagonal_product<T: Field>(
    determinants: Determinants<T>,
    factors: Window<T>,
    teams: Teams,
    swaps: Global<u32>,
    units: Global<Units>,
    is_squared: bool,
) {
    let (matrix, member) = teams.place();
    let (mut product, mut index) = (Scaled::ONE, member);
    while matrix < teams.matrices && index < teams.order {
        let loaded: [_; IN_FLIGHT] = core::array::from_fn(|i| {
            // Past the end the last pivot stands in, so that no load needs a test.
            let index = (index + i as u32 * teams.lanes).min(teams.order - 1);
            let line = matrix * u64::from(teams.order) + u64::from(index);
            let units = if units.address() == 0 { Units::default() } else { units.load(line) };
            (factors.matrix(matrix).get(index, index), units)
        });
        for &(pivot, units) in &loaded {
            if index < teams.order {
                product = product.times(in_units(pivot, units));
            }
            index += teams.lanes;
        }
    }
    product = across_team(product, teams.lanes, Scaled::times);
    if matrix < teams.matrices && member == 0 {
        let swaps = if swaps.address() == 0 { 0 } else { swaps.load(matrix) };
        determinants.store(
            matrix,
            if is_squared { product.times(product) } else { product },
            swaps,
        );
    }
}
