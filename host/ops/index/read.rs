//! Reads what a selection selects.

use warpmat_kernels::index::Verdict;

use super::fetch::fetch;
use super::index_array::{Check, IndexArray};
use super::keys::{Batch, KeySpace};
use super::operand::{Operand, shifted};
use super::selection::Selection;
use crate::layout::Layout;
use crate::{Array, ArrayRef, Deferred, Device, Element, Result};

/// Keys may take this many bytes, and one for every [`SOURCE_BYTES_PER_KEY_BYTE`] of the source.
const KEY_BYTES: usize = 8 << 20;
const SOURCE_BYTES_PER_KEY_BYTE: usize = 16;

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
        target: Operand,
        source: Operand,
        verdict: Verdict,
    ) -> Result<()>;

    /// Whether there is nothing to read, or nowhere to read it from.
    fn is_void(&self) -> bool {
        self.shape().contains(&0) || self.arrays().iter().any(|array| array.axis.len == 0)
    }
}

impl<T: Element, R> ArrayRef<T, R> {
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
            reader.read(device, Operand::of(&result), Operand::of(self), check.verdict())?;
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
            reader.read(device, Operand::of(out), Operand::of(self), Verdict::NONE)
        }
    }
}

impl Reader for Selection {
    fn shape(&self) -> &[usize] {
        self.layout.shape()
    }

    fn arrays(&self) -> &[IndexArray] {
        &self.arrays
    }

    unsafe fn read(
        &self,
        device: &Device,
        target: Operand,
        source: Operand,
        verdict: Verdict,
    ) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe {
            match self.arrays[..] {
                [array] => {
                    let array = spread(array, &self.layout, self.picked.start);
                    fetch(device, target, source.with(self.layout), &array, verdict)
                }
                _ if KeySpace::of(&self.arrays).fits_u32() => {
                    self.read_by_keys::<u32>(device, target, source, verdict)
                }
                _ => self.read_by_keys::<u64>(device, target, source, verdict),
            }
        }
    }
}

impl Selection {
    /// # Safety
    /// As [`Reader::read`]. Every key fits a `K`.
    unsafe fn read_by_keys<K: Element>(
        &self,
        device: &Device,
        target: Operand,
        source: Operand,
        verdict: Verdict,
    ) -> Result<()> {
        let (space, place) = (KeySpace::of(&self.arrays), self.picked.start);
        let room = KEY_BYTES + source.layout.size() * source.bytes / SOURCE_BYTES_PER_KEY_BYTE;
        for batch in Batch::all(self.picked_shape(), room / size_of::<K>()) {
            let target = target.with(batch.of(&target.layout, place));
            let source = source.with(shifted(&batch.of(&self.layout, place), space.lowest));
            // SAFETY: every key is a sum of positions that are in range.
            unsafe {
                let keys = space.keys::<K>(device, &self.arrays, &batch, verdict)?;
                let keys = keys.into_shape(&batch.shape())?;
                let array = spread(space.index_array(Operand::of(&keys)), &source.layout, place);
                fetch(device, target, source, &array, Verdict::NONE)?;
            }
        }
        Ok(())
    }
}

/// Repeats an index array along the kept axes of `result`, in which its own start at `place`.
fn spread(array: IndexArray, result: &Layout, place: usize) -> IndexArray {
    let own = array.indices.layout;
    let stride = |axis: usize| axis.checked_sub(place).and_then(|axis| own.strides().get(axis));
    let axes =
        result.shape().iter().enumerate().map(|(axis, &len)| (len, *stride(axis).unwrap_or(&0)));
    IndexArray { indices: array.indices.with(Layout::from_axes(own.offset(), axes)), ..array }
}
