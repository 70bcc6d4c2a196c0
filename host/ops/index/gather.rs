//! Copies of what an index selects.

use crate::array::ix::Rule;
use crate::{
    Array, ArrayRef, Deferred, IndexElement, Ix, Matrix, Rank, RankMarker, Result, Storable, ix,
};

impl<T: Storable, R: RankMarker> ArrayRef<T, R> {
    /// A copy of the elements that `index` selects, by NumPy's rules for advanced indexing.
    ///
    /// Index arrays broadcast together, and a mask stands for the positions where it is true. The
    /// axes of the broadcast take the place of the arrays and integers if these stand side by side
    /// in the index; otherwise they come first. Negative indices count from the back.
    ///
    /// Waits if the index has an array on the device, other than
    /// [`CheckedIndices`](crate::CheckedIndices) and the others that are named there.
    ///
    /// # Errors
    /// If an index is out of range: the error names the first such of the first array that has one.
    /// If the arrays do not broadcast together, a mask has another shape than its axes, or the
    /// result has more than 8 axes. As [`slice`](Self::slice) for the other items.
    ///
    /// ```
    /// # use warpmat::ix;
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([3, 2], &[1, 2, 3, 4, 5, 6])?;
    /// let rows = dev.vector(&[2i64, 0])?;
    /// assert_eq!(m.gather(ix![&rows, ..])?.to_vec()?, [5, 6, 1, 2]);
    /// assert_eq!(m.gather(ix![&rows, &[0, -1]])?.to_vec()?, [5, 2]);
    /// assert_eq!(m.gather(ix![&[true, false, true], 1])?.to_vec()?, [2, 6]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn gather<K: Rule>(&self, index: Ix<'_, K>) -> Result<Array<T, K::Rank<R>>> {
        self.gather_deferred(index)?.wait()
    }

    /// As [`gather`](Self::gather), but leaves the verdict on device indices for later. Waits only
    /// for a mask on the device, which decides the shape.
    ///
    /// # Errors
    /// All others of [`gather`](Self::gather).
    ///
    /// ```
    /// # use warpmat::ix;
    /// # let dev = warpmat::Device::from_env()?;
    /// let v = dev.vector(&[10, 20, 30])?;
    /// let picked = v.gather_deferred(ix![&dev.vector(&[2, 3])?])?;
    /// assert!(picked.check().is_err());
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn gather_deferred<K: Rule>(
        &self,
        index: Ix<'_, K>,
    ) -> Result<Deferred<Array<T, K::Rank<R>>>> {
        self.any_rank().gather_items("gather", &index.items)
    }

    /// As [`gather`](Self::gather), into `out`.
    ///
    /// # Errors
    /// Also if `out` has another shape than the result. After any error it is unchanged.
    ///
    /// ```
    /// # use warpmat::ix;
    /// # let dev = warpmat::Device::from_env()?;
    /// let v = dev.vector(&[10, 20, 30])?;
    /// let mut out = dev.zeros([2])?;
    /// v.gather_into(ix![&[2, 0]], &mut out)?;
    /// assert_eq!(out.to_vec()?, [30, 10]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn gather_into<K: Rule, Q>(
        &self,
        index: Ix<'_, K>,
        out: &mut ArrayRef<T, Q>,
    ) -> Result<()> {
        self.any_rank().gather_items_into("gather_into", &index.items, out.any_rank_mut())
    }
}

impl<T: Storable> ArrayRef<T, Rank<2>> {
    /// The matrix whose column `j` is column `indices[j]` of this one: `gather(ix![.., indices])`.
    /// Waits as that does.
    ///
    /// # Errors
    /// If an index is out of range.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// assert_eq!(m.copycols(&dev.vector(&[1, 1, 0])?)?.to_vec()?, [2, 2, 1, 4, 4, 3]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn copycols<I: IndexElement>(&self, indices: &ArrayRef<I, Rank<1>>) -> Result<Matrix<T>> {
        self.any_rank().gather_items("copycols", &ix![.., indices].items)?.wait()
    }

    /// As [`copycols`](Self::copycols), into `out`. For the leading rows only, call it on a slice.
    /// To avoid the wait, call `gather_into(ix![.., &checked], out)` with
    /// [`CheckedIndices`](crate::CheckedIndices).
    ///
    /// # Errors
    /// Also if `out` has another shape than the result. After any error it is unchanged.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// let mut out = m.zeros_like()?;
    /// m.copycols_into(&dev.vector(&[1, 0])?, &mut out)?;
    /// assert_eq!(out.to_vec()?, [2, 1, 4, 3]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn copycols_into<I: IndexElement>(
        &self,
        indices: &ArrayRef<I, Rank<1>>,
        out: &mut ArrayRef<T, Rank<2>>,
    ) -> Result<()> {
        self.any_rank().gather_items_into(
            "copycols_into",
            &ix![.., indices].items,
            out.any_rank_mut(),
        )
    }
}
