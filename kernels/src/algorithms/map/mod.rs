//! The loop under every element-wise kernel: up to three inputs and one output, in any layouts.
//!
//! A thread loads all its pieces, computes, and stores them.

pub mod convert;
pub mod divide;
mod pieces;
pub mod sequence;

use core::marker::PhantomData;

pub use pieces::{Band, Folds, MapPlan, PIECES, Piece, SMALL_RANK, piece_len};
use warpmat_std::prelude::*;

use crate::array::{from_fn, in_a_loop};
use crate::ops::{Inputs, Operation};

pub const THREADS: u32 = 256;

/// Where an argument of the operation comes from. `()` is none.
pub trait Source: Copy {
    type Item: Copy;
    /// # Safety
    /// They must be pieces of this source.
    unsafe fn load<const LEN: usize>(self, pieces: [Piece; PIECES]) -> [[Self::Item; LEN]; PIECES];
}

impl Source for () {
    type Item = ();
    unsafe fn load<const LEN: usize>(self, _: [Piece; PIECES]) -> [[(); LEN]; PIECES] {
        [[(); LEN]; PIECES]
    }
}

/// An array or a constant. The array may be the output itself, in the very same layout.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Input<T> {
    /// Null for a constant.
    array: GlobalMut<T>,
    /// For an array, what fills a piece that overhangs its row.
    constant: T,
}

impl<T: Default> Input<T> {
    pub fn array(array: Global<T>) -> Self {
        Self { array: GlobalMut::from_address(array.address()), constant: T::default() }
    }

    pub fn constant(constant: T) -> Self {
        Self { array: GlobalMut::from_address(0), constant }
    }

    /// With this in place of the default where a piece overhangs its row.
    pub fn padded(self, filler: T) -> Self {
        if self.array.address() == 0 { self } else { Self { constant: filler, ..self } }
    }
}

impl<T: Copy + Default> Source for Input<T> {
    type Item = T;
    unsafe fn load<const LEN: usize>(self, pieces: [Piece; PIECES]) -> [[T; LEN]; PIECES] {
        if size_of::<T>() == 0 || self.array.address() == 0 {
            [[self.constant; LEN]; PIECES]
        } else {
            pieces::load(pieces, self.array, self.constant)
        }
    }
}

/// Zero leaves it to ptxas, which gives the others too few registers.
const fn min_blocks<O: Operation<T>, T>() -> u32 {
    match (size_of::<T>(), size_of::<O::Inputs>() / size_of::<T>()) {
        _ if O::IS_LONG => 2,
        (1, 3..) => 2,
        (2, 2) => 3,
        _ => O::MIN_BLOCKS,
    }
}

/// # Safety
/// As for [`map`], with pieces sized for `T`.
#[kernel(unlisted, threads = THREADS, min_blocks = min_blocks::<O, T>())]
pub unsafe fn apply<O: Operation<T>, T: 'static>(
    plan: MapPlan,
    output: GlobalMut<O::Output>,
    a: Input<<O::Inputs as Inputs>::A>,
    b: Input<<O::Inputs as Inputs>::B>,
    c: Input<<O::Inputs as Inputs>::C>,
    operation: O,
) {
    map::<T, _, _, _, _>(&plan, output, (a, b, c), Applying(operation, PhantomData::<T>));
}

/// What is made of a thread's elements, given their arguments by piece and place. A function is applied to each.
pub trait Compute<Arguments: Copy, U> {
    fn all<const LEN: usize>(
        self,
        arguments: impl Fn(usize, usize) -> Arguments,
    ) -> [[U; LEN]; PIECES];
}

impl<Arguments: Copy, U: Copy, F: Fn(Arguments) -> U> Compute<Arguments, U> for F {
    #[inline(always)]
    fn all<const LEN: usize>(
        self,
        arguments: impl Fn(usize, usize) -> Arguments,
    ) -> [[U; LEN]; PIECES] {
        from_fn(|piece| from_fn(|i| self(arguments(piece, i))))
    }
}

struct Applying<O, T>(O, PhantomData<T>);

impl<O: Operation<T>, T, Arguments: Copy + Into<O::Inputs>> Compute<Arguments, O::Output>
    for Applying<O, T>
{
    #[inline(always)]
    fn all<const LEN: usize>(
        self,
        arguments: impl Fn(usize, usize) -> Arguments,
    ) -> [[O::Output; LEN]; PIECES] {
        let each = |operation: O| move |arguments: Arguments| operation.apply(arguments.into());
        if !O::IS_LONG {
            return self.0.known(|operation| each(operation).all(&arguments));
        }
        let mut arguments: [[_; LEN]; PIECES] = from_fn(|piece| from_fn(|i| arguments(piece, i)));
        let mut results = [[Default::default(); LEN]; PIECES];
        in_a_loop(arguments.as_flattened_mut(), results.as_flattened_mut(), each(self.0));
        results
    }
}

/// Writes what `compute` makes of the inputs' elements to `output`. Pieces are sized for `Widest`. It also meets
/// default values where a piece overhangs its row, and must not mind.
///
/// # Safety
/// The plan must describe the output and every input that is an array. An input may overlap the
/// output only in the very same layout.
#[inline(always)]
pub unsafe fn map<Widest, U: Copy, A: Source, B: Source, C: Source>(
    plan: &MapPlan,
    output: GlobalMut<U>,
    inputs: (A, B, C),
    compute: impl Compute<(A::Item, B::Item, C::Item), U>,
) {
    macro_rules! in_pieces_of {
        ($($len:literal),*) => {
            $(if const { piece_len::<Widest>() == $len } {
                map_pieces::<$len, _, _, _, _>(plan, output, inputs, compute)
            })else*
        };
    }
    in_pieces_of!(1, 2, 4, 8, 16);
}

/// # Safety
/// As for [`map`], with pieces of `LEN` elements.
#[inline(always)]
unsafe fn map_pieces<const LEN: usize, U: Copy, A: Source, B: Source, C: Source>(
    plan: &MapPlan,
    output: GlobalMut<U>,
    (a, b, c): (A, B, C),
    compute: impl Compute<(A::Item, B::Item, C::Item), U>,
) {
    let first = u64::from(block::index()) * u64::from(THREADS) * PIECES as u64
        + u64::from(thread::thread_idx_x());
    let pieces =
        plan.pieces_at::<U, LEN>(from_fn(|i| first + i as u64 * u64::from(THREADS)), output);
    let of = |array: usize| from_fn(|i| pieces[i][array]);
    let (a, b, c) = (a.load::<LEN>(of(1)), b.load::<LEN>(of(2)), c.load::<LEN>(of(3)));
    let results: [[U; LEN]; PIECES] =
        compute.all(|piece, i| (a[piece][i], b[piece][i], c[piece][i]));
    for i in 0..PIECES {
        pieces[i][0].store(output, results[i]);
    }
}
