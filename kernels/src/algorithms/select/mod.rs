//! Quantiles with no sort.
//!
//! A team of threads holds a [`short`] line in registers, and bisects the range of its ranks. Of a [`long`] one,
//! only what lies near the quantile is kept, until that is short. Only for many quantiles are lines [`sorted`].

mod bisect;
mod held;
pub mod long;
pub mod short;
pub mod sift;
pub mod sorted;

pub use held::{THREADS, capacity, items};
use warpmat_std::prelude::*;

use super::reduce::Target;
use super::sort::{Encoding, Key};
use crate::Format;
use crate::ops::quantile::{Position, QuantileMethod};

/// Which quantiles are wanted of each line, and where they go.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Quantiles<K> {
    /// Null if there is just the `only` one.
    pub fractions: Global<f64>,
    pub only: f64,
    pub count: u32,
    pub method: QuantileMethod,
    pub skips_nan: bool,
    /// Ascending.
    pub encoding: Encoding<K>,
    pub format: Format,
    /// Floats: a row for each quantile, with so many `columns`.
    pub results: Target,
    pub columns: u64,
}

impl<K: Key> Quantiles<K> {
    pub fn none(encoding: Encoding<K>) -> Self {
        Self {
            fractions: Global::from_address(0),
            only: 0.0,
            count: 0,
            method: QuantileMethod::Linear,
            skips_nan: false,
            encoding,
            format: Format::Unsigned,
            results: Target::unwanted(),
            columns: 0,
        }
    }

    /// # Safety
    /// There must be such a quantile.
    #[inline]
    pub unsafe fn fraction(&self, which: u32) -> f64 {
        if self.fractions.address() == 0 { self.only } else { self.fractions.load(which) }
    }

    /// Among `len` keys, of which so many `lesser` ones lack the highest rank. `None` if the quantile is NaN.
    ///
    /// # Safety
    /// As for [`fraction`](Self::fraction).
    #[inline]
    pub unsafe fn position(&self, which: u32, lesser: u32, len: u32) -> Option<Position> {
        let numbers = if self.encoding.is_of_floats() { lesser } else { len };
        let exists = numbers > 0 && (self.skips_nan || numbers == len);
        exists.then(|| Position::of(self.fraction(which), self.method, numbers))
    }

    /// From the ranks at its position and at the next.
    ///
    /// # Safety
    /// That place of the results must be this thread's own.
    #[inline]
    pub unsafe fn store(&self, which: u32, column: u64, position: Option<Position>, ranks: [K; 2]) {
        let [low, high] = ranks.map(|rank| self.format.read_exactly(rank.unranked(self.encoding)));
        let value = position.map_or(f64::NAN, |position| {
            let rest = if size_of::<K>() < size_of::<u64>() {
                -0.0
            } else {
                low[1] * (1.0 - position.weight) + high[1] * position.weight
            };
            position.between(low[0], high[0]) + rest
        });
        self.results.store_float((u64::from(which) * self.columns + column) as i64, value);
    }
}
