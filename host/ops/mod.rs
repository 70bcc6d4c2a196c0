//! The operations on arrays. Each validates its arguments, plans from their layouts, and launches.

pub(crate) mod copy;
pub(crate) mod elementwise;
pub(crate) mod histogram;
pub(crate) mod index;
pub(crate) mod random;
pub(crate) mod reduce;
mod sampling;
pub(crate) mod scan;
pub(crate) mod softmax;
mod sort;

pub use elementwise::Operand;
pub use histogram::Bins;
pub use index::CheckedIndices;
pub use random::Random;
pub use reduce::{Ddof, Norm};
pub use sampling::Replacement;
pub use sort::{Direction, QuantileMethod, SearchSide, Ties};

/// The parts in which a vector is widened, one at a time, to bound the scratch.
fn slices(len: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    const SLICES: usize = 4;
    const SHORTEST: usize = 1 << 15;
    let step = len.div_ceil(SLICES).max(SHORTEST);
    (0..len).step_by(step).map(move |start| start..len.min(start + step))
}
