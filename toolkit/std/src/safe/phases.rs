//! Shared memory with no `unsafe`.
//!
//! A kernel never holds a barrier itself. It returns a description of its phases, whose type is the
//! same in every thread, and the library runs that. So no thread can miss a barrier.

use core::marker::PhantomData;
use core::sync::atomic::AtomicU32;

use super::tally::count_together;
use super::tile::exchange;
use super::{Tally, Tile};
use crate::block;
use crate::instance::Instance;

/// Steps that the calls of a tile take together, and that end in a `T`.
///
/// A kernel with the option `tile` returns these. It is called for every position of every tile,
/// those past the edge of the shape too, whose results are dropped. Only [`share`], [`repeat`],
/// [`tally`] and these methods make phases.
///
/// ```
/// # use warpmat_std::kernel;
/// use warpmat_std::safe::{Phases, share};
///
/// #[kernel(tile = [64])]
/// pub fn reverse_each_64(i: usize, x: &[f32]) -> impl Phases<f32> {
///     share(x.get(i).copied().unwrap_or(0.0), move |tile| tile[63 - i % 64])
/// }
/// ```
pub trait Phases<T>: Sized + sealed::Run<T> {
    /// Goes on with further phases, which may depend on the result of these.
    #[inline]
    fn then<U, P: Phases<U>>(self, next: impl FnOnce(T) -> P) -> impl Phases<U> {
        Then(self, next, PhantomData)
    }

    /// Changes the result.
    #[inline]
    fn map<U>(self, change: impl FnOnce(T) -> U) -> impl Phases<U> {
        self.then(|result| Done(change(result)))
    }
}

impl<T, P: sealed::Run<T>> Phases<T> for P {}

pub(super) mod sealed {
    pub trait Run<T> {
        /// # Safety
        /// Every thread of a block of kernel `K` must make the same call.
        unsafe fn run<K: crate::instance::Instance>(self) -> T;
    }
}
use sealed::Run;

/// One phase: each call of the tile gives a `value`, and then may `read` those of all.
///
/// The values of a kernel's phases lie in shared memory, and together may take 48 KiB.
#[inline]
pub fn share<V: Copy + Send + 'static, T>(
    value: V,
    read: impl FnOnce(&Tile<V>) -> T,
) -> impl Phases<T> {
    Share(value, read)
}

/// A phase for each round in `0..rounds`: each call gives `value(round, &state)`, and then gets its
/// next state from `read(round, state, tile)`. It ends in the last state.
///
/// # Panics
/// When the phases run, unless `rounds` is the same for all calls of a tile.
///
/// ```
/// # use warpmat_std::kernel;
/// use warpmat_std::safe::{Phases, repeat};
///
/// /// Running sums within each 64 elements, in six rounds.
/// #[kernel(tile = [64])]
/// pub fn running_sums(i: usize, x: &[u32]) -> impl Phases<u32> {
///     let own = x.get(i).copied().unwrap_or(0);
///     repeat(6, own, |_, &sum| sum, move |round, sum, tile| {
///         sum + (i % 64).checked_sub(1 << round).map_or(0, |earlier| tile[earlier])
///     })
/// }
/// ```
#[inline]
pub fn repeat<V: Copy + Send + 'static, T>(
    rounds: usize,
    state: T,
    value: impl FnMut(usize, &T) -> V,
    read: impl FnMut(usize, T, &Tile<V>) -> T,
) -> impl Phases<T> {
    Repeat { rounds, state, value, read }
}

/// One phase: each call of the tile may `count` into counters in shared memory, which start at zero
/// and are then added to `totals`.
///
/// The counters take `4 * MAX_BINS` bytes of the kernel's 48 KiB. Each tile zeroes and adds all of
/// them, so let a call count many values.
///
/// # Panics
/// When the phases run, unless `totals` is the same for all calls of a tile, and has at most
/// `MAX_BINS` elements.
///
/// ```
/// # use core::sync::atomic::AtomicU32;
/// # use warpmat_std::kernel;
/// use warpmat_std::safe::{Phases, tally};
///
/// /// Each tile takes 4096 bytes, so run it over a sixteenth of the length, rounded up.
/// #[kernel(tile = [256])]
/// pub fn count_bytes(i: usize, totals: &[AtomicU32], text: &[u8]) -> impl Phases<()> {
///     let first = i / 256 * 4096 + i % 256;
///     let bytes: [_; 16] = core::array::from_fn(|k| text.get(first + k * 256).copied());
///     tally::<256>(totals, move |counts| {
///         bytes.iter().flatten().for_each(|&byte| counts.add(byte.into(), 1));
///     })
/// }
/// ```
#[inline]
pub fn tally<const MAX_BINS: usize>(
    totals: &[AtomicU32],
    count: impl FnOnce(&Tally),
) -> impl Phases<()> {
    Counting::<_, MAX_BINS>(totals, count)
}

struct Done<T>(T);

impl<T> Run<T> for Done<T> {
    #[inline]
    unsafe fn run<K: Instance>(self) -> T {
        self.0
    }
}

struct Then<First, Next, T>(First, Next, PhantomData<T>);

impl<T, U, First: Run<T>, Next: FnOnce(T) -> P, P: Run<U>> Run<U> for Then<First, Next, T> {
    #[inline]
    unsafe fn run<K: Instance>(self) -> U {
        // SAFETY: as the caller promises.
        unsafe { (self.1)(self.0.run::<K>()).run::<K>() }
    }
}

struct Share<V, Read>(V, Read);

impl<V: Copy, T, Read: FnOnce(&Tile<V>) -> T> Run<T> for Share<V, Read> {
    #[inline]
    unsafe fn run<K: Instance>(self) -> T {
        // SAFETY: as the caller promises.
        unsafe { exchange::<K, _, _>(self.0, self.1) }
    }
}

struct Counting<'a, Count, const MAX_BINS: usize>(&'a [AtomicU32], Count);

impl<Count: FnOnce(&Tally), const MAX_BINS: usize> Run<()> for Counting<'_, Count, MAX_BINS> {
    #[inline]
    unsafe fn run<K: Instance>(self) {
        // SAFETY: as the caller promises.
        unsafe { count_together::<K, MAX_BINS>(self.0, self.1) }
    }
}

struct Repeat<T, Value, Read> {
    rounds: usize,
    state: T,
    value: Value,
    read: Read,
}

impl<V: Copy, T, Value, Read> Run<T> for Repeat<T, Value, Read>
where
    Value: FnMut(usize, &T) -> V,
    Read: FnMut(usize, T, &Tile<V>) -> T,
{
    #[inline]
    unsafe fn run<K: Instance>(self) -> T {
        let Self { rounds, mut state, mut value, mut read } = self;
        // SAFETY: as the caller promises.
        let agreed = unsafe { block::broadcast(rounds, 0) };
        assert!(rounds == agreed, "one call of a tile asks for {rounds} rounds, another {agreed}");
        for round in 0..agreed {
            let value = value(round, &state);
            // SAFETY: all threads take the same rounds.
            state = unsafe { exchange::<K, _, _>(value, |tile| read(round, state, tile)) };
        }
        state
    }
}
