//! A closure in the reduction and in the scan of segments.

use core::marker::PhantomData;

use warpmat_std::prelude::*;

use super::ending::{Body, Describe};
pub use super::indexed::IS_REORDERED;
use super::indexed::{ByIndex, Values};
use super::scan::Scanning;
use super::{Ending, Facts, Function, Launch, Options, Parameters, Program};
use crate::algorithms::reduce::{Outcome, Targets};
use crate::algorithms::scan::LookBack;
use crate::algorithms::segments::balance::{Reader, Reduction, THREADS, Tiling, scan_segments};
use crate::algorithms::segments::{Fetching, reduce_and_store};
use crate::ops::reducers::Reducer;
use crate::ops::scanners::Scanner;

/// Makes the calls only when the tile's offsets are in place, so that a thread which panics and stops
/// leaves the others nothing unwritten but values.
struct Late<'a, P, F, T, U, C, const W: usize>(Values<'a, P, F, W>, C, PhantomData<(T, U)>);

impl<P: Parameters, F: Function<P::Loaded, T>, T, U: Copy, V: Copy, C: Fn(U) -> V, const W: usize>
    Reader<V> for Late<'_, P, F, T, U, C, W>
{
    type Pending = ();

    #[inline(always)]
    fn start(&self, _: u64, _: u32) {}

    #[inline(always)]
    unsafe fn finish(&self, (): (), first: u64, left: u32, to: Shared<V>) {
        let last = (first + u64::from(left)).wrapping_sub(1);
        let indices = (first, THREADS, left.div_ceil(THREADS));
        self.0.stage::<T, U, V>(indices, last, to, |value, _| self.1(value));
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct ReducePlan<const W: usize> {
    pub by_index: ByIndex<W>,
    pub job: Reduction<u8>,
    pub targets: Targets,
    /// Unless it is null, it gets a mark for each segment that is not empty.
    pub is_present: GlobalMut<bool>,
    pub options: Options,
}

pub struct ReduceSegments<P, T, F, E, const W: usize>(F, PhantomData<fn(P, E) -> T>);
super::program!(ReduceSegments<P, T, F, E>);

impl<P: Parameters, T: 'static, F: Function<P::Loaded, T>, E: Ending<T>, const W: usize> Program
    for ReduceSegments<P, T, F, E, W>
{
    type Launch = Launch<P, ReducePlan<W>>;
    const THREADS: u32 = THREADS;
    const MIN_BLOCKS: u32 = 4;
    const SIZES: [usize; 2] = [P::DIGEST as usize, size_of::<T>()];

    fn facts(options: Options) -> Facts {
        Facts { reducer: E::run(Describe::<true>, options), ..Facts::of::<T>() }
    }

    #[inline(always)]
    unsafe fn run(self, Launch { variant, parameters, plan, .. }: &Self::Launch) {
        let values = Values {
            by_index: &plan.by_index,
            parameters,
            variant: variant.known(),
            function: self.0,
        };
        E::run(Running(values, plan, PhantomData), plan.options);
    }
}

/// Only [`Program::run`] makes one, whose caller vouches for the launch.
struct Running<'a, P, F, T, const W: usize>(Values<'a, P, F, W>, &'a ReducePlan<W>, PhantomData<T>);

impl<P: Parameters, T: 'static, F: Function<P::Loaded, T>, const W: usize> Body
    for Running<'_, P, F, T, W>
{
    type Done = ();
    const IS_FOR_SEGMENTS: bool = true;

    #[inline(always)]
    fn with<R: Reducer<Output: Outcome>>(self, reducer: R) {
        let Self(values, &ReducePlan { job, targets, is_present, .. }, _) = self;
        // SAFETY: the launch is as planned, and the reducer comes from the ending.
        unsafe {
            if const { size_of::<T>() <= size_of::<u64>() } {
                let reader = Late::<_, _, T, R::Item, _, W>(values, |item| item, PhantomData);
                reduce_and_store(job.cast(), reducer, reader, targets, is_present);
            } else {
                let fetch = |index| values.get::<T, R::Item, 1>([index])[0];
                reduce_and_store(
                    job.cast(),
                    Fetching::new(reducer, &fetch),
                    |index: u64| index,
                    targets,
                    is_present,
                );
            }
        }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct ScanPlan<const W: usize> {
    pub by_index: ByIndex<W>,
    pub tiling: Tiling,
    pub output: GlobalMut<u8>,
    pub look_back: LookBack<()>,
}

pub struct ScanSegments<P, T, F, S, const W: usize>(F, PhantomData<fn(P, S) -> T>);
super::program!(ScanSegments<P, T, F, S>);

impl<P: Parameters, T: Copy + 'static, F: Function<P::Loaded, T>, S: Scanning<T>, const W: usize>
    Program for ScanSegments<P, T, F, S, W>
{
    type Launch = Launch<P, ScanPlan<W>>;
    const THREADS: u32 = THREADS;
    const MIN_BLOCKS: u32 = 4;
    const SIZES: [usize; 2] = [P::DIGEST as usize, size_of::<T>()];

    fn facts(_: Options) -> Facts {
        const {
            assert!(
                size_of::<T>() <= size_of::<u64>(),
                "a scan within segments takes at most 8 bytes"
            )
        };
        super::scan::facts::<T, S::Scanner>()
    }

    #[inline(always)]
    unsafe fn run(self, Launch { variant, parameters, plan, .. }: &Self::Launch) {
        let values = Values {
            by_index: &plan.by_index,
            parameters,
            variant: variant.known(),
            function: self.0,
        };
        let reader = Late::<_, _, T, T, _, W>(values, S::value, PhantomData);
        let store = |index, result: <S::Scanner as Scanner>::Value| {
            plan.output.cast().store(values.position(index), result)
        };
        scan_segments::<S::Scanner>(plan.tiling, plan.look_back.cast(), reader, store);
    }
}
