//! Reductions over any axes of any view.

pub(crate) mod catalogue;
mod dot;
mod methods;
mod spread;

/// The degrees of freedom that a variance gives up: its divisor is `n - ddof`.
///
/// `Ddof(0)` describes the data themselves; `Ddof(1)` estimates the population they are drawn from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ddof(pub usize);

/// A measure of a vector's length. The elements of a matrix count as one long vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Norm {
    /// The sum of magnitudes.
    L1,
    /// The root of the sum of squares, which neither overflow nor underflow on the way.
    L2,
    /// The greatest magnitude.
    Infinity,
}
