//! The three forms of each reduction in the catalogue: to a host value, to a new array, and into an
//! existing one.

use super::{Ddof, Norm, catalogue};
use crate::engine::reduce::Task;
use crate::{
    Array, ArrayRef, Axes, Complex, Element, Float, Floating, Primitive, RankMarker, Result,
};

macro_rules! methods {
    (@task $name:ident, $array:ident, $axes:expr) => {
        Task::new(stringify!($name), $array, &$axes)?
    };
    (@task $name:ident, $array:ident, $axes:expr, empty) => {
        methods!(@task $name, $array, $axes).with_elements()?
    };
    ($group:ident<$t:ident: $bound:ident> for $item:ty; $(
        $(#[$doc:meta])*
        example { $values:tt ($($given:expr)?) => $of_all:expr, $of_rows:tt }
        fn $whole:ident, $along:ident, $into:ident($($argument:ident: $type:ty)?)
            -> $value:ty, $element:ty $(, unless $empty:ident)? = $run:expr;
    )*) => {
        impl<$t: $bound, R: RankMarker> ArrayRef<$item, R> {$(
            $(#[$doc])*
            ///
            /// Waits.
            ///
            /// # Errors
            #[doc = concat!("The [general ones](crate::Error#general-errors)", $(", or if the array is ", stringify!($empty),)? ".")]
            #[doc = $crate::example::example!(
                ["let m = dev.matrix([2, 2], &", stringify!($values), ")?;"]
                ["assert_eq!(m.", stringify!($whole), "(", $(stringify!($given),)? ")?, ", stringify!($of_all), ");"]
            )]
            pub fn $whole(&self $(, $argument: $type)?) -> Result<$value> {
                methods!(@task $whole, self, .. $(, $empty)?)
                    .value(|job| catalogue::$group::$whole::<$t, _>(job $(, $argument)?))
            }

            #[doc = concat!("[`", stringify!($whole), "`](Self::", stringify!($whole), ") over one axis, several or all: see [`Axes`]. Does not wait.")]
            ///
            /// # Errors
            #[doc = concat!("If an axis does not exist", $(", is ", stringify!($empty),)? " or is named twice.")]
            #[doc = $crate::example::example!(
                ["let m = dev.matrix([2, 2], &", stringify!($values), ")?;"]
                [$crate::example::check!("m.", stringify!($along), "(Axis(1)", $(", ", stringify!($given),)? ")?" => $of_rows)]
            )]
            pub fn $along<A: Axes>(
                &self,
                axes: A,
                $($argument: $type)?
            ) -> Result<Array<$element, A::Left<R>>> {
                methods!(@task $along, self, axes $(, $empty)?)
                    .array(|job| catalogue::$group::$whole::<$t, _>(job $(, $argument)?))
            }

            #[doc = concat!("[`", stringify!($along), "`](Self::", stringify!($along), ") into an existing array or view.")]
            ///
            /// # Errors
            /// As that, or if `out` has another shape than the result.
            #[doc = $crate::example::example!(
                ["let m = dev.matrix([2, 2], &", stringify!($values), ")?;"]
                ["let mut out = dev.zeros([2])?;"]
                ["m.", stringify!($into), "(Axis(1), ", $(stringify!($given), ", ",)? "&mut out)?;"]
                [$crate::example::check!("out" => $of_rows)]
            )]
            pub fn $into<Q>(
                &self,
                axes: impl Axes,
                $($argument: $type,)?
                out: &mut ArrayRef<$element, Q>,
            ) -> Result<()> {
                methods!(@task $into, self, axes $(, $empty)?)
                    .write(out, None, |job| catalogue::$group::$whole::<$t, _>(job $(, $argument)?))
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
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let v = dev.vector(&[10, 20, 30])?;
    /// assert_eq!(v.min()?, 10);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn min(&self) -> Result<T> {
        self.amin()
    }

    /// NumPy's other name for [`amax`](Self::amax).
    ///
    /// # Errors
    /// The same.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let v = dev.vector(&[10, 20, 30])?;
    /// assert_eq!(v.max()?, 30);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn max(&self) -> Result<T> {
        self.amax()
    }
}
