//! The reductions of the catalogue, as ends of `gpu!`.

use warpmat_kernels::closure::segments::ReducePlan;
use warpmat_kernels::closure::{Options, Parameters};

use super::call::Call;
use super::{Argument, By};
use crate::engine::closure::{Compiled, Reducing};
use crate::{
    Array, ArrayRef, Axes, Complex, Ddof, Element, Float, Floating, Norm, Nullable, Primitive,
    RankMarker, Result, Vector,
};

macro_rules! methods {
    (@task $programs:ident, $bound:ident, $axes:expr) => { $programs.task($bound, &$axes)? };
    (@task $programs:ident, $bound:ident, $axes:expr, empty) => { $programs.task($bound, &$axes)?.with_elements()? };
    (@results $element:ty) => { Vector<$element> };
    (@results $element:ty, empty) => { Nullable<$element> };
    (@reduce $program:ident, $item:ty, $arguments:tt) => { $program.reduced::<$item, _>$arguments };
    (@reduce $program:ident, $item:ty, $arguments:tt, empty) => { $program.reduced_unless_empty::<$item, _>$arguments };
    ($group:ident<$t:ident: $kind:ident> for $item:ty; $(
        $(#[$doc:meta])*
        example $example:tt
        fn $whole:ident, $along:ident, $into:ident($($argument:ident: $type:ty)?)
            -> $value:ty, $element:ty $(, unless $empty:ident)? = $run:expr;
    )*) => {
        impl<$t: $kind, P: Parameters, A, const W: usize> Call<Reducing<P, W>, $item, A> {$(
            pub fn $whole(self $(, $argument: $type)?) -> Result<$value>
            where
                A: Argument<P>,
            {
                let options = Options { $($argument,)? ..Options::NONE };
                self.run(stringify!($whole), |programs, bound| {
                    methods!(@task programs, bound, .. $(, $empty)?).value(|job| programs.reduce::<$item>(bound, job, options))
                })
            }

            pub fn $along<X: Axes, R: RankMarker>(self, axes: X $(, $argument: $type)?) -> Result<Array<$element, X::Left<R>>>
            where
                A: Argument<P, Rank = R>,
            {
                let options = Options { $($argument,)? ..Options::NONE };
                self.run(stringify!($along), |programs, bound| {
                    methods!(@task programs, bound, axes $(, $empty)?).array(|job| programs.reduce::<$item>(bound, job, options))
                })
            }

            pub fn $into<Q>(self, axes: impl Axes, $($argument: $type,)? out: &mut ArrayRef<$element, Q>) -> Result<()>
            where
                A: Argument<P>,
            {
                let options = Options { $($argument,)? ..Options::NONE };
                self.run(stringify!($into), |programs, bound| {
                    methods!(@task programs, bound, axes $(, $empty)?).write(out, None, |job| programs.reduce::<$item>(bound, job, options))
                })
            }
        )*}

        impl<$t: $kind, P: Parameters, A, const W: usize> Call<Compiled<P, ReducePlan<W>>, $item, A> {$(
            pub fn $whole(self, by: &impl By $(, $argument: $type)?) -> Result<methods!(@results $element $(, $empty)?)>
            where
                A: Argument<P>,
            {
                let options = Options { $($argument,)? ..Options::NONE };
                self.run(stringify!($whole), |program, bound| {
                    methods!(@reduce program, $item, (bound, &by.grouping()?, options) $(, $empty)?)
                })
            }
        )*}
    };
}
warpmat_kernels::reductions!(methods);
