//! All pairs: a reduction in which each argument varies along the kept axes or along the reduced one, but
//! none along both.
//!
//! A thread keeps the arguments of several outputs in registers, and meets each element of the reduced
//! axis with all of them. The threads of a warp load that element together, so it costs one access. If
//! outputs are few, several blocks share each, and the last to finish merges their states in order.

use core::marker::PhantomData;

use warpmat_std::prelude::*;

use super::ending::{Body, Describe, as_item};
use super::map::piece_len;
use super::{
    Ending, FIRST_PARAMETER, Facts, Field, Function, Launch, Offset, Options, Parameters, Program,
    Variant,
};
use crate::Indexer;
use crate::algorithms::reduce::{Outcome, Targets};
use crate::array::from_fn;
use crate::ops::reducers::{Batch, Reducer};

pub const THREADS: u32 = 128;
/// A block's part of the reduced axis starts at a multiple of this.
pub const GRAIN: usize = 8;
/// Up to this size, the arguments of a call are few.
const FEW_BYTES: usize = 64;

/// The outputs of a thread, as registers allow.
pub const fn outputs_per_thread<P: Parameters>() -> usize {
    if P::BYTES <= 320 { 4 } else { 1 }
}

/// The elements of the reduced axis that one access loads.
pub const fn pack<P: Parameters>() -> usize {
    if P::BYTES <= FEW_BYTES { piece_len(P::WIDEST, &[]) } else { 1 }
}

pub const fn min_blocks<P: Parameters>() -> u32 {
    if P::BYTES <= FEW_BYTES { 4 } else { 2 }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Plan<const W: usize> {
    /// From an output to the place of its arguments, and in the last two lanes to its results.
    pub outputs: Indexer<W>,
    pub output_count: u64,
    /// The length of the reduced axis, and the strides along it.
    pub len: u64,
    pub steps: [i64; W],
    /// The groups of outputs that fill a block.
    pub tiles: Divisor,
    /// The blocks that share a tile, and the elements of each.
    pub splits: u32,
    pub split_len: u64,
    /// If there are several splits, room for a state per split and output, and a counter per tile.
    pub partials: GlobalMut<u8>,
    pub counters: GlobalMut<u32>,
    pub targets: Targets,
    pub options: Options,
}

pub struct Pairs<P, T, F, E, const W: usize>(F, PhantomData<fn(P, E) -> T>);
super::program!(Pairs<P, T, F, E>);

impl<P: Parameters, T: 'static, F: Function<P::Loaded, T>, E: Ending<T>, const W: usize> Program
    for Pairs<P, T, F, E, W>
{
    type Launch = Launch<P, Plan<W>>;
    const THREADS: u32 = THREADS;
    const MIN_BLOCKS: u32 = min_blocks::<P>();
    const SIZES: [usize; 2] = [P::DIGEST as usize, size_of::<T>()];

    fn facts(options: Options) -> Facts {
        Facts { reducer: E::run(Describe::<false>, options), ..Facts::of::<T>() }
    }

    #[inline(always)]
    unsafe fn run(self, Launch { variant, parameters, plan, .. }: &Self::Launch) {
        let (variant, function) = (variant.known(), self.0);
        E::run(Running { parameters, plan, variant, function, value: PhantomData }, plan.options);
    }
}

/// Only [`Program::run`] makes one, whose caller vouches for the launch.
struct Running<'a, P, T, F, const W: usize> {
    parameters: &'a P,
    plan: &'a Plan<W>,
    variant: Variant,
    function: F,
    value: PhantomData<T>,
}

impl<P: Parameters, T, F: Function<P::Loaded, T>, const W: usize> Body for Running<'_, P, T, F, W> {
    type Done = ();
    const IS_FOR_SEGMENTS: bool = false;

    #[inline(always)]
    fn with<R: Reducer<Output: Outcome>>(self, reducer: R) {
        // SAFETY: the launch is as planned.
        unsafe {
            match const { (outputs_per_thread::<P>() == 1) as usize * GRAIN * 2 + pack::<P>() } {
                1 => self.reduce::<R, 4, 4, 1>(reducer),
                2 => self.reduce::<R, 4, 4, 2>(reducer),
                4 => self.reduce::<R, 4, GRAIN, 4>(reducer),
                8 => self.reduce::<R, 4, GRAIN, 8>(reducer),
                _ => self.reduce::<R, 1, 1, 1>(reducer),
            }
        }
    }
}

