//! The methods that make a view. None of them copies, launches or waits.

use std::ops::RangeBounds;

use super::ix::{BasicRule, Ix};
use crate::layout::{AxisSet, Layout};
use crate::{
    ArrayRef, ArrayView, ArrayViewMut, Axes, Axis, Rank, RankMarker, Result, Shape, Storable,
};

/// Writes each method from the layout that it selects: on `ArrayRef`, on `ArrayView` for the longer
/// lifetime, and, where it names one, as a `_mut` twin with the arguments of its example.
macro_rules! views {
    (impl[$($generics:tt)*] for $rank:ty {}) => {};
    (impl[$($generics:tt)*] for $rank:ty {
        $(#[$doc:meta])*
        fn $name:ident $(, $name_mut:ident $example:literal)? [$($own:tt)*]($layout:ident $(, $argument:ident: $type:ty)*) -> $result:ty $body:block
        $($rest:tt)*
    }) => {
        impl<T: Storable, $($generics)*> ArrayRef<T, $rank> {
            $(#[$doc])*
            pub fn $name<$($own)*>(&self $(, $argument: $type)*) -> Result<ArrayView<'_, T, $result>> {
                self.view().$name($($argument),*)
            }

            views!(@mut $name $($name_mut $example)? [$($own)*]($($argument: $type),*) -> $result);
        }

        impl<'a, T: Storable, $($generics)*> ArrayView<'a, T, $rank> {
            #[doc = concat!("As [`ArrayRef::", stringify!($name), "`].")]
            ///
            /// # Errors
            /// The same.
            pub fn $name<$($own)*>(self $(, $argument: $type)*) -> Result<ArrayView<'a, T, $result>> {
                let $layout = self.header.layout;
                Ok(self.with_layout($body?))
            }
        }

        views!(impl[$($generics)*] for $rank { $($rest)* });
    };
    (@mut $name:ident [$($own:tt)*] $($rest:tt)*) => {};
    (@mut $name:ident $name_mut:ident $example:literal [$($own:tt)*]($($argument:ident: $type:ty),*) -> $result:ty) => {
        #[doc = concat!("As [`", stringify!($name), "`](Self::", stringify!($name), "), to write through.")]
        ///
        /// # Errors
        /// The same.
        #[doc = $crate::example::example!(
            ["let mut m = dev.matrix([1, 2], &[1, 2])?;"]
            ["m.", stringify!($name_mut), $example, "?.fill(0)?;"]
            ["assert_eq!(m.", stringify!($name), $example, "?.amax()?, 0);"]
        )]
        pub fn $name_mut<$($own)*>(&mut self $(, $argument: $type)*) -> Result<ArrayViewMut<'_, T, $result>> {
            let view: ArrayView<'_, T, $result> = self.$name($($argument),*)?;
            let layout = view.header.layout;
            Ok(self.view_mut().with_layout(layout))
        }
    };
}

