//! Where a reduction's elements come from.

use core::marker::PhantomData;

use warpmat_std::memory::Hint;
use warpmat_std::prelude::*;

use super::{Batch, CELL, LANES, MAX_CELLS, MAX_SHORT};
use crate::array::from_fn;
use crate::{Complex, Floating, Real, Scalar, Value};

/// Loads that one test skips, when a batch is not full.
const GROUP: usize = 4;
const PACK_BYTES: usize = size_of::<Pack<u8>>();

/// Arrays that are read a batch at a time. A place has an offset in each of `W` lanes.
pub trait Source<const W: usize = LANES>: Copy {
    type Item: Copy;
    /// The bytes of an element in memory.
    const BYTES: usize;
    /// The elements of a batch: 4, 8, 16 or 32, which is enough loads in flight to keep memory busy.
    const SLOTS: usize;
    /// The elements of a wide load; one if a batch has no room for two such loads.
    const PACK: usize =
        if Self::SLOTS * Self::BYTES >= 2 * PACK_BYTES { PACK_BYTES / Self::BYTES } else { 1 };
    /// The cells of [short lines](super::Short) that are loaded at once, and the most that one line may take.
    const CELLS: usize = if Self::SLOTS < MAX_SHORT { Self::SLOTS / CELL } else { MAX_CELLS };
    const CELLS_PER_LINE: usize = Self::CELLS;
    /// Whether an array that is not contiguous can go with others that are loaded in packs.
    const MIXES_ACCESSES: bool = false;

    /// How many elements lie between `place` in the first array and the start of a pack.
    fn elements_before_pack(self, place: [i64; W]) -> u32;

    /// Loads `count` elements, `steps` apart.
    ///
    /// # Safety
    /// They must all lie in the arrays.
    unsafe fn load_elements<const N: usize, const IS_DENSE: bool>(
        self,
        start: [i64; W],
        steps: [i64; W],
        count: u32,
    ) -> [Self::Item; N];

    /// The same for so few that a branch would cost more than further loads. `count` is at least one, and may pass `N`.
    ///
    /// # Safety
    /// They must all lie in the arrays.
    #[inline(always)]
    unsafe fn load_few<const N: usize>(
        self,
        start: [i64; W],
        steps: [i64; W],
        count: u32,
    ) -> [Self::Item; N] {
        self.load_elements::<N, false>(start, steps, count.min(N as u32))
    }

    /// Loads `count` packs, `steps` apart.
    ///
    /// # Safety
    /// There must be at least one, and all must be aligned and lie in the arrays.
    unsafe fn load_packs<const N: usize>(
        self,
        start: [i64; W],
        steps: [i64; W],
        count: u32,
    ) -> [Self::Item; N];
}

impl<T: Value> Source for Global<T> {
    type Item = T;
    const BYTES: usize = size_of::<T>();
    const SLOTS: usize = if Self::BYTES == 1 { 32 } else { 4 * PACK_BYTES / Self::BYTES };
    const CELLS: usize = if Self::BYTES <= size_of::<f64>() { MAX_CELLS } else { 1 };

    #[inline]
    fn elements_before_pack(self, [offset, ..]: [i64; LANES]) -> u32 {
        (self.at(offset).address().wrapping_neg() as usize % PACK_BYTES / Self::BYTES) as u32
    }

    #[inline]
    unsafe fn load_elements<const N: usize, const IS_DENSE: bool>(
        self,
        [start, ..]: [i64; LANES],
        [step, ..]: [i64; LANES],
        count: u32,
    ) -> [T; N] {
        let (mut items, mut next) = ([T::ZERO; N], self.at(start));
        // Tests of a mask, as a loop that could end early on `count` would not be unrolled.
        let wanted = Batch::leading(items, count);
        for group in 0..N / GROUP {
            if wanted.has(group * GROUP) {
                for i in 0..GROUP {
                    if wanted.has(group * GROUP + i) {
                        items[group * GROUP + i] =
                            if IS_DENSE { next.load_with(0, Hint::Dense) } else { next.load(0) };
                    }
                    next = next.at(step);
                }
            }
        }
        items
    }

