//! Running extremes and products, as windows that reach back to the start of their line.

use std::ops::Deref;

use super::statistics::widened;
use crate::engine::windows::{Extent, Frames, OverWindows, Slide};
use crate::example::{check, example};
use crate::ops::reduce::catalogue::{of_all, of_elements, of_floats};
use crate::segments::Arranged;
use crate::{
    Array, ArrayRef, Axis, Column, Element, Floating, Jagged, Partitions, Primitive, Rank,
    RankMarker, Result, Vector,
};

impl<T: Element> Arranged<'_, T> {
    fn running<U: Primitive, R: RankMarker>(
        &self,
        op: &'static str,
        quicker: Option<Slide>,
        run: impl FnOnce(OverWindows<'_>) -> Result<()>,
    ) -> Result<Array<U, R>> {
        let (extent, present) =
            (Extent::Rows { before: usize::MAX, after: 0 }, self.validity.as_deref());
        let frames = Frames { op, division: &self.division, extent, present, min_count: None };
        self.restore(op, frames.reduced(&self.values, quicker, run)?.0)
    }
}

macro_rules! within_segments {
    ($name:ident: $bound:ident -> $result:ty = $quicker:expr, |$job:ident| $run:expr) => {
        impl<T: $bound, V: Deref<Target = ArrayRef<T, Rank<1>>>> Jagged<T, V> {
            #[doc = concat!("The [`", stringify!($name), "`](ArrayRef::", stringify!($name), ") within each segment.")]
            ///
            /// # Errors
            /// Only the [general ones](crate::Error#general-errors).
            pub fn $name(&self) -> Result<Jagged<$result>> {
                let lines = Arranged::of_segments(self);
                self.with_values(lines.running(stringify!($name), $quicker, |$job| $run)?)
            }
        }

        impl Partitions {
            #[doc = concat!("The [`", stringify!($name), "`](ArrayRef::", stringify!($name), ") within each partition.")]
            /// A missing value is passed over, and stays missing. Waits as [`count`](Self::count) does.
            ///
            /// # Errors
            /// If `values` has another number of rows than the keys.
            pub fn $name<T: $bound, C: Column<Element = T, Rank = Rank<1>> + ?Sized>(
                &self,
                values: &C,
            ) -> Result<C::Like<$result>> {
                const OP: &str = stringify!($name);
                let results = Arranged::by(OP, self, values)?.running(OP, $quicker, |$job| $run)?;
                values.like(results, ArrayRef::try_clone)
            }
        }
    };
}

macro_rules! extremes {
    ($(
        $(#[$doc:meta])*
        example $values:tt => $results:tt
        fn $name:ident, $along:ident: $bound:ident = $quicker:expr, |$job:ident| $run:expr;
    )*) => {$(
        impl<T: $bound, R: RankMarker> ArrayRef<T, R> {
            $(#[$doc])*
            /// It goes through all elements in row-major order. Does not wait.
            ///
            /// # Errors
            /// Only the [general ones](crate::Error#general-errors).
            #[doc = example!([check!("dev.vector(&", stringify!($values), ")?.", stringify!($name), "()?" => $results)])]
            pub fn $name(&self) -> Result<Vector<T>> {
                Arranged::whole(self)?.running(stringify!($name), $quicker, |$job| $run)
            }

            #[doc = concat!("The [`", stringify!($name), "`](Self::", stringify!($name), ") of each line along `axis`.")]
            ///
            /// # Errors
            /// If there is no such axis.
            #[doc = example!(
                ["let m = dev.matrix([1, 3], &", stringify!($values), ")?;"]
                [check!("m.", stringify!($along), "(Axis(1))?" => $results)]
            )]
            pub fn $along(&self, axis: Axis) -> Result<Array<T, R>> {
                const OP: &str = stringify!($along);
                Arranged::along(OP, self, axis)?.running(OP, $quicker, |$job| $run)
            }
        }

        within_segments!($name: $bound -> T = $quicker, |$job| $run);
    )*};
}

extremes! {
    /// The least element so far, or NaN once there has been one.
    example [3, 4, 1] => [3, 3, 1]
    fn cummin, cummin_axis: Element = Some(Slide::Min), |job| widened!(T, of_elements::amin(job));

    /// The greatest element so far, or NaN once there has been one.
    example [3, 4, 1] => [3, 4, 4]
    fn cummax, cummax_axis: Element = Some(Slide::Max), |job| widened!(T, of_elements::amax(job));

    /// The least element so far that is not NaN.
    example [3.0, f64::NAN, 1.0] => [3.0, 3.0, 1.0]
    fn nancummin, nancummin_axis: Floating = None, |job| of_floats::nanmin::<f64, _>(job);

    /// The greatest element so far that is not NaN.
    example [3.0, f64::NAN, 4.0] => [3.0, 3.0, 4.0]
    fn nancummax, nancummax_axis: Floating = None, |job| of_floats::nanmax::<f64, _>(job);
}

// Arrays have a scan for this. Integers wrap alike whatever their sign.
within_segments!(cumprod: Element -> T::Sum = None, |job| if const { T::IS_FLOAT } {
    of_all::prod::<f64, _>(job)
} else {
    of_all::prod::<u64, _>(job)
});