impl<P: Parameters, T, F: Function<P::Loaded, T>, const W: usize> Running<'_, P, T, F, W> {
    /// A thread has `OUTPUTS` outputs, and folds `BATCH` elements at once, which it loads by `PACK`.
    ///
    /// # Safety
    /// The launch must be as planned.
    #[inline(always)]
    unsafe fn reduce<
        R: Reducer<Output: Outcome>,
        const OUTPUTS: usize,
        const BATCH: usize,
        const PACK: usize,
    >(
        &self,
        reducer: R,
    ) {
        let Self { parameters, plan, variant, .. } = *self;
        let (split, tile) = plan.tiles.div_rem_u32(block::index());
        let first = u64::from(tile) * u64::from(THREADS) * OUTPUTS as u64
            + u64::from(thread::thread_idx_x());
        let output = |i: usize| first + i as u64 * u64::from(THREADS);
        // The last output stands in for those past it.
        let place = |output: u64| {
            plan.outputs
                .of_depth(variant.get(Field::DEPTH))
                .offsets(output.min(plan.output_count - 1))
        };
        let kept: [P::Loaded; OUTPUTS] = from_fn(|i| {
            let place = place(output(i));
            parameters
                .load::<1>(FIRST_PARAMETER, variant, false, |lane, _| Offset::alone(place[lane]))[0]
        });

        let mut states = [reducer.identity(); OUTPUTS];
        let mut next = u64::from(split) * plan.split_len;
        let end = plan.len.min(next + plan.split_len);
        while next + BATCH as u64 <= end {
            self.fold::<R, OUTPUTS, BATCH, PACK>(&reducer, &mut states, &kept, next);
            next += BATCH as u64;
        }
        while BATCH > 1 && next < end {
            self.fold::<R, OUTPUTS, 1, 1>(&reducer, &mut states, &kept, next);
            next += 1;
        }

        let partials = plan.partials.cast::<R::State>();
        if plan.splits > 1 {
            for i in 0..OUTPUTS {
                if output(i) < plan.output_count {
                    partials.store(u64::from(split) * plan.output_count + output(i), states[i]);
                }
            }
            if !grid::is_last_to_arrive(plan.counters.at(tile), plan.splits) {
                return;
            }
            states = [reducer.identity(); OUTPUTS];
            for split in 0..u64::from(plan.splits) {
                let own = |i| split * plan.output_count + output(i).min(plan.output_count - 1);
                let loaded: [_; OUTPUTS] = from_fn(|i| partials.load_from_l2(own(i)));
                states = from_fn(|i| reducer.merge(states[i], loaded[i]));
            }
        }
        // Registers cannot be indexed, so the states move up past one copy of this code.
        for i in 0..thread::opaque(OUTPUTS as u32) as usize {
            if output(i) < plan.output_count {
                let place = place(output(i));
                reducer
                    .finish(states[0], plan.len)
                    .store(plan.targets, [place[W - 2], place[W - 1]]);
            }
            states = from_fn(|i| states[(i + 1) % OUTPUTS]);
        }
    }

    /// Folds `BATCH` elements of the reduced axis, from `first` on, into the state of each output.
    ///
    /// # Safety
    /// They must exist, and `first` be a multiple of `PACK`.
    #[inline(always)]
    unsafe fn fold<R: Reducer, const OUTPUTS: usize, const BATCH: usize, const PACK: usize>(
        &self,
        reducer: &R,
        states: &mut [R::State; OUTPUTS],
        kept: &[P::Loaded; OUTPUTS],
        first: u64,
    ) {
        let Self { parameters, plan, variant, function, .. } = *self;
        let mut items = [[core::mem::MaybeUninit::<R::Item>::uninit(); BATCH]; OUTPUTS];
        for pack in 0..BATCH / PACK {
            let offset = |lane: usize, i: usize| {
                let step = variant.step(lane, plan.steps[lane]);
                Offset { shared: first as i64 * step, own: (pack * PACK + i) as i64 * step }
            };
            let moving = parameters.load::<PACK>(
                FIRST_PARAMETER,
                variant.moving_only(),
                variant.has(Field::IS_PACKED),
                offset,
            );
            for output in 0..OUTPUTS {
                for i in 0..PACK {
                    let mut arguments = P::mixed(FIRST_PARAMETER, variant, kept[output], moving[i]);
                    items[output][pack * PACK + i].write(as_item(function(&mut arguments)));
                }
            }
        }
        for output in 0..OUTPUTS {
            let batch = Batch::<_, BATCH>::full(from_fn(|i| items[output][i].assume_init()));
            states[output] = reducer.fold(states[output], batch, |slot| first + u64::from(slot));
        }
    }
}