    #[inline]
    unsafe fn load_few<const N: usize>(
        self,
        [start, ..]: [i64; LANES],
        [step, ..]: [i64; LANES],
        count: u32,
    ) -> [T; N] {
        from_fn(|i| self.at(start).load(step * i64::from((i as u32).min(count - 1))))
    }

    #[inline]
    unsafe fn load_packs<const N: usize>(
        self,
        [start, ..]: [i64; LANES],
        [step, ..]: [i64; LANES],
        count: u32,
    ) -> [T; N] {
        let (mut items, mut next) = ([T::ZERO; N], self.at(start));
        for piece in 0..N / Pack::<T>::LEN {
            // Absent packs repeat the last: a conditional wide load would be waited for at once.
            if piece > 0 && (piece as u32) < count {
                next = next.at(step);
            }
            let pack = next.packs().load(0);
            for i in 0..Pack::<T>::LEN {
                items[piece * Pack::<T>::LEN + i] = pack[i];
            }
        }
        items
    }
}

/// What is made of two elements.
pub trait Joined<T>: Copy + Send + Sync + 'static {
    fn of(a: T, b: T) -> Self;
}

/// Floats are multiplied at once, which frees a register.
impl<T: Floating<Wide = F>, F: Real> Joined<T> for F {
    #[inline]
    fn of(a: T, b: T) -> F {
        a.widened() * b.widened()
    }
}

impl<F: Real> Joined<Self> for Complex<F> {
    #[inline]
    fn of(a: Self, b: Self) -> Self {
        a.times(b)
    }
}

impl<T: Scalar> Joined<T> for [T; 2] {
    #[inline]
    fn of(a: T, b: T) -> Self {
        [a, b]
    }
}

/// The elements of two arrays, joined as `U`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Pairs<T, U> {
    arrays: [Global<T>; 2],
    joined: PhantomData<U>,
}

impl<T: Value, U: Joined<T>> Pairs<T, U> {
    pub fn new(arrays: [Global<T>; 2]) -> Self {
        Self { arrays, joined: PhantomData }
    }

    #[inline]
    fn join<const N: usize>(a: [T; N], b: [T; N]) -> [U; N] {
        from_fn(|slot| U::of(a[slot], b[slot]))
    }
}

#[inline]
fn swapped([first, second, ..]: [i64; LANES]) -> [i64; LANES] {
    [second, first, 0, 0]
}

impl<T: Value, U: Joined<T>> Source for Pairs<T, U> {
    type Item = U;
    const BYTES: usize = size_of::<T>();
    const SLOTS: usize = if Self::BYTES >= 8 { 4 } else { 8 };

    #[inline]
    fn elements_before_pack(self, place: [i64; LANES]) -> u32 {
        self.arrays[0].elements_before_pack(place)
    }

    #[inline]
    unsafe fn load_elements<const N: usize, const IS_DENSE: bool>(
        self,
        start: [i64; LANES],
        steps: [i64; LANES],
        count: u32,
    ) -> [U; N] {
        Self::join(
            self.arrays[0].load_elements::<N, IS_DENSE>(start, steps, count),
            self.arrays[1].load_elements::<N, IS_DENSE>(swapped(start), swapped(steps), count),
        )
    }

    #[inline]
    unsafe fn load_few<const N: usize>(
        self,
        start: [i64; LANES],
        steps: [i64; LANES],
        count: u32,
    ) -> [U; N] {
        Self::join(
            self.arrays[0].load_few(start, steps, count),
            self.arrays[1].load_few(swapped(start), swapped(steps), count),
        )
    }

    #[inline]
    unsafe fn load_packs<const N: usize>(
        self,
        start: [i64; LANES],
        steps: [i64; LANES],
        count: u32,
    ) -> [U; N] {
        Self::join(
            self.arrays[0].load_packs(start, steps, count),
            self.arrays[1].load_packs(swapped(start), swapped(steps), count),
        )
    }
}
