//! What the methods of `Partitions` take as values.

use super::Nullable;
use crate::{Array, ArrayRef, ArrayView, ArrayViewMut, RankMarker, Result, Storable};

/// The values of a table's rows: an array, a view or a [`Nullable`]. Axis 0 counts the rows.
///
/// Only this crate implements it:
///
/// ```compile_fail,E0277
/// struct Mine(warpmat::Vector<i32>);
/// impl std::ops::Deref for Mine {
///     type Target = warpmat::ArrayRef<i32, warpmat::Rank<1>>;
///     fn deref(&self) -> &Self::Target { &self.0 }
/// }
/// fn by_runs(keys: &Mine) { warpmat::Partitions::runs(keys); }
/// ```
pub trait Column: sealed::Sealed {
    /// The element type.
    type Element: Storable;
    /// The rank marker.
    type Rank: RankMarker;
    /// A new column that can have gaps only if this one can: an [`Array`] or a [`Nullable`].
    type Like<U: Storable>;

    /// The values, and their validity if any can be missing.
    #[doc(hidden)]
    fn parts(&self) -> Parts<'_, Self::Element, Self::Rank>;

    /// A column of `values`, whose validity, if this one has any, is made from it.
    #[doc(hidden)]
    fn like<U: Storable>(
        &self,
        values: Array<U, Self::Rank>,
        validity: impl FnOnce(&ArrayRef<bool, Self::Rank>) -> Result<Array<bool, Self::Rank>>,
    ) -> Result<Self::Like<U>>;
}

type Parts<'a, T, R> = (&'a ArrayRef<T, R>, Option<&'a ArrayRef<bool, R>>);

mod sealed {
    pub trait Sealed {}
}

macro_rules! without_gaps {
    ($($column:ty),*) => {$(
        impl<T: Storable, R: RankMarker> sealed::Sealed for $column {}
        impl<T: Storable, R: RankMarker> Column for $column {
            type Element = T;
            type Rank = R;
            type Like<U: Storable> = Array<U, R>;

            fn parts(&self) -> Parts<'_, T, R> {
                (self, None)
            }

            fn like<U: Storable>(
                &self,
                values: Array<U, R>,
                _: impl FnOnce(&ArrayRef<bool, R>) -> Result<Array<bool, R>>,
            ) -> Result<Array<U, R>> {
                Ok(values)
            }
        }
    )*};
}
// Not any `Deref`: a user's could show one array to the checks and another to the kernel.
without_gaps!(ArrayRef<T, R>, &ArrayRef<T, R>, Array<T, R>, ArrayView<'_, T, R>, ArrayViewMut<'_, T, R>);

impl<T: Storable, R> sealed::Sealed for Nullable<T, R> {}
impl<T: Storable, R: RankMarker> Column for Nullable<T, R> {
    type Element = T;
    type Rank = R;
    type Like<U: Storable> = Nullable<U, R>;

    fn parts(&self) -> Parts<'_, T, R> {
        (self.values(), Some(self.validity()))
    }

    fn like<U: Storable>(
        &self,
        values: Array<U, R>,
        validity: impl FnOnce(&ArrayRef<bool, R>) -> Result<Array<bool, R>>,
    ) -> Result<Nullable<U, R>> {
        Nullable::new(values, validity(self.validity())?)
    }
}
