//! What a reduction computes. Arrays, segments and partitions share these.
//!
//! A reducer is a small value that goes to the kernel, so that variants which differ by a uniform
//! branch (min and max, sum and mean, skipping NaN) need only one compiled instance.

mod batch;
mod centred;
mod complex;
mod count;
mod extreme;
mod integer;
mod log_sum_exp;
mod moments;
mod norm;
mod precision;
mod product;
mod sliding;
mod sum;
mod widened;

pub use batch::Batch;
pub use centred::Measured;
pub use complex::*;
pub use count::*;
pub use extreme::*;
pub use integer::*;
pub use log_sum_exp::*;
pub use moments::*;
pub use norm::*;
pub use precision::*;
pub use product::*;
pub use sliding::*;
pub use sum::*;
pub use widened::*;

/// The blocks of an array's reduction that share a multiprocessor, unless a reducer asks for fewer.
pub const MIN_BLOCKS: u32 = 4;

/// The same for a reducer that widens narrow floats, and so needs more registers.
const fn blocks_for<T>(if_wide: u32, if_narrow: u32) -> u32 {
    if size_of::<T>() == 2 { if_narrow } else { if_wide }
}

/// Boils any number of elements down to one result.
pub trait Reducer: Copy {
    /// An element.
    type Item: Copy;
    /// What is known of some of the elements.
    type State: Copy + 'static;
    /// The result.
    type Output: Copy;
    /// Whether elements may be dealt out to threads as suits memory. If not, they are joined in
    /// row-major order, which is slower where that is not the order in memory.
    const IS_COMMUTATIVE: bool = true;
    /// The blocks of an array's reduction that share a multiprocessor. With fewer, each
    /// thread has more registers.
    const MIN_BLOCKS: u32 = MIN_BLOCKS;
    /// The same for segments, or zero to leave it to the compiler.
    const SEGMENT_BLOCKS: u32 = 0;

    /// The state of no elements.
    fn identity(&self) -> Self::State;

    /// Adds a batch, which may be empty. `position` gives the place among all elements of a slot,
    /// and grows with it.
    fn fold<const N: usize>(
        &self,
        state: Self::State,
        batch: Batch<Self::Item, N>,
        position: impl Fn(u32) -> u64,
    ) -> Self::State;

    /// Joins two states, either of which may be the identity. Associative, up to rounding.
    fn merge(&self, earlier: Self::State, later: Self::State) -> Self::State;

    /// The result for the `count` elements that `state` stands for.
    fn finish(&self, state: Self::State, count: u64) -> Self::Output;

    /// The state of a batch that holds all elements, and so is finished next. It is not empty.
    #[inline]
    fn of_batch<const N: usize>(&self, batch: Batch<Self::Item, N>) -> Self::State {
        self.fold(self.identity(), batch, u64::from)
    }

    /// Adds one element. Folding a batch costs less per element.
    #[inline]
    fn push(&self, state: Self::State, item: Self::Item, position: u64) -> Self::State {
        self.fold(state, Batch::full([item]), |_| position)
    }
}
