//! What each reduction runs, on arrays or on segments: a function for each row of the catalogue.

use warpmat_kernels::ops::reducers::*;

use super::{Ddof, Norm};
use crate::engine::reduce::{Job, Queued};
use crate::{Dtype, Element, Float, Floating, Primitive, Result};

macro_rules! functions {
    ($group:ident<$t:ident: $bound:ident> for $item:ty; $(
        $(#[$doc:meta])*
        example $example:tt
        fn $name:ident, $along:ident, $into:ident($($argument:ident: $type:ty)?)
            -> $value:ty, $element:ty $(, unless $empty:ident)? = |$job:ident| $run:expr;
    )*) => {
        pub mod $group {
            use super::*;

            $(pub fn $name<$t: $bound>($job: impl Job $(, $argument: $type)?) -> Result<Queued> {
                $run
            })*
        }
    };
}
warpmat_kernels::reductions!(functions);

fn nonzero<T: Primitive>(job: impl Job, question: Question) -> Result<Queued> {
    if T::IS_COMPLEX {
        job.run(CountNonzero::<T>::new(question))
    } else {
        job.run(CountNonzero::<<T::Component as Element>::Signless>::new(question))
    }
}

/// The statistic, and the mean too if the job has a second target.
pub fn moments<T: Element>(job: impl Job, statistic: Statistic, ddof: Ddof) -> Result<Queued> {
    let moments = Moments::<T::AsNumber>::new(statistic, ddof.0);
    if const { matches!(T::DTYPE, Dtype::F32) } {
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
