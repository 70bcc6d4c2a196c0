//! A closure in the reduction of arrays: its parameters are the source, and it comes before the reducer.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::ending::{Body, Describe, as_item};
use super::map::piece_len;
use super::{
    Ending, FIRST_PARAMETER, Facts, Field, Function, Launch, Offset, Options, Parameters, Program,
    Variant,
};
use crate::algorithms::reduce::{Access, Job, Needs, Outcome, Source, THREADS, Targets, reduce};
use crate::array::from_fn;
use crate::ops::reducers::{Batch, Reducer};

pub const HAS_EDGES: Field = Field::DEPTH.next(1);
/// That of short lines, or zero.
pub const LINE_LEN: Field = HAS_EDGES.next(4);

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Plan<const W: usize> {
    pub job: Job<W>,
    pub targets: Targets,
    pub options: Options,
    /// Where the first lane starts in its buffer.
    pub start: i64,
}

/// The arguments of the calls.
#[derive(Clone, Copy)]
struct Arguments<'a, P> {
    parameters: &'a P,
    variant: Variant,
    start: i64,
}

impl<P: Parameters> Arguments<'_, P> {
    /// Loads `count` pieces of `LEN` calls. The last stands in for the absent ones, as a closure may
    /// panic on made-up values.
    ///
    /// # Safety
    /// There must be a piece, and all must lie in the arguments. They must be aligned unless `LEN` is 1.
    #[inline(always)]
    unsafe fn load<const N: usize, const LEN: usize, const W: usize>(
        self,
        strides: &[i64; W],
        (mut place, steps, count): ([i64; W], [i64; W], u32),
    ) -> [P::Loaded; N] {
        let Self { parameters, variant, .. } = self;
        let mut calls = [MaybeUninit::uninit(); N];
        for piece in 0..N / LEN {
            if piece > 0 && (piece as u32) < count {
                place = from_fn(|lane| {
                    place[lane] + if variant.is_level(lane) { 0 } else { steps[lane] }
                });
            }
            let offset = |lane: usize, i: usize| Offset {
                shared: place[lane],
                own: i as i64 * variant.step(lane, strides[lane]),
            };
            let loaded = parameters.load::<LEN>(FIRST_PARAMETER, variant, true, offset);
            for i in 0..LEN {
                calls[piece * LEN + i].write(loaded[i]);
            }
        }
        from_fn(|slot| calls[slot].assume_init())
    }
}

/// The arguments, with the stride of each along a line.
#[derive(Clone, Copy)]
struct Lines<'a, P, const W: usize>(Arguments<'a, P>, &'a [i64; W]);

impl<P: Parameters, const W: usize> Source<W> for Lines<'_, P, W> {
    type Item = P::Loaded;
    const BYTES: usize = if P::WIDEST > 0 { P::WIDEST } else { size_of::<f32>() };
    const SLOTS: usize = match P::BYTES {
        0..=4 => 16,
        5..=16 => 8,
        _ => 4,
    };
    const PACK: usize = if P::WIDEST > 0 {
        piece_len(P::WIDEST, &[]).div_ceil(if Self::SLOTS < 8 { 2 } else { 1 })
    } else {
        1
    };
    // Longer ones would take as many more copies of the closure.
    const CELLS_PER_LINE: usize = if Self::CELLS > 1 { 2 } else { 1 };
    const MIXES_ACCESSES: bool = true;

    #[inline(always)]
    fn elements_before_pack(self, place: [i64; W]) -> u32 {
        (self.0.start + place[0]).wrapping_neg() as u32 % Self::PACK as u32
    }

    #[inline(always)]
    unsafe fn load_elements<const N: usize, const IS_DENSE: bool>(
        self,
        start: [i64; W],
        steps: [i64; W],
        count: u32,
    ) -> [P::Loaded; N] {
        // No plan of a closure asks for dense loads, and no call is made with these zeros.
        if IS_DENSE || count == 0 {
            return MaybeUninit::zeroed().assume_init();
        }
        self.0.load::<N, 1, W>(self.1, (start, steps, count))
    }

    #[inline(always)]
    unsafe fn load_packs<const N: usize>(
        self,
        start: [i64; W],
        steps: [i64; W],
        count: u32,
    ) -> [P::Loaded; N] {
        match const { Self::PACK } {
            2 => self.0.load::<N, 2, W>(self.1, (start, steps, count)),
            4 => self.0.load::<N, 4, W>(self.1, (start, steps, count)),
            _ => self.0.load::<N, 8, W>(self.1, (start, steps, count)),
        }
    }
}

/// A reducer of the closure's values, as one of its arguments.
struct Calling<R, F, Loaded, T>(R, F, PhantomData<fn(Loaded) -> T>);

