//! Copies between arrays and the host. Host data is always in row-major order.

use crate::error::ensure;
use crate::{Array, ArrayRef, Error, Result, Storable};

impl<T: Storable, R> ArrayRef<T, R> {
    /// The elements, in row-major order. Waits.
    ///
    /// # Errors
    /// If the host has no room for them.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// assert_eq!(m.t().to_vec()?, [1, 3, 2, 4]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let no_room = |()| Error::no_room_on_host(self.nbytes());
        let mut values = bytemuck::allocation::try_zeroed_vec(self.size()).map_err(no_room)?;
        self.copy_to_host(&mut values)?;
        Ok(values)
    }

    /// The one element, as of `m.slice(ix![2, 3])?`. Waits.
    ///
    /// # Errors
    /// If there are none, or several.
    ///
    /// ```
    /// # use warpmat::ix;
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// assert_eq!(m.slice(ix![1, 0])?.item()?, 3);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn item(&self) -> Result<T> {
        ensure!(
            self.size() == 1,
            Shape,
            "item",
            "shape {:?} has {} elements, not one",
            self.shape(),
            self.size()
        );
        let mut value = [T::zeroed()];
        self.copy_to_host(&mut value).map(|()| value[0])
    }

    /// Writes the elements into `values`, in row-major order. Waits.
    ///
    /// # Errors
    /// If `values` has another length.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut values = [0; 2];
    /// dev.vector(&[5, 6])?.copy_to_host(&mut values)?;
    /// assert_eq!(values, [5, 6]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn copy_to_host(&self, values: &mut [T]) -> Result<()> {
        self.require_host_len("copy_to_host", values.len())?;
        if !self.is_contiguous() {
            return self.try_clone()?.copy_to_host(values);
        }
        self.download(values)
    }

    /// Overwrites the elements with `values`, in row-major order.
    ///
    /// It has read `values` when it returns; to that end, more than 64 KiB may wait for queued work.
    ///
    /// # Errors
    /// If `values` has another length.
    ///
    /// ```
    /// # use warpmat::ix;
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// m.slice_mut(ix![.., 0])?.copy_from_host(&[8, 9])?;
    /// assert_eq!(m.to_vec()?, [8, 2, 9, 4]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn copy_from_host(&mut self, values: &[T]) -> Result<()> {
        self.require_host_len("copy_from_host", values.len())?;
        if !self.is_contiguous() {
            let staged: Array<T> = self.device().array(self.shape(), values)?;
            return self.copy_from(&staged);
        }
        self.upload(values)
    }

    fn require_host_len(&self, op: &'static str, len: usize) -> Result<()> {
        ensure!(
            len == self.size(),
            Shape,
            op,
            "shape {:?} has {} elements, but the slice has {len}",
            self.shape(),
            self.size()
        );
        Ok(())
    }
}
