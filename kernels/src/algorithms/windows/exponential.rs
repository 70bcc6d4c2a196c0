//! Exponentially weighted statistics, as one scan that starts again at each line.
//!
//! Each warp brings its part of a tile into shared memory, so that a thread can go through a run of neighbours. A value's
//! weight depends on the gap before it, so a first, light scan finds the latest value before each run.

use warpmat_std::prelude::*;

use crate::Format;
use crate::algorithms::lines::LineBounds;
use crate::algorithms::map::convert::AnyArray;
use crate::algorithms::reduce::Target;
use crate::algorithms::scan::{LookBack, Running};
use crate::array::from_fn;
use crate::closure::{Variant, heaviest_variant};
use crate::ops::reducers::Statistic;
use crate::ops::weighted::Weighted;

const THREADS: u32 = 256;
/// The elements of a thread. Odd, so that threads start in different banks.
const RUN: u32 = 15;
/// Those of a block.
pub const TILE: u32 = THREADS * RUN;
/// In place of the latest value's position, where there is none.
const NO_VALUE: i64 = -1;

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
    /// What [`smooth()`] must be launched with, so that a mean's kernel lacks the code for spreads.
    pub fn variant(&self) -> Variant {
        Variant((self.statistic != Statistic::Mean).into())
    }

    #[inline]
    fn wants_spread(&self) -> bool {
        self.variant().known().0 != 0
    }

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
    fn join(&self, earlier: Running<Weighted>, later: Running<Weighted>) -> Running<Weighted> {
        earlier.then(later, |a, b| a.then(b, self.alpha < 1.0, self.wants_spread()))
    }

    #[inline]
    fn finish(&self, state: Weighted) -> f64 {
        if !self.wants_spread() {
            return state.mean();
        }
        let sd = state.sd(self.is_biased);
        if self.statistic == Statistic::Variance { sd * sd } else { sd }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Series {
    pub values: AnyArray,
    /// That of a value once it is widened to 64 bits.
    pub format: Format,
    /// Null, or whether each element is present. A NaN is a gap too.
    pub present: Global<u8>,
    pub bounds: LineBounds,
}

impl Series {
    /// The widened bits of some elements, and whether each is a value. Past the end are only gaps.
    ///
    /// # Safety
    /// There must be elements, and each array have a place for each.
    #[inline(always)]
    unsafe fn load<const N: usize>(&self, elements: [u64; N]) -> [(u64, bool); N] {
        let places = elements.map(|element| element.min(self.bounds.elements - 1));
        let is_float = self.format == Format::Float;
        let words = match is_float {
            true => self.values.load_each(places).map(f64::to_bits),
            false => self.values.load_each(places),
        };
        let present = match self.present.address() {
            0 => [1; N],
            _ => places.map(|place| self.present.load(place)),
        };
        from_fn(|i| {
            let is_nan = is_float & f64::from_bits(words[i]).is_nan();
            (words[i], (elements[i] == places[i]) & (present[i] != 0) & !is_nan)
        })
    }
}

/// A thread's elements, in shared memory.
struct Run {
    first: u64,
    words: Shared<u64>,
    /// A bit for each that is no gap.
    has_value: u32,
}

/// One of the [`RUN`] slots of a tile that this thread moves, side by side with the rest of its warp.
fn moved_slot(item: u32) -> u32 {
    (block::warp_index() * RUN + item) * WARP_SIZE + warp::lane_id()
}

impl Run {
    /// # Safety
    /// The warp must call it, as for [`Series::load`], with room for a tile that nothing else is using.
    #[inline(always)]
    unsafe fn staged(series: &Series, tile_first: u64, words: Shared<u64>) -> Self {
        let are_values = shared![bool; TILE];
        let slots: [u32; RUN as usize] = from_fn(|item| moved_slot(item as u32));
        let loaded = series.load(slots.map(|slot| tile_first + u64::from(slot)));
        for item in 0..RUN as usize {
            words.store(slots[item], loaded[item].0);
            are_values.store(slots[item], loaded[item].1);
        }
        warp::sync();
        let own = thread::thread_idx_x() * RUN;
        let has_value = (0..RUN).map(|item| u32::from(are_values.load(own + item)) << item).sum();
        Self { first: tile_first + u64::from(own), words: words.at(own), has_value }
    }

    /// The position of the latest value before the run.
    ///
    /// # Safety
    /// As for [`LookBack::scan`] and [`Series::load`].
    #[inline(always)]
    unsafe fn latest_before(&self, series: &Series, tile: u32, look_back: LookBack<i64>) -> i64 {
        // Most tiles follow a value, and so need wait for no other. Nor need what they publish, as it has that value.
        let neighbour = i64::from(tile) * i64::from(TILE) - 1;
        let [(_, is_value)] = series.load([neighbour as u64]);
        let (known, since) = if is_value { (neighbour, tile) } else { (NO_VALUE, 0) };
        let last = self.has_value.checked_ilog2().map(|item| self.first + u64::from(item));
        let own = last.map_or(known, |element| element as i64);
        look_back.since(since).scan::<THREADS>(tile, own, NO_VALUE, i64::max).before.max(known)
    }

    /// Goes on from `so_far`, whose `latest` value is there, and shows `visit` the state at each item.
    ///
    /// # Safety
    /// The run must be of that series.
    #[inline(always)]
    unsafe fn smooth(
        &self,
        (smoothing, series): (&Smoothing, &Series),
        (mut so_far, mut latest): (Running<Weighted>, i64),
        visit: impl Fn(u32, Weighted),
    ) -> Running<Weighted> {
        let (mut line, left) = (0..0, series.bounds.elements.saturating_sub(self.first));
        for item in 0..thread::opaque(left.min(RUN.into()) as u32) {
            let element = self.first + u64::from(item);
            if element >= line.end {
                line = series.bounds.around(element);
            }
            let mut state = Weighted::NONE;
            if self.has_value & 1 << item != 0 {
                let distance = (latest >= line.start as i64).then(|| element - latest as u64);
                state =
                    smoothing.weigh(series.format.read_exactly(self.words.load(item)), distance);
                latest = element as i64;
            }
            let own = Running { state, restarts: (element == line.start).into() };
            so_far = smoothing.join(so_far, own);
            visit(item, so_far.state);
        }
        so_far
    }
}

/// # Safety
/// There must be elements, and each array have a place for each. There must be a block for each [`TILE`], and both
/// look-backs be fresh. The launch must have the [variant](Smoothing::variant).
#[kernel(unlisted, threads = THREADS, min_blocks = 2)]
pub unsafe fn smooth(
    smoothing: Smoothing,
    series: Series,
    of_latest: LookBack<i64>,
    of_states: LookBack<Running<Weighted>>,
    results: Target,
) {
    heaviest_variant!(1);
    let (tile, words) = (of_states.take_tile(), shared![u64; TILE]);
    let tile_first = u64::from(tile) * u64::from(TILE);
    let run = Run::staged(&series, tile_first, words);
    let latest = run.latest_before(&series, tile, of_latest);

    let nothing = Running { state: Weighted::NONE, restarts: 0 };
    let own = run.smooth((&smoothing, &series), (nothing, latest), |_, _| {});
    let before = of_states.scan::<THREADS>(tile, own, nothing, |a, b| smoothing.join(a, b)).before;
    run.smooth((&smoothing, &series), (before, latest), |item, state| {
        run.words.store(item, smoothing.finish(state).to_bits())
    });
    warp::sync();
    for slot in (0..thread::opaque(RUN)).map(moved_slot) {
        let element = tile_first + u64::from(slot);
        if element < series.bounds.elements {
            results.store_float(element as i64, f64::from_bits(words.load(slot)));
        }
    }
}
