//! Writes to what an index selects.

use super::index_array::Check;
use super::lone_mask::LoneMask;
use super::parsed::Parsed;
use super::pass::Update;
use super::reader::Reader;
use super::selection::Selection;
use super::write::Writer;
use crate::array::Erased;
use crate::array::ix::Item;
use crate::ops::elementwise::Argument;
use crate::{ArrayRef, Deferred, Device, Element, Ix, Operand, Result};

impl<T: Element, R> ArrayRef<T, R> {
    /// Overwrites the elements that [`gather`](Self::gather) would read with `values`, a scalar or an
    /// array that broadcasts to the shape it would give: NumPy's `a[index] = values`.
    ///
    /// Where the index names an element several times, the last in row-major order wins. Waits
    /// when `gather` does. It sorts the indices, up to 2^25 at a time, with about 20 bytes of
    /// scratch for each.
    ///
    /// # Errors
    /// As [`gather`](Self::gather), or if `values` do not broadcast. Nothing is then written.
    ///
    /// ```
    /// # use warpmat::ix;
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut v = dev.vector(&[0, 0, 0])?;
    /// v.scatter(ix![&[2, 0, 2]], &dev.vector(&[5, 6, 7])?)?;
    /// assert_eq!(v.to_vec()?, [6, 0, 7]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn scatter<K>(&mut self, index: Ix<'_, K>, values: impl Operand<T>) -> Result<()> {
        self.scatter_deferred(index, values)?.wait()
    }

    /// As [`scatter`](Self::scatter), but leaves the verdict on device indices for later. If it is
    /// bad, nothing is written. Waits only for a mask on the device.
    ///
    /// # Errors
    /// All others of [`scatter`](Self::scatter).
    ///
    /// ```
    /// # use warpmat::ix;
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut v = dev.vector(&[10, 20, 30])?;
    /// v.scatter_deferred(ix![&dev.vector(&[2, 0])?], 7)?.check()?;
    /// assert_eq!(v.to_vec()?, [7, 20, 7]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn scatter_deferred<K>(
        &mut self,
        index: Ix<'_, K>,
        values: impl Operand<T>,
    ) -> Result<Deferred<()>> {
        self.update("scatter", &index.items, values.argument(), Update::Overwrite)
    }

    /// As [`scatter`](Self::scatter), but adds: NumPy's `add.at`. An element that is named several
    /// times gets all its values. The sums are as accurate as any other, and repeat exactly.
    ///
    /// # Errors
    /// As [`scatter`](Self::scatter).
    ///
    /// ```
    /// # use warpmat::ix;
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut histogram = dev.vector(&[0, 0, 0])?;
    /// histogram.scatter_add(ix![&dev.vector(&[2, 0, 2])?], 1)?;
    /// assert_eq!(histogram.to_vec()?, [1, 0, 2]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn scatter_add<K>(&mut self, index: Ix<'_, K>, values: impl Operand<T>) -> Result<()> {
        self.scatter_add_deferred(index, values)?.wait()
    }

    /// As [`scatter_add`](Self::scatter_add), with the verdict left for later as by
    /// [`scatter_deferred`](Self::scatter_deferred).
    ///
    /// # Errors
    /// As [`scatter_deferred`](Self::scatter_deferred).
    ///
    /// ```
    /// # use warpmat::ix;
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut v = dev.vector(&[10, 20, 30])?;
    /// v.scatter_add_deferred(ix![&dev.vector(&[2, 2])?], 1)?.check()?;
    /// assert_eq!(v.to_vec()?, [10, 20, 32]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn scatter_add_deferred<K>(
        &mut self,
        index: Ix<'_, K>,
        values: impl Operand<T>,
    ) -> Result<Deferred<()>> {
        self.update("scatter_add", &index.items, values.argument(), Update::Add(T::DTYPE))
    }

    fn update(
        &mut self,
        op: &'static str,
        items: &[Item<'_>],
        values: Argument<'_, T>,
        update: Update,
    ) -> Result<Deferred<()>> {
        let uploaded;
        let values = match values {
            Argument::Array(array) => array,
            Argument::Scalar(value) => {
                uploaded = self.device().full([], value)?;
                uploaded.any_rank()
            }
            Argument::Output => unreachable!("no operand stands for the output"),
        };
        self.device().require_same(op, values.device())?;
        // SAFETY: both are borrowed, and this array mutably.
        unsafe { queue(op, self.device(), Erased::of(self), items, Erased::of(values), update) }
    }
}

/// # Safety
/// `target` and `values` are alive on `device`, and nothing else reaches `target`.
unsafe fn queue(
    op: &'static str,
    device: &Device,
    target: Erased,
    items: &[Item<'_>],
    values: Erased,
    update: Update,
) -> Result<Deferred<()>> {
    let parsed = Parsed::new(op, &target.layout, items)?;
    if update == Update::Overwrite
        && let Some(mask) = LoneMask::new(op, device, &parsed, target.bytes())?
    {
        // SAFETY: as the caller promises.
        unsafe { mask.write(target, broadcast(op, values, mask.shape())?) }?;
        return Ok(Check::new(op, device, &[])?.defer(()));
    }
    let selection = &Selection::new(op, device, &parsed)?;
    let values = broadcast(op, values, selection.shape())?;
    // SAFETY: the index borrows its arrays; the caller vouches for the others.
    unsafe {
        let check = Check::queue(op, device, &selection.arrays)?;
        if !selection.is_void() {
            Writer { op, device, selection, update, verdict: check.verdict() }
                .write(target, values)?;
        }
        Ok(check.defer(()))
    }
}

/// As in NumPy's assignment, surplus leading axes of length 1 are dropped.
fn broadcast(op: &'static str, values: Erased, shape: &[usize]) -> Result<Erased> {
    let mut layout = values.layout;
    while layout.rank() > shape.len() && layout.shape()[0] == 1 {
        layout = layout.without_axis(0);
    }
    Ok(values.with(layout.broadcast(op, shape)?))
}
