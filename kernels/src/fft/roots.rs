//! Roots of unity, right to the last bit or so at any order.

use core::f64::consts::FRAC_PI_2;

use warpmat_std::prelude::*;

use super::{load, product, store};
use crate::{Complex, Real};

pub const THREADS: u32 = 256;
/// Of Taylor's series, for an eighth of a turn in `f64`.
const TERMS: u32 = 9;

/// e^(-2πi `power` / `order`), for a power below an order of up to 2^53. Whole quarter turns are taken off in integers.
pub const fn root(power: u64, order: u64) -> Complex<f64> {
    let quarters = (8 * power + order) / (2 * order);
    let left = (4 * power) as i64 - (quarters * order) as i64;
    let angle = FRAC_PI_2 * (left as f64 / order as f64);
    let (mut sine, mut cosine, mut term) = (1.0, 1.0, TERMS);
    while term > 0 {
        let even = 2.0 * term as f64;
        sine = 1.0 - angle * angle * (1.0 / (even * (even + 1.0))) * sine;
        cosine = 1.0 - angle * angle * (1.0 / (even * (even - 1.0))) * cosine;
        term -= 1;
    }
    let sine = angle * sine;
    match quarters % 4 {
        0 => Complex::new(cosine, -sine),
        1 => Complex::new(-sine, -cosine),
        2 => Complex::new(-cosine, sine),
        _ => Complex::new(sine, cosine),
    }
}

#[inline]
pub fn rounded<F: Real>(exact: Complex<f64>) -> Complex<F> {
    Complex::new(F::from_f64(exact.re), F::from_f64(exact.im))
}

/// All roots of one order, as products of two from a table as long as twice its square root.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Roots<F> {
    /// The first 2^`fine_bits` powers, and then the multiples of that many.
    pub table: Global<Complex<F>>,
    pub fine_bits: u32,
}

impl<F: Real> Roots<F> {
    pub const NONE: Self = Self { table: Global::from_address(0), fine_bits: 0 };

    pub fn exist(&self) -> bool {
        self.table.address() != 0
    }

    /// # Safety
    /// The power must be below the order.
    pub unsafe fn get(&self, power: u32) -> Complex<F> {
        let fine = 1 << self.fine_bits;
        let coarse = load(self.table, fine + (power >> self.fine_bits));
        product(load(self.table, power & (fine - 1)), coarse)
    }
}

/// Writes Bluestein's e^(-πi j² / `len`) for each j below `len`.
///
/// # Safety
/// There must be room for them, and a thread for each.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn fill_chirp<F: Real>(chirp: GlobalMut<Complex<F>>, len: u32) {
    let (index, order) = (grid::thread_index(), 2 * u64::from(len));
    if index < u64::from(len) {
        store(chirp, index, rounded(root(index * index % order, order)));
    }
}
