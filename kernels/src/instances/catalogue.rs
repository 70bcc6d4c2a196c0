//! What each reduction runs, on arrays, segments or closures: a function for each row of the catalogue.

use warpmat_std::__private::digest;

use super::{Ranked, Ranked as Element, Reducible as Primitive};
use crate::algorithms::reduce::Outcome;
use crate::ops::reducers::*;
use crate::{Complex, Real, Value};

/// The degrees of freedom that a variance gives up: its divisor is `n - ddof`.
///
/// `Ddof(0)` describes the data themselves; `Ddof(1)` estimates the population they are drawn from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Ddof(pub usize);

/// A measure of a vector's length. The elements of a matrix count as one long vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u32)]
pub enum Norm {
    /// The sum of magnitudes.
    L1,
    /// The root of the sum of squares, which neither overflow nor underflow on the way.
    L2,
    /// The greatest magnitude.
    Infinity,
}

/// The further arguments of all reductions, under the names that the catalogue gives them.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Options {
    pub ddof: Ddof,
    pub norm: Norm,
}

impl Options {
    pub const NONE: Self = Self { ddof: Ddof(0), norm: Norm::L2 };
}

/// A reducer of the library's own.
pub trait BuiltIn: Reducer<Item: Value, Output: Outcome> + Send + Sync + 'static {}

impl<R: Reducer<Item: Value, Output: Outcome> + Send + Sync + 'static> BuiltIn for R {}

/// A reduction that has its input and its targets, and lacks only a reducer.
pub trait Job: Sized {
    type Done;

    /// Runs whichever suits this job of two reducers that give the same results.
    fn run_apart(self, for_axes: impl BuiltIn, for_segments: impl BuiltIn) -> Self::Done;

    #[inline(always)]
    fn run(self, reducer: impl BuiltIn) -> Self::Done {
        self.run_apart(reducer, reducer)
    }
}

/// Stands for the rows of the catalogue whose name has this digest.
#[derive(Clone, Copy)]
pub struct Named<const NAME: u32>;

/// A row of the catalogue that takes elements `T`.
#[diagnostic::on_unimplemented(message = "there is no such reduction of `{T}`")]
pub trait Listed<T> {
    fn run<J: Job>(job: J, options: Options) -> J::Done;
}

pub trait Floating: Ranked + crate::Floating {}
impl<T: Ranked + crate::Floating> Floating for T {}

pub trait Float: Ranked + Real {}
impl<T: Ranked + Real> Float for T {}

macro_rules! functions {
    ($group:ident<$t:ident: $bound:ident> for $item:ty; $(
        $(#[$doc:meta])*
        example $example:tt
        fn $name:ident, $along:ident, $into:ident($($argument:ident: $type:ty)?)
            -> $value:ty, $element:ty $(, unless $empty:ident)? = |$job:ident| $run:expr;
    )*) => {
        pub mod $group {
            use super::*;

            $(#[inline(always)]
            pub fn $name<$t: $bound, J: Job>($job: J $(, $argument: $type)?) -> J::Done {
                $run
            }

            impl<$t: $bound> Listed<$item> for Named<{ digest(stringify!($name), &[]) }> {
                #[inline(always)]
                fn run<J: Job>(job: J, _options: Options) -> J::Done {
                    $name::<$t, J>(job $(, _options.$argument)?)
                }
            })*
        }
    };
}
crate::reductions!(functions);

#[inline(always)]
fn nonzero<T: Primitive, J: Job>(job: J, question: Question) -> J::Done {
    job.run(CountNonzero::<T::Counted>::new(question))
}

/// The statistic, and the mean too if the job has a second target.
#[inline(always)]
pub fn moments<T: Element, J: Job>(job: J, statistic: Statistic, ddof: Ddof) -> J::Done {
    let moments = Moments::<T::Measured>::new(statistic, ddof.0);
    if const { T::IS_FLOAT && size_of::<T>() == size_of::<f32>() } {
        let is_variance = statistic == Statistic::Variance;
        job.run_apart(moments, WidenedMoments { ddof: ddof.0 as f64, is_variance })
    } else {
        job.run(moments)
    }
}

/// Whether the mean that comes with [`moments`] can have lost its digits, as the deviations of 64-bit
/// integers are rounded.
pub const fn rounds_deviations<T: Element>() -> bool {
    !T::IS_FLOAT && size_of::<T>() == size_of::<u64>()
}
