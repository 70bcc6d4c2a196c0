//! From an element's place in row-major order to its offset in strided arrays.

use warpmat_std::Divisor;

use crate::array::{from_fn, in_a_loop};

/// The most axes that an array may have.
pub const MAX_RANK: usize = 8;
/// Nearly every layout merges to this many axes, so one test skips all further ones.
const USUAL_RANK: usize = 3;

/// The offsets that lie `times` of these steps on from `start`.
#[inline(always)]
pub fn advanced<const N: usize>(start: [i64; N], steps: [i64; N], times: i64) -> [i64; N] {
    from_fn(|array| start[array] + steps[array] * times)
}

/// Lets the compiler work out in 32 bits a `value` that `is_small` enough.
#[inline(always)]
pub fn narrowed(is_small: bool, value: i64) -> i64 {
    if is_small { (value as i32).into() } else { value }
}

/// Walks `N` arrays of one shape together. Each axis costs a division, so the host merges what it
/// can first.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Indexer<const N: usize> {
    /// Innermost first. The outermost axis needs no length, and has its strides apart.
    lens: [Divisor; MAX_RANK - 1],
    strides: [[i64; N]; MAX_RANK - 1],
    outer_strides: [i64; N],
    inner_axes: usize,
}

impl<const N: usize> Indexer<N> {
    /// From each axis's length and its stride in each array, outermost first.
    pub fn new(axes: impl DoubleEndedIterator<Item = (usize, [isize; N])>) -> Self {
        let mut axes = axes.map(|(len, strides)| (len as u64, strides.map(|stride| stride as i64)));
        let mut indexer = Self {
            lens: [const { Divisor::new(1) }; MAX_RANK - 1],
            strides: [[0; N]; MAX_RANK - 1],
            outer_strides: axes.next().map_or([0; N], |(_, strides)| strides),
            inner_axes: 0,
        };
        for (axis, (len, strides)) in axes.rev().enumerate() {
            (indexer.lens[axis], indexer.strides[axis]) = (Divisor::new(len), strides);
            indexer.inner_axes += 1;
        }
        indexer
    }

    /// How many divisions a walk takes, up to the most that are usual; one more if it takes more.
    pub fn depth(&self) -> u32 {
        self.inner_axes.min(USUAL_RANK) as u32
    }

    /// The same walk, given its own [`depth`](Self::depth), or more, in a form that the compiler knows.
    #[inline(always)]
    #[must_use]
    pub fn of_depth(self, depth: u32) -> Self {
        let is_usual = (depth as usize) < USUAL_RANK;
        Self { inner_axes: if is_usual { depth as usize } else { self.inner_axes }, ..self }
    }

    /// The offset of the `index`th element in each array.
    #[inline]
    pub fn offsets(&self, index: u64) -> [i64; N] {
        self.walk(index, Divisor::div_rem)
    }

    /// The same, quicker, for shapes of fewer than 2^31 elements.
    #[inline]
    pub fn offsets_u32(&self, index: u32) -> [i64; N] {
        self.walk(index, Divisor::div_rem_u32)
    }

    /// [`offsets_u32`](Self::offsets_u32) of several, in less code: walks of over two axes share a loop.
    #[inline(always)]
    pub fn offsets_of_each<const K: usize>(&self, indices: [u32; K]) -> [[i64; N]; K] {
        match self.inner_axes {
            0 => indices.map(|index| self.of_depth(0).offsets_u32(index)),
            1 => indices.map(|index| self.of_depth(1).offsets_u32(index)),
            _ => {
                let mut offsets = [[0; N]; K];
                in_a_loop(&mut { indices }, &mut offsets, |index| self.offsets_u32(index));
                offsets
            }
        }
    }

    #[inline]
    fn walk<I: Copy + Into<u64>>(
        &self,
        mut index: I,
        div_rem: impl Fn(Divisor, I) -> (I, I),
    ) -> [i64; N] {
        let mut offsets = [0; N];
        let mut advance = |steps: I, strides: &[i64; N]| {
            for array in 0..N {
                offsets[array] += steps.into() as i64 * strides[array];
            }
        };
        let mut peel = |axis: usize| {
            if axis < self.inner_axes {
                let (rest, steps) = div_rem(self.lens[axis], index);
                advance(steps, &self.strides[axis]);
                index = rest;
            }
        };
        (0..USUAL_RANK - 1).for_each(&mut peel);
        if self.inner_axes >= USUAL_RANK {
            (USUAL_RANK - 1..MAX_RANK - 1).for_each(&mut peel);
        }
        advance(index, &self.outer_strides);
        offsets
    }
}
