//! The three forms of each reduction in the catalogue: to a host value, to a new array, and into an
//! existing one.

use super::{Axes, Ddof, Norm, Task, catalogue};
use crate::{Array, ArrayRef, Element, Float, RankMarker, Result};

macro_rules! methods {
    (@task $name:ident, $array:ident, $axes:expr) => {
        Task::new(stringify!($name), $array, &$axes)?
    };
    (@task $name:ident, $array:ident, $axes:expr, empty) => {
        methods!(@task $name, $array, $axes).with_elements()?
    };
    ($t:ident: $bound:ident; $(
        $(#[$doc:meta])*
        fn $whole:ident, $along:ident, $into:ident($($argument:ident: $type:ty)?)
            -> $value:ty, $element:ty $(, unless $empty:ident)? = $run:expr;
    )*) => {
        impl<$t: $bound, R: RankMarker> ArrayRef<$t, R> {$(
            $(#[$doc])*
            ///
            /// Waits.
            ///
            /// # Errors
            #[doc = concat!("The [general ones](crate::Error#general-errors)", $(", or if the array is ", stringify!($empty),)? ".")]
            pub fn $whole(&self $(, $argument: $type)?) -> Result<$value> {
                methods!(@task $whole, self, .. $(, $empty)?)
                    .value(|job| catalogue::$whole::<$t>(job $(, $argument)?))
            }

            #[doc = concat!("[`", stringify!($whole), "`](Self::", stringify!($whole), ") over one axis, several or all: see [`Axes`]. Does not wait.")]
            ///
            /// # Errors
            #[doc = concat!("If an axis does not exist", $(", is ", stringify!($empty),)? " or is named twice.")]
            pub fn $along<A: Axes>(
                &self,
                axes: A,
                $($argument: $type)?
            ) -> Result<Array<$element, A::Left<R>>> {
                methods!(@task $along, self, axes $(, $empty)?)
                    .array(|job| catalogue::$whole::<$t>(job $(, $argument)?))
            }

            #[doc = concat!("[`", stringify!($along), "`](Self::", stringify!($along), ") into an existing array or view.")]
            ///
            /// # Errors
            /// As that, or if `out` has another shape than the result.
            pub fn $into<Q>(
                &self,
                axes: impl Axes,
                $($argument: $type,)?
                out: &mut ArrayRef<$element, Q>,
            ) -> Result<()> {
                methods!(@task $into, self, axes $(, $empty)?)
                    .write(out, None, |job| catalogue::$whole::<$t>(job $(, $argument)?))
            }
        )*}
    };
}
warpmat_kernels::reductions!(methods);

impl<T: Element, R: RankMarker> ArrayRef<T, R> {
    /// NumPy's other name for [`amin`](Self::amin).
    ///
    /// # Errors
    /// The same.
    pub fn min(&self) -> Result<T> {
        self.amin()
    }

    /// NumPy's other name for [`amax`](Self::amax).
    ///
    /// # Errors
    /// The same.
    pub fn max(&self) -> Result<T> {
        self.amax()
    }
}
