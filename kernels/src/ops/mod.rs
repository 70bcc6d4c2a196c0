//! What is computed, apart from how the elements are reached: pure maths, with no memory.

mod adapter;
pub mod arithmetic;
pub mod bits;
pub mod compare;
pub mod complex;
pub mod division;
pub(crate) mod exponent;
pub mod maths;
pub mod paired;
pub mod quantile;
pub(crate) mod ratio;
pub mod reducers;
mod remainder;
pub mod scanners;
pub mod weighted;

pub use adapter::{Adapter, OnElements};

/// Makes a result from up to three elements, each on its own. It is a small value that goes to the
/// kernel, so that variants which differ by a uniform branch need only one compiled instance.
///
/// `T` is the element type that the instance is for.
pub trait Operation<T>: Copy + Send + Sync + 'static {
    /// The types of the arguments, with `()` for those that it has no use for.
    type Inputs: Inputs;
    type Output: Plain;
    /// Whether its code is too long to appear once for each element of a thread.
    const IS_LONG: bool = false;
    /// The blocks that a multiprocessor must hold, if ptxas would take too many registers for that. Else zero.
    const MIN_BLOCKS: u32 = 0;

    /// It also meets default values, and must not mind.
    fn apply(self, inputs: Self::Inputs) -> Self::Output;

    /// Calls `run` with this operation: as a constant, if that spares a branch for each element.
    #[inline(always)]
    fn known<R>(self, run: impl Fn(Self) -> R) -> R {
        run(self)
    }
}

/// Defines [`Operation::known`] for an enum that has these variants.
macro_rules! known_as {
    ($($variant:ident),*) => {
        #[inline(always)]
        fn known<R>(self, run: impl Fn(Self) -> R) -> R {
            match self {
                $(Self::$variant => run(Self::$variant)),*
            }
        }
    };
}
use known_as;

pub trait Plain: Copy + Default + Send + Sync + 'static {}

impl<T: Copy + Default + Send + Sync + 'static> Plain for T {}

/// A tuple of three.
pub trait Inputs: From<(Self::A, Self::B, Self::C)> {
    type A: Plain;
    type B: Plain;
    type C: Plain;
}

impl<A: Plain, B: Plain, C: Plain> Inputs for (A, B, C) {
    type A = A;
    type B = B;
    type C = C;
}

/// Gives its argument: a copy or a fill.
#[derive(Clone, Copy)]
pub struct Identity;

impl<T: Plain> Operation<T> for Identity {
    type Inputs = (T, (), ());
    type Output = T;

    fn apply(self, (value, ..): Self::Inputs) -> T {
        value
    }
}