views!(impl[R: RankMarker] for R {
    /// The elements that a basic index selects: integers, ranges with steps, [`NewAxis`](crate::NewAxis)
    /// and [`Ellipsis`](crate::Ellipsis), as [`ix!`](crate::ix) describes.
    ///
    /// # Errors
    /// If an integer is out of range, a step is zero, or the index uses more axes than there are.
    ///
    /// ```
    /// # use warpmat::ix;
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 3], &[1, 2, 3, 4, 5, 6])?;
    /// assert_eq!(m.slice(ix![-1, ..;-2])?.to_vec()?, [6, 4]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    ///
    /// Index arrays need a copy, which [`gather`](Self::gather) makes:
    ///
    /// ```compile_fail
    /// # let dev = warpmat::Device::from_env()?;
    /// dev.vector(&[1, 2, 3])?.slice(warpmat::ix![&[0, 2]])?;
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    fn slice, slice_mut "(ix![0])" [K: BasicRule](layout, index: Ix<'_, K>) -> K::Rank<R> {
        layout.pick("slice", &index.picks("slice")?)
    }

    /// The view whose axis `i` is axis `order[i]` of this array.
    ///
    /// # Errors
    /// Unless `order` names each axis once.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.zeros::<f32, _>([2, 3, 4])?.permute(&[2, 0, 1])?.shape(), [4, 2, 3]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    fn permute, permute_mut "(&[1, 0])" [](layout, order: &[usize]) -> R {
        layout.permuted("permute", order)
    }

    /// The view with axis `from` at place `to`, and the others in their order.
    ///
    /// # Errors
    /// If either does not exist.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// let images = dev.zeros::<u8, _>([480, 640, 3])?;
    /// assert_eq!(images.moveaxis(Axis(2), Axis(0))?.shape(), [3, 480, 640]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    fn moveaxis, moveaxis_mut "(Axis(0), Axis(1))" [](layout, from: Axis, to: Axis) -> R {
        layout.moved("moveaxis", from, to)
    }

    /// The transpose of each matrix of the last two axes.
    ///
    /// # Errors
    /// If there are fewer than two axes.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.zeros::<f32, _>([9, 2, 3])?.matrix_transpose()?.shape(), [9, 3, 2]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "mT")]
    fn matrix_transpose, matrix_transpose_mut "()" [](layout) -> R {
        matrices_transposed(layout)
    }

    /// The view in which one axis, several or all run backwards: see [`Axes`].
    ///
    /// # Errors
    /// If an axis does not exist or is named twice.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// assert_eq!(m.flip(Axis(0))?.to_vec()?, [3, 4, 1, 2]);
    /// assert_eq!(m.flip(..)?.to_vec()?, [4, 3, 2, 1]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    fn flip, flip_mut "(Axis(1))" [A: Axes](layout, axes: A) -> R {
        AxisSet::new("flip", &layout, &axes).map(|axes| layout.flipped(axes))
    }

    /// The view without these axes of length 1.
    ///
    /// # Errors
    /// If an axis does not exist, is named twice or has another length.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.zeros::<f32, _>([5, 1])?.squeeze(Axis(1))?.shape(), [5]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    fn squeeze, squeeze_mut "(Axis(0))" [A: Axes](layout, axes: A) -> A::Left<R> {
        layout.squeezed("squeeze", AxisSet::new("squeeze", &layout, &axes)?)
    }

    /// The view with a new axis of length 1, which comes at `axis`.
    ///
    /// # Errors
    /// If `axis` is past the rank, or there are 8 axes already.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[1, 2, 3])?.expand_dims(Axis(1))?.shape(), [3, 1]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias("unsqueeze", "insert_axis"))]
    fn expand_dims, expand_dims_mut "(Axis(0))" [](layout, axis: Axis) -> R::Larger {
        layout.repeated_at("expand_dims", axis, 1)
    }

    /// The elements, in row-major order, under another shape.
    ///
    /// # Errors
    /// If `shape` has another number of elements, or no strides give it; then copy the view first.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.zeros::<f32, _>([2, 3])?.reshape([3, 2])?.shape(), [3, 2]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    fn reshape, reshape_mut "([2])" [S: Shape](layout, shape: S) -> S::Rank {
        layout.reshaped("reshape", shape.as_ref())
    }

    /// The elements repeated to fill `shape`, by NumPy's rules.
    ///
    /// # Errors
    /// If an axis, counted from the back, has neither length 1 nor that in `shape`.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[1, 2])?.broadcast([2, 2])?.to_vec()?, [1, 2, 1, 2]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    fn broadcast [S: Shape](layout, shape: S) -> S::Rank {
        layout.broadcast("broadcast", shape.as_ref())
    }

    /// The diagonal of the last two axes, as the last axis. It starts `above` columns to the right
    /// of the main one, or rows below if that is negative.
    ///
    /// # Errors
    /// If there are fewer than two axes.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// assert_eq!(m.diagonal(0)?.to_vec()?, [1, 4]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    fn diagonal, diagonal_mut "(1)" [](layout, above: isize) -> R::Smaller {
        layout.diagonal("diagonal", above)
    }

    /// The whole array under another rank marker: `as_rank::<Rank<2>>()` sees it as a matrix.
    ///
    /// # Errors
    /// If it has another number of axes.
    ///
    /// ```
    /// # use warpmat::Rank;
    /// # let dev = warpmat::Device::from_env()?;
    /// let any_rank = dev.array(&[2, 2], &[1, 2, 3, 4])?;
    /// assert_eq!(any_rank.as_rank::<Rank<2>>()?.get_row(1)?.to_vec()?, [3, 4]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    fn as_rank, as_rank_mut "::<AnyRank>()" [Q: RankMarker](layout) -> Q {
        layout.require_rank::<Q>("as_rank").map(|()| layout)
    }
});

