//! Views: some of an array's elements, borrowed with no copy.

use std::marker::PhantomData;

use super::borrowed::deref_to_array;
use crate::engine::Header;
use crate::layout::Layout;
use crate::{AnyRank, ArrayRef, Result, Storable};

/// Some elements of an array, to read. Its methods are those of [`ArrayRef`].
///
/// Those that make a view are repeated here so that the result outlives a temporary, as in
/// `let column = m.t().slice(ix![0])?`.
pub struct ArrayView<'a, T, R = AnyRank> {
    pub(super) header: Header,
    borrow: PhantomData<&'a ArrayRef<T, R>>,
}

/// Some elements of an array, to read and write. Its methods are those of [`ArrayRef`].
pub struct ArrayViewMut<'a, T, R = AnyRank> {
    pub(super) header: Header,
    borrow: PhantomData<&'a mut ArrayRef<T, R>>,
}

deref_to_array!(ArrayView<'_, T, R>);
deref_to_array!(mut ArrayViewMut<'_, T, R>);

impl<T, R> Clone for ArrayView<'_, T, R> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, R> Copy for ArrayView<'_, T, R> {}

impl<'a, T, R> ArrayView<'a, T, R> {
    /// `layout` must pick among this view's elements, and `Q` must fit it.
    pub(crate) fn with_layout<Q>(self, layout: Layout) -> ArrayView<'a, T, Q> {
        ArrayView { header: self.header.with(layout), borrow: PhantomData }
    }

    /// The same bits as elements of `U`, for which they must be valid.
    pub(crate) fn into_retyped<U>(self) -> ArrayView<'a, U, R> {
        assert_eq!(size_of::<U>(), size_of::<T>());
        ArrayView { header: self.header, borrow: PhantomData }
    }
}

impl<'a, T, R> ArrayViewMut<'a, T, R> {
    /// `layout` must pick among this view's elements, none of them twice, and `Q` must fit it.
    pub(crate) fn with_layout<Q>(self, layout: Layout) -> ArrayViewMut<'a, T, Q> {
        ArrayViewMut { header: self.header.with(layout), borrow: PhantomData }
    }

    /// What makes views as [`with_layout`](Self::with_layout) does, of which no two may share an element.
    pub(super) fn into_divider<Q>(self) -> impl Fn(Layout) -> ArrayViewMut<'a, T, Q> {
        move |layout| ArrayViewMut { header: self.header.with(layout), borrow: PhantomData }
    }
}

impl<T: Storable, R> ArrayRef<T, R> {
    /// A view of the whole.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// let either = [m.view(), m.t()];
    /// assert_eq!(either[0].to_vec()?, [1, 2, 3, 4]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn view(&self) -> ArrayView<'_, T, R> {
        ArrayView { header: *self.header(), borrow: PhantomData }
    }

    /// A view of the whole, to write through.
    ///
    /// ```
    /// # use warpmat::ix;
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// m.view_mut().into_slice(ix![0])?.fill(0)?;
    /// assert_eq!(m.to_vec()?, [0, 0, 3, 4]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn view_mut(&mut self) -> ArrayViewMut<'_, T, R> {
        ArrayViewMut { header: *self.header(), borrow: PhantomData }
    }

    /// The parts of each element, as elements of `U` along one more axis.
    pub(crate) fn parts<U: Storable>(&self, op: &'static str) -> Result<ArrayView<'_, U>> {
        let layout = self.layout().in_parts(op, size_of::<T>() / size_of::<U>())?;
        Ok(ArrayView { header: self.header().with(layout), borrow: PhantomData })
    }

    /// What is written through it must be valid as `T`.
    pub(crate) fn parts_mut<U: Storable>(
        &mut self,
        op: &'static str,
    ) -> Result<ArrayViewMut<'_, U>> {
        Ok(ArrayViewMut { header: self.parts::<U>(op)?.header, borrow: PhantomData })
    }

    /// Part `which` of each element.
    pub(crate) fn part<U: Storable>(&self, which: usize) -> ArrayView<'_, U, R> {
        let layout = self.layout().of_part(which, size_of::<T>() / size_of::<U>());
        ArrayView { header: self.header().with(layout), borrow: PhantomData }
    }

    /// What is written through it must be valid as `T`.
    pub(crate) fn part_mut<U: Storable>(&mut self, which: usize) -> ArrayViewMut<'_, U, R> {
        ArrayViewMut { header: self.part::<U>(which).header, borrow: PhantomData }
    }
}
