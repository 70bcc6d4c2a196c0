//! The edges of bins, and the bin of an element.
//!
//! Where bins are even, scaling tells which edge is nearest to an element. One exact comparison with that then tells the
//! side, so counts and edges always agree. Other edges take a binary search.

use warpmat_std::prelude::*;

use super::THREADS;
use crate::algorithms::sort::Key;
use crate::array::{every, from_fn};
use crate::{Format, Real};

/// As NumPy spaces edges: `(index * step + low) * scale`, up to `high`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Spacing {
    pub low: f64,
    pub step: f64,
    /// One, unless the others had to be shrunk to keep the width finite.
    pub scale: f64,
    pub high: f64,
    /// Whether edges are rounded to `f32`.
    pub is_narrow: bool,
}

/// An element that lies in no bin gets the number after the last.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Edges<F> {
    pub bins: u32,
    /// Null if they have the `spacing`.
    pub given: Global<f64>,
    pub spacing: Spacing,
    /// An element lies `(x - low) * scale` bins on, to within less than half a bin. That is unknown if the scale is zero.
    pub low: F,
    pub scale: F,
}

impl<F: Real> Edges<F> {
    /// # Safety
    /// There must be such an edge.
    #[inline(always)]
    pub(super) unsafe fn at(&self, index: u32) -> f64 {
        if self.given.address() != 0 {
            return self.given.load(index);
        }
        let Spacing { low, step, scale, high, is_narrow } = self.spacing;
        let edge = if index < self.bins {
            ((f64::from(index) * step + low) * scale).min(high)
        } else {
            high
        };
        if is_narrow { f64::from(edge as f32) } else { edge }
    }

    /// For each edge the least `F` that has passed it, and so for the last the least above it.
    ///
    /// # Safety
    /// The block must call it, with room for each edge and a barrier to follow.
    #[inline(always)]
    pub(super) unsafe fn tabulate(&self, table: Shared<F>) {
        for index in every(thread::thread_idx_x(), self.bins + 1, THREADS) {
            let (edge, is_last) = (self.at(index), index == self.bins);
            let nearest = F::from_f64(edge);
            let has_passed =
                if is_last { nearest.cast::<f64>() > edge } else { nearest.cast::<f64>() >= edge };
            let next = if nearest == F::HIGHEST { F::NAN } else { -(-nearest).next_down() };
            table.store(index, if has_passed { nearest } else { next });
        }
    }

    /// All edges before it lie below `value`, and all after it above. For NaN it is the first.
    #[inline(always)]
    fn nearest(&self, value: F) -> u32 {
        /// Adding one of these leaves a whole number in the lowest bits, in fewer instructions than a cast.
        const ROUNDERS: (f32, f64) = ((1u32 << 23) as f32, (1u64 << 52) as f64);
        #[allow(clippy::manual_clamp, reason = "that would keep NaN")]
        match (value - self.low) * self.scale {
            place if size_of::<F>() == size_of::<f32>() => {
                (place.cast::<f32>().max(0.0).min(self.bins as f32) + ROUNDERS.0).to_bits()
                    - ROUNDERS.0.to_bits()
            }
            place => {
                (place.cast::<f64>().max(0.0).min(self.bins.into()) + ROUNDERS.1).to_bits() as u32
            }
        }
    }

    /// The bin of an element that has passed so many edges.
    #[inline(always)]
    fn bin_after(&self, passed: u32) -> u32 {
        passed.wrapping_sub(1).min(self.bins)
    }

    /// # Safety
    /// The edges must have been [tabulated](Self::tabulate).
    #[inline(always)]
    pub(super) unsafe fn look_up<const N: usize>(
        &self,
        table: Shared<F>,
        values: [F; N],
    ) -> [u32; N] {
        let (mut firsts, mut choices) = ([0; N], self.bins + 1);
        if self.scale != F::ZERO {
            (firsts, choices) = (values.map(|value| self.nearest(value)), 1);
        }
        while choices > 1 {
            let half = choices / 2;
            let edges = firsts.map(|first| table.load(first + half));
            (firsts, choices) = (
                from_fn(|i| firsts[i] + if edges[i] <= values[i] { half } else { 0 }),
                choices - half,
            );
        }
        let edges = firsts.map(|first| table.load(first));
        from_fn(|i| self.bin_after(firsts[i] + u32::from(edges[i] <= values[i])))
    }

    /// With no table.
    ///
    /// # Safety
    /// Any given edges must exist.
    #[inline(always)]
    pub(super) unsafe fn search<K: Key>(&self, key: K, format: Format) -> u32 {
        let ([value, rest], nearest) = (format.read_exactly(key), self.nearest(format.read(key)));
        let (mut fewest, mut most) =
            if self.scale != F::ZERO { (nearest, nearest + 1) } else { (0, self.bins + 1) };
        while fewest < most {
            let (tried, edge) = (fewest.halfway(most), self.at(fewest.halfway(most)));
            if edge < value || (edge == value && rest >= f64::from(tried == self.bins)) {
                fewest = tried + 1;
            } else {
                most = tried;
            }
        }
        self.bin_after(fewest)
    }
}
