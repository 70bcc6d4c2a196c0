//! Filling gaps from the nearest value on one side.

use std::ops::Deref;

use crate::example::example;
use crate::segments::Arranged;
use crate::{
    Array, ArrayRef, Axis, Floating, Jagged, Nullable, Partitions, Rank, RankMarker, Result,
    Storable, Vector, ix,
};

#[derive(Clone, Copy)]
enum Way {
    Forward,
    Backward,
}

fn reversed<T: Storable>(values: &ArrayRef<T, Rank<1>>) -> Result<Vector<T>> {
    values.flip(..)?.try_clone()
}

impl<T: Storable> Arranged<'_, T> {
    /// The nearest `present` value for each element, and whether its line has one.
    fn filled(
        &self,
        op: &'static str,
        present: &ArrayRef<bool, Rank<1>>,
        way: Way,
    ) -> Result<(Vector<T>, Vector<bool>)> {
        if self.values.is_empty() {
            return Ok((self.values.try_clone()?, present.try_clone()?));
        }
        let segments = self.division.segments(present.device())?;
        let len = self.values.size();
        if let Way::Forward = way {
            let (places, found) = segments.latest_present(op, present)?;
            return Ok((self.values.gather(ix![&places.into_indices_for(len)])?, found));
        }
        let (places, found) = segments.reversed()?.latest_present(op, &reversed(present)?)?;
        let values = self.values.flip(..)?.gather(ix![&places.into_indices_for(len)])?;
        Ok((reversed(&values)?, reversed(&found)?))
    }

    fn without_gaps<R: RankMarker>(&self, op: &'static str, way: Way) -> Result<Nullable<T, R>> {
        let (values, found) =
            self.filled(op, self.validity.as_deref().expect("it is nullable"), way)?;
        Nullable::new(self.restore(op, values)?, self.restore(op, found)?)
    }

    fn without_nan<R: RankMarker>(&self, op: &'static str, way: Way) -> Result<Array<T, R>>
    where
        T: Floating,
    {
        let (mut values, found) = self.filled(op, &self.values.equal(&*self.values)?, way)?;
        values.copy_where(&found.not()?, &*self.values)?;
        self.restore(op, values)
    }
}

macro_rules! fills {
    ($($name:ident $along:ident $way:ident $nearest:literal $filled:literal;)*) => {$(
        impl<T: Floating> ArrayRef<T, Rank<1>> {
            #[doc = concat!("Replaces each NaN by the ", $nearest, " number, if there is one.")]
            ///
            /// # Errors
            /// Only the [general ones](crate::Error#general-errors).
            #[doc = example!(
                ["let v = dev.vector(&[1.0, f64::NAN, 3.0])?;"]
                ["assert_eq!(v.", stringify!($name), "()?.to_vec()?, [1.0, ", $filled, ", 3.0]);"]
            )]
            pub fn $name(&self) -> Result<Vector<T>> {
                Arranged::whole(self)?.without_nan(stringify!($name), Way::$way)
            }
        }

        impl<T: Floating, R: RankMarker> ArrayRef<T, R> {
            #[doc = concat!("[`", stringify!($name), "`](ArrayRef::", stringify!($name), ") within each line along `axis`.")]
            ///
            /// # Errors
            /// If there is no such axis.
            pub fn $along(&self, axis: Axis) -> Result<Array<T, R>> {
                const OP: &str = stringify!($along);
                Arranged::along(OP, self, axis)?.without_nan(OP, Way::$way)
            }
        }

        impl<T: Floating, V: Deref<Target = ArrayRef<T, Rank<1>>>> Jagged<T, V> {
            #[doc = concat!("[`", stringify!($name), "`](ArrayRef::", stringify!($name), ") within each segment.")]
            ///
            /// # Errors
            /// Only the [general ones](crate::Error#general-errors).
            pub fn $name(&self) -> Result<Jagged<T>> {
                self.with_values(Arranged::of_segments(self).without_nan(stringify!($name), Way::$way)?)
            }
        }

        impl<T: Storable> Nullable<T> {
            #[doc = concat!("Replaces each missing value by the ", $nearest, " that is present, if there is one.")]
            ///
            /// # Errors
            /// Only the [general ones](crate::Error#general-errors).
            pub fn $name(&self) -> Result<Self> {
                Arranged::whole(self)?.without_gaps(stringify!($name), Way::$way)
            }
        }

        impl<T: Storable, R: RankMarker> Nullable<T, R> {
            #[doc = concat!("[`", stringify!($name), "`](Nullable::", stringify!($name), ") within each line along `axis`.")]
            ///
            /// # Errors
            /// If there is no such axis.
            pub fn $along(&self, axis: Axis) -> Result<Self> {
                const OP: &str = stringify!($along);
                Arranged::along(OP, self, axis)?.without_gaps(OP, Way::$way)
            }
        }

        impl Partitions {
            #[doc = concat!("Replaces each missing value by the ", $nearest, " in its partition that is present, if there is one.")]
            /// Waits as [`count`](Self::count) does.
            ///
            /// # Errors
            /// If `values` has another number of rows than the keys.
            #[doc = example!(
                ["let shops = Partitions::runs(&dev.vector(&[7, 7, 7, 9])?)?;"]
                ["let prices = Nullable::from_options(&dev, &[Some(1.0), None, Some(3.0), None])?;"]
                ["let filled = shops.", stringify!($name), "(&prices)?;"]
                ["assert_eq!(filled.to_vec()?, [Some(1.0), Some(", $filled, "), Some(3.0), None]);"]
            )]
            pub fn $name<T: Storable>(&self, values: &Nullable<T>) -> Result<Nullable<T>> {
                const OP: &str = stringify!($name);
                Arranged::by(OP, self, values)?.without_gaps(OP, Way::$way)
            }
        }
    )*};
}

fills! {
    forward_fill forward_fill_axis Forward "latest" "1.0";
    backward_fill backward_fill_axis Backward "next" "3.0";
}
