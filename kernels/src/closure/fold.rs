//! A user's own accumulator: its identity and its merge, as a reducer and as a scanner.

use core::marker::PhantomData;

use super::ending::Body;
use super::{Ending, Options, conjured};
use crate::algorithms::reduce::{Outcome, Target, Targets};
use crate::ops::reducers::{Batch, Reducer};
use crate::ops::scanners::Scanner;

/// `I` makes the identity and `M` merges. Neither has a size.
pub struct Fold<T, I, M>(PhantomData<fn(I, M) -> T>);

impl<T, I, M> Clone for Fold<T, I, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, I, M> Copy for Fold<T, I, M> {}

impl<T: Copy + 'static, I: Fn() -> T + Copy + 'static, M: Fn(T, T) -> T + Copy + 'static>
    Fold<T, I, M>
{
    /// The first argument tells the compiler what the others take.
    pub fn new<Loaded>(_: &impl Fn(&mut Loaded) -> T, _identity: I, _merge: M) -> Self {
        const { assert!(size_of::<T>() <= 128, "an accumulator has at most 128 bytes") };
        Self(PhantomData)
    }
}

impl<T: Copy + 'static, I: Fn() -> T + Copy + 'static, M: Fn(T, T) -> T + Copy + 'static> Scanner
    for Fold<T, I, M>
{
    type Input = ();
    type Value = T;
    type State = T;

    #[inline(always)]
    fn identity() -> T {
        // SAFETY: `new` was given one.
        unsafe { conjured::<I>()() }
    }

    fn read((): ()) -> T {
        <Self as Scanner>::identity()
    }

    #[inline(always)]
    fn lift(value: T) -> T {
        value
    }

    #[inline(always)]
    fn combine(earlier: T, later: T) -> T {
        // SAFETY: as above.
        unsafe { conjured::<M>()(earlier, later) }
    }

    #[inline(always)]
    fn finish(state: T) -> T {
        state
    }
}

/// An accumulator, which is stored as it is.
#[derive(Clone, Copy)]
pub struct Folded<T>(T);

impl<T: Copy> Outcome for Folded<T> {
    fn fits(target: Target) -> bool {
        target.bytes as usize == size_of::<T>()
    }

    #[inline(always)]
    unsafe fn store(self, [target, _]: Targets, [offset, _]: [i64; 2]) {
        target.array.cast().store(offset, self.0);
    }
}

impl<T: Copy + 'static, I: Fn() -> T + Copy + 'static, M: Fn(T, T) -> T + Copy + 'static> Reducer
    for Fold<T, I, M>
{
    type Item = T;
    type State = T;
    type Output = Folded<T>;
    const IS_COMMUTATIVE: bool = false;

    #[inline(always)]
    fn identity(&self) -> T {
        <Self as Scanner>::identity()
    }

    #[inline(always)]
    fn fold<const N: usize>(&self, state: T, batch: Batch<T, N>, _: impl Fn(u32) -> u64) -> T {
        Self::combine(state, batch.tree(Reducer::identity(self), |item| item, Self::combine))
    }

    #[inline(always)]
    fn merge(&self, earlier: T, later: T) -> T {
        Self::combine(earlier, later)
    }

    #[inline(always)]
    fn finish(&self, state: T, _: u64) -> Folded<T> {
        Folded(state)
    }
}

impl<T: Copy + 'static, I: Fn() -> T + Copy + 'static, M: Fn(T, T) -> T + Copy + 'static> Ending<T>
    for Fold<T, I, M>
{
    #[inline(always)]
    fn run<B: Body>(body: B, _: Options) -> B::Done {
        body.with(Self(PhantomData))
    }
}
