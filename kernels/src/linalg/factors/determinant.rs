//! The product of a diagonal, kept as a mantissa and an exponent so that it cannot overflow.

use warpmat_std::prelude::*;

use super::pivot::across_team;
use super::scaling::Units;
use crate::Real;
use crate::exponent::{split, times_two_to};
use crate::linalg::products::Window;

pub const THREADS: u32 = 128;

/// `mantissa * 2^exponent`. The mantissa's magnitude is from 1 to 2, or it is zero or not finite.
#[derive(Clone, Copy)]
pub(super) struct Product {
    mantissa: f64,
    exponent: i64,
}

impl Product {
    pub fn of<T: Real>(value: T) -> Self {
        let (mantissa, exponent) = split(value);
        Self { mantissa, exponent: exponent.into() }
    }

    /// For a pivot of a matrix whose row and column of that number were measured in `units`.
    pub fn in_units(self, units: Units) -> Self {
        Self { exponent: self.exponent + i64::from(units.row + units.column), ..self }
    }

    /// -1 to the power `swaps`.
    pub fn sign_of(swaps: u32) -> Self {
        Self { mantissa: if swaps.is_multiple_of(2) { 1.0 } else { -1.0 }, exponent: 0 }
    }

    pub fn times(self, other: Self) -> Self {
        let mantissa = self.mantissa * other.mantissa;
        let carries = mantissa.abs() >= 2.0;
        Self {
            mantissa: if carries { mantissa * 0.5 } else { mantissa },
            exponent: self.exponent + other.exponent + i64::from(carries),
        }
    }
}

/// The forms of each matrix's determinant.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Determinants<T> {
    pub values: GlobalMut<T>,
    pub signs: GlobalMut<T>,
    /// Of the magnitudes.
    pub logs: GlobalMut<T>,
}

impl<T: Real> Determinants<T> {
    /// # Safety
    /// Each array must have a place for `matrix`, which is this thread's own.
    pub(super) unsafe fn store(self, matrix: u64, product: Product) {
        // Adding zero turns -0 into 0.
        let (mantissa, exponent) = (product.mantissa + 0.0, product.exponent);
        let sign = if mantissa.abs() > 0.0 { 1f64.copysign(mantissa) } else { mantissa };
        let log = GpuFloat::mul_add(
            exponent as f64,
            core::f64::consts::LN_2,
            GpuFloat::ln(mantissa.abs()),
        );
        self.values.store(matrix, T::from_f64(times_two_to(mantissa, exponent)));
        self.signs.store(matrix, T::from_f64(sign));
        self.logs.store(matrix, T::from_f64(log));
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
pub unsafe fn diagonal_product<T: Real>(
    determinants: Determinants<T>,
    factors: Window<T>,
    teams: Teams,
    swaps: Global<u32>,
    units: Global<Units>,
    is_squared: bool,
) {
    let (matrix, member) = teams.place();
    let (mut product, mut index) = (Product::of(T::ONE), member);
    while matrix < teams.matrices && index < teams.order {
        product = product.times(Product::of(factors.matrix(matrix).get(index, index)));
        if units.address() != 0 {
            let line = matrix * u64::from(teams.order) + u64::from(index);
            product = product.in_units(units.load(line));
        }
        index += teams.lanes;
    }
    product = across_team(product, teams.lanes, Product::times);
    if matrix < teams.matrices && member == 0 {
        let swaps = if swaps.address() == 0 { 0 } else { swaps.load(matrix) };
        let other = if is_squared { product } else { Product::sign_of(swaps) };
        determinants.store(matrix, product.times(other));
    }
}
