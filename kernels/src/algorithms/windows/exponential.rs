//! Exponentially weighted statistics, as one scan that starts again at each line.

use warpmat_std::prelude::*;

use crate::Format;
use crate::algorithms::lines::LineBounds;
use crate::algorithms::map::convert::AnyArray;
use crate::algorithms::reduce::Target;
use crate::algorithms::scan::{LookBack, Running};
use crate::ops::reducers::Statistic;
use crate::ops::weighted::Weighted;

const THREADS: u32 = 256;
/// The elements of a thread, and of a block.
const RUN: u32 = 16;
pub const TILE: u32 = THREADS * RUN;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Smoothing {
    pub alpha: f64,
    /// Whether each value starts with the same weight, and not with what the earlier ones have lost.
    pub adjusts: bool,
    /// Whether weights fade only at values, and not at gaps too.
    pub skips_gaps: bool,
    pub is_biased: bool,
    pub statistic: Statistic,
}

impl Smoothing {
    /// A value that comes so many elements after the last, if there was one.
    #[inline]
    fn weigh(&self, value: [f64; 2], distance: Option<u64>) -> Weighted {
        let Some(distance) = distance else { return Weighted::of(value, 1.0, 0.0) };
        let mut fading = 1.0 - self.alpha;
        if distance == 1 || self.skips_gaps {
            return Weighted::of(value, if self.adjusts { 1.0 } else { self.alpha }, fading);
        }
        fading = GpuFloat::powf(fading, distance as f64);
        if self.adjusts {
            return Weighted::of(value, 1.0, fading);
        }
        let scale = 1.0 / (fading + self.alpha);
        Weighted::of(value, self.alpha * scale, fading * scale)
    }

    #[inline]
    fn join(&self, earlier: Weighted, later: Weighted) -> Weighted {
        earlier.then(later, self.alpha < 1.0, !matches!(self.statistic, Statistic::Mean))
    }

    #[inline]
    fn finish(&self, state: Weighted) -> f64 {
        match self.statistic {
            Statistic::Variance => state.sd(self.is_biased) * state.sd(self.is_biased),
            Statistic::Sd => state.sd(self.is_biased),
            Statistic::Mean | Statistic::Remainder => state.mean(),
        }
    }
}

/// # Safety
/// The element must exist.
#[inline(always)]
unsafe fn load_exactly(values: AnyArray, element: u64) -> [f64; 2] {
    match values {
        AnyArray::I64(array) => Format::Signed.read_exactly(array.read_only().load(element)),
        AnyArray::U64(array) => Format::Unsigned.read_exactly(array.read_only().load(element)),
        _ => [values.load_any(element), 0.0],
    }
}

/// `latest` has, for each element, the last one up to it that is no gap, or -1.
///
/// # Safety
/// Each array must have a place for each element. There must be a block for each [`TILE`], and a fresh look-back.
#[kernel(unlisted, threads = THREADS, min_blocks = 2)]
pub unsafe fn smooth(
    smoothing: Smoothing,
    values: AnyArray,
    latest: Global<i64>,
    bounds: LineBounds,
    look_back: LookBack<Running<Weighted>>,
    results: Target,
) {
    let tile = look_back.take_tile();
    let first = u64::from(tile) * u64::from(TILE) + u64::from(thread::thread_idx_x() * RUN);
    let then = |earlier: Running<Weighted>, later| earlier.then(later, |a, b| smoothing.join(a, b));
    let run = |mut so_far: Running<Weighted>, writes: bool| {
        let mut line = 0..0;
        for element in first..(first + u64::from(thread::opaque(RUN))).min(bounds.elements) {
            line = if element < line.end { line } else { bounds.around(element) };
            let previous = if element > line.start { latest.load(element - 1) } else { -1 };
            let distance = (previous >= line.start as i64).then(|| element - previous as u64);
            let is_value = latest.load(element) == element as i64;
            let state = if is_value {
                smoothing.weigh(load_exactly(values, element), distance)
            } else {
                Weighted::NONE
            };
            so_far = then(so_far, Running { state, restarts: (element == line.start).into() });
            if writes {
                results.store_float(element as i64, smoothing.finish(so_far.state));
            }
        }
        so_far
    };
    let nothing = Running { state: Weighted::NONE, restarts: 0 };
    run(look_back.scan::<THREADS>(tile, run(nothing, false), nothing, then).before, true);
}
