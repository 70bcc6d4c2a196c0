//! What all gathers share: their result, and when their indices are checked.

use warpmat_kernels::algorithms::index::Verdict;

use super::index_array::{Check, IndexArray};
use crate::engine::Erased;
use crate::{Array, ArrayRef, Deferred, Device, Result, Storable};

/// A gather whose shapes have been checked.
pub(super) trait Reader {
    fn shape(&self) -> &[usize];
    fn arrays(&self) -> &[IndexArray];

    /// Queues it, and reports to `verdict` the first index that is out of range.
    ///
    /// # Safety
    /// `source` is the array that it was made for, and no indexed axis of it is empty. `target` has
    /// its shape, is on `device`, and nothing else reaches it.
    unsafe fn read(
        &self,
        device: &Device,
        target: Erased,
        source: Erased,
        verdict: Verdict,
    ) -> Result<()>;

    /// Whether there is nothing to read, or nowhere to read it from.
    fn is_void(&self) -> bool {
        self.shape().contains(&0) || self.arrays().iter().any(|array| array.axis.len == 0)
    }
}

impl<T: Storable, R> ArrayRef<T, R> {
    /// Reads into a new array, and checks the indices on the way.
    ///
    /// # Safety
    /// `reader` was made for this array, and `Q` fits its shape.
    pub(super) unsafe fn read_new<Q>(
        &self,
        op: &'static str,
        reader: &dyn Reader,
    ) -> Result<Deferred<Array<T, Q>>> {
        let device = self.device();
        // SAFETY: the fill or the reader writes every element; the caller vouches for the rest.
        unsafe {
            let result = Array::uninit(op, device, reader.shape())?;
            if reader.is_void() {
                result.buffer().fill(0, result.nbytes(), 0)?;
                return Ok(Check::queue(op, device, reader.arrays())?.defer(result));
            }
            let check = Check::new(op, device, reader.arrays())?;
            reader.read(device, Erased::of(&result), Erased::of(self), check.verdict())?;
            Ok(check.defer(result))
        }
    }

    /// Checks the indices, waits for the verdict, and only then reads into `out`.
    ///
    /// # Safety
    /// `reader` was made for this array.
    pub(super) unsafe fn read_into(
        &self,
        op: &'static str,
        reader: &dyn Reader,
        out: &mut ArrayRef<T>,
    ) -> Result<()> {
        let device = self.device();
        out.require_output(op, device, reader.shape())?;
        // SAFETY: `out` fits and is borrowed mutably; the caller vouches for the rest.
        unsafe {
            Check::queue(op, device, reader.arrays())?.wait()?;
            if reader.is_void() {
                return Ok(());
            }
            reader.read(device, Erased::of(out), Erased::of(self), Verdict::NONE)
        }
    }
}