fn matrices_transposed(layout: Layout) -> Result<Layout> {
    const OP: &str = "matrix_transpose";
    let rank = layout.rank();
    layout.require_matrices(OP)?;
    layout.moved(OP, Axis(rank - 1), Axis(rank - 2))
}

views!(impl[] for Rank<2> {
    /// The block of these rows and columns.
    ///
    /// # Errors
    /// If it reaches past the matrix, where [`slice`](Self::slice) would clip it.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// assert_eq!(m.submatrix(.., 1..)?.to_vec()?, [2, 4]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    fn submatrix, submatrix_mut "(.., 1..)" [](layout, rows: impl RangeBounds<usize>, columns: impl RangeBounds<usize>) -> Rank<2> {
        layout.block("submatrix", rows, columns)
    }

    /// The `len` elements from `[row, column]` on, running on into the next rows, as a vector.
    ///
    /// # Errors
    /// If they reach past the matrix, or past the row of a view whose rows have gaps between them.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// assert_eq!(m.tovector([0, 1], 2)?.to_vec()?, [2, 3]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    fn tovector, tovector_mut "([0, 1], 1)" [](layout, start: [usize; 2], len: usize) -> Rank<1> {
        layout.run("tovector", start, len)
    }
});

impl<T: Storable, R> ArrayRef<T, R> {
    /// The view with the axes in reverse order: for a matrix, its transpose.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// assert_eq!(m.t().to_vec()?, [1, 3, 2, 4]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn t(&self) -> ArrayView<'_, T, R> {
        self.view().t()
    }

    /// As [`t`](Self::t), to write through.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// m.t_mut().add_in_place(&dev.vector(&[10, 20])?)?; // to each column
    /// assert_eq!(m.to_vec()?, [11, 12, 23, 24]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn t_mut(&mut self) -> ArrayViewMut<'_, T, R> {
        let layout = self.layout().reversed();
        self.view_mut().with_layout(layout)
    }
}

impl<T: Storable, R> ArrayView<'_, T, R> {
    /// As [`ArrayRef::t`].
    #[must_use]
    pub fn t(self) -> Self {
        self.with_layout(self.header.layout.reversed())
    }
}

impl<'a, T: Storable, R: RankMarker> ArrayViewMut<'a, T, R> {
    /// As [`ArrayRef::slice_mut`], but it uses up this view, and so may outlive it.
    ///
    /// # Errors
    /// As [`ArrayRef::slice`].
    ///
    /// ```
    /// # use warpmat::*;
    /// # let dev = Device::from_env()?;
    /// let mut m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// let mut column = m.t_mut().into_slice(ix![0])?;
    /// column.fill(0)?;
    /// assert_eq!(m.to_vec()?, [0, 2, 0, 4]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn into_slice<K: BasicRule>(
        self,
        index: Ix<'_, K>,
    ) -> Result<ArrayViewMut<'a, T, K::Rank<R>>> {
        let layout = self.slice(index)?.header.layout;
        Ok(self.with_layout(layout))
    }
}
