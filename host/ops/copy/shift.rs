//! Copies that move elements along their own axes. None of them waits.

use crate::array::ix::BasicRule;
use crate::layout::Layout;
use crate::{
    AnyRank, Array, ArrayRef, ArrayView, Axis, Complex, Element, Float, Ix, Number, RankMarker,
    Result, Storable,
};

impl<T: Storable, R: RankMarker> ArrayRef<T, R> {
    /// The slices along `axis`, moved on by `shift`. Those that pass the end come back at the start.
    ///
    /// # Errors
    /// If there is no such axis.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// let v = dev.vector(&[1, 2, 3, 4])?;
    /// assert_eq!(v.roll(1, Axis(0))?.to_vec()?, [4, 1, 2, 3]);
    /// assert_eq!(v.roll(-1, Axis(0))?.to_vec()?, [2, 3, 4, 1]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn roll(&self, shift: isize, axis: Axis) -> Result<Array<T, R>> {
        let len = self.shape()[self.layout().axis("roll", axis)?];
        let (head, tail) =
            self.split_at(axis, len - shift.rem_euclid(len.max(1) as isize) as usize)?;
        self.device().concatenate(&[&tail, &head], axis)
    }

    /// Copies the elements that `from` selects over those of `to`. If the two overlap, it is as if all
    /// were read first.
    ///
    /// # Errors
    /// As [`slice`](Self::slice), or if the first part does not broadcast to the second.
    ///
    /// ```
    /// # use warpmat::ix;
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut v = dev.vector(&[1, 2, 3, 4])?;
    /// v.copy_within(ix![..-1], ix![1..])?;
    /// assert_eq!(v.to_vec()?, [1, 1, 2, 3]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn copy_within(
        &mut self,
        from: Ix<'_, impl BasicRule>,
        to: Ix<'_, impl BasicRule>,
    ) -> Result<()> {
        const OP: &str = "copy_within";
        let (from, to) = (*self.slice(from)?.layout(), *self.slice(to)?.layout());
        from.broadcast(OP, to.shape())?;
        self.move_within(from, to)
    }

    /// All slices along `axis` but the last, and all but the first.
    fn neighbours(&self, axis: Axis) -> Result<[ArrayView<'_, T, R>; 2]> {
        let len = self.shape()[self.layout().axis("diff", axis)?];
        Ok([self.split_at(axis, len.saturating_sub(1))?.0, self.split_at(axis, len.min(1))?.1])
    }

    /// Both layouts must pick among this array's elements, and `to` none of them twice.
    pub(super) fn move_within(&mut self, from: Layout, to: Layout) -> Result<()> {
        let source = self.view().with_layout::<AnyRank>(from).try_clone()?;
        self.view_mut().with_layout::<AnyRank>(to).copy_from(&source)
    }
}

impl<T: Number, R: RankMarker> ArrayRef<T, R> {
    /// Each slice along `axis` but the first, less the one before it. Unsigned integers give `i64`, and
    /// all integers wrap, as in a subtraction.
    ///
    /// # Errors
    /// If there is no such axis.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[5u32, 3, 4])?.diff(Axis(0))?.to_vec()?, [-2, 1]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn diff(&self, axis: Axis) -> Result<Array<T::Signed, R>> {
        let [earlier, later] = self.neighbours(axis)?;
        later.signed_difference(&earlier)
    }

    /// The two have one shape.
    pub(crate) fn signed_difference(&self, other: &Self) -> Result<Array<T::Signed, R>> {
        if T::DTYPE == T::Signed::DTYPE {
            return self.retyped().sub(other.retyped())?.into_rank();
        }
        let mut widened = self.cast()?;
        widened.sub_in_place(&other.cast()?).map(|()| widened)
    }
}

impl<F: Float, R: RankMarker> ArrayRef<Complex<F>, R> {
    /// Each slice along `axis` but the first, less the one before it.
    ///
    /// # Errors
    /// If there is no such axis.
    ///
    /// ```
    /// # use warpmat::{Axis, Complex};
    /// # let dev = warpmat::Device::from_env()?;
    /// let z = dev.vector(&[Complex::new(1.0, 2.0), Complex::new(4.0, 1.0)])?;
    /// assert_eq!(z.diff(Axis(0))?.to_vec()?, [Complex::new(3.0, -1.0)]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn diff(&self, axis: Axis) -> Result<Array<Complex<F>, R>> {
        let [earlier, later] = self.neighbours(axis)?;
        later.sub(&earlier)?.into_rank()
    }
}