impl<R: Copy, F: Copy, Loaded, T> Clone for Calling<R, F, Loaded, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<R: Copy, F: Copy, Loaded, T> Copy for Calling<R, F, Loaded, T> {}

impl<R: Reducer, F: Function<Loaded, T>, Loaded: Copy + 'static, T: 'static> Reducer
    for Calling<R, F, Loaded, T>
{
    type Item = Loaded;
    type State = R::State;
    type Output = R::Output;
    const IS_COMMUTATIVE: bool = R::IS_COMMUTATIVE;

    #[inline(always)]
    fn identity(&self) -> R::State {
        self.0.identity()
    }

    #[inline(always)]
    fn fold<const N: usize>(
        &self,
        state: R::State,
        batch: Batch<Loaded, N>,
        position: impl Fn(u32) -> u64,
    ) -> R::State {
        if batch.present == 0 {
            return state;
        }
        // SAFETY: the reducer comes from the ending.
        self.0.fold(
            state,
            batch.map(|mut loaded| unsafe { as_item(self.1(&mut loaded)) }),
            position,
        )
    }

    #[inline(always)]
    fn of_batch<const N: usize>(&self, batch: Batch<Loaded, N>) -> R::State {
        // SAFETY: the reducer comes from the ending.
        self.0.of_batch(batch.map(|mut loaded| unsafe { as_item(self.1(&mut loaded)) }))
    }

    #[inline(always)]
    fn merge(&self, earlier: R::State, later: R::State) -> R::State {
        self.0.merge(earlier, later)
    }

    #[inline(always)]
    fn finish(&self, state: R::State, count: u64) -> R::Output {
        self.0.finish(state, count)
    }
}

/// Leaves a thread 80 registers, or 128 for many arguments.
const fn min_blocks<P: Parameters>() -> u32 {
    if P::BYTES <= 8 { 3 } else { 2 }
}

/// What a plan must know of the reduction of a closure with these parameters.
pub fn needs<P: Parameters, const W: usize>(reducer: &super::OfReducer) -> Needs {
    Needs {
        element_bytes: Lines::<P, W>::BYTES,
        slots: Lines::<P, W>::SLOTS,
        pack: Lines::<P, W>::PACK,
        cells: Lines::<P, W>::CELLS,
        cells_per_line: Lines::<P, W>::CELLS_PER_LINE,
        mixes_accesses: Lines::<P, W>::MIXES_ACCESSES,
        state_bytes: reducer.state_bytes,
        min_blocks: min_blocks::<P>() as usize,
        is_commutative: reducer.is_commutative,
    }
}

pub struct Reduce<P, T, F, E, const W: usize>(F, PhantomData<fn(P, E) -> T>);
super::program!(Reduce<P, T, F, E>);

impl<P: Parameters, T: 'static, F: Function<P::Loaded, T>, E: Ending<T>, const W: usize> Program
    for Reduce<P, T, F, E, W>
{
    type Launch = Launch<P, Plan<W>>;
    const THREADS: u32 = THREADS;
    const MIN_BLOCKS: u32 = min_blocks::<P>();
    const SIZES: [usize; 2] = [P::DIGEST as usize, size_of::<T>()];

    fn facts(options: Options) -> Facts {
        Facts { reducer: E::run(Describe::<false>, options), ..Facts::of::<T>() }
    }

    #[inline(always)]
    unsafe fn run(self, launch: &Self::Launch) {
        E::run(Running(self, launch), launch.plan.options);
    }
}

/// Only [`Program::run`] makes one, whose caller vouches for the launch.
struct Running<'a, P, T, F, E, const W: usize>(Reduce<P, T, F, E, W>, &'a Launch<P, Plan<W>>);

impl<P: Parameters, T: 'static, F: Function<P::Loaded, T>, E, const W: usize> Body
    for Running<'_, P, T, F, E, W>
{
    type Done = ();
    const IS_FOR_SEGMENTS: bool = false;

    #[inline(always)]
    fn with<R: Reducer<Output: Outcome>>(self, reducer: R) {
        let Launch { variant, parameters, plan, .. } = self.1;
        let (variant, mut job) = (variant.known(), plan.job);
        job.plan.batches = job.plan.batches.of_depth(variant.get(Field::DEPTH));
        job.plan.line.access = match (variant.has(Field::IS_PACKED), variant.has(HAS_EDGES)) {
            (false, _) => Access::Elements,
            (true, false) => Access::Packs,
            (true, true) => Access::PacksAndEdges,
        };
        job.plan.short.line_len = variant.get(LINE_LEN);
        let source = Lines(
            Arguments { parameters, variant, start: plan.start },
            &plan.job.plan.line.strides,
        );
        // SAFETY: the launch is as planned.
        unsafe { reduce(Calling(reducer, self.0.0, PhantomData), source, plan.targets, job) }
    }
}
