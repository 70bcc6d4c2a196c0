//! Index arrays on the device, and the verdict on whether they are in range.

use warpmat_kernels::algorithms::index::combine::{ITEMS, check_indices};
use warpmat_kernels::algorithms::index::{Indices, Lookup, THREADS, Verdict};

use crate::device::Scratch;
use crate::engine::{Erased, Shipped};
use crate::layout::{Layout, Walk};
use crate::{ArrayRef, Deferred, Device, Error, IndexElement, Result};

/// An axis of the array that is indexed.
#[derive(Clone, Copy, Debug)]
pub(super) struct IndexedAxis {
    /// As errors name it.
    pub number: usize,
    pub len: usize,
    pub stride: isize,
}

impl IndexedAxis {
    pub fn of(layout: &Layout, number: usize) -> Self {
        Self { number, len: layout.shape()[number], stride: layout.strides()[number] }
    }
}

/// An index array with its type erased.
#[derive(Clone, Copy, Debug)]
pub(super) struct IndexArray {
    pub indices: Erased,
    pub is_signed: bool,
    pub axis: IndexedAxis,
    /// Whether its indices are known to be in range.
    pub is_checked: bool,
}

impl IndexArray {
    pub fn new<I: IndexElement, R>(indices: &ArrayRef<I, R>, axis: IndexedAxis) -> Self {
        let (is_signed, is_checked) = (I::IS_SIGNED_INTEGER, indices.are_indices_for(axis.len));
        Self { indices: Erased::of(indices), is_signed, axis, is_checked }
    }

    pub fn checked(self) -> Self {
        Self { is_checked: true, ..self }
    }

    /// As a kernel takes it. `array` is its number among the call's index arrays.
    pub fn lookup(&self, array: usize, verdict: Verdict) -> Lookup {
        let (data, is_wide) = (self.indices.ptr(), self.indices.bytes() == size_of::<u64>());
        let indices = Indices { data, is_wide, is_signed: self.is_signed };
        Lookup { indices, axis_len: self.axis.len as u64, verdict, array: array as u32 }
    }
}

/// The check of one call's index arrays.
pub(super) struct Check {
    op: &'static str,
    arrays: Vec<IndexArray>,
    /// None if there is nothing left to check.
    words: Option<Scratch<u64>>,
}

impl Check {
    /// Leaves the checking to the kernels that are given [`verdict`](Self::verdict).
    pub fn new(op: &'static str, device: &Device, arrays: &[IndexArray]) -> Result<Self> {
        let is_open = |array: &IndexArray| !array.is_checked && array.indices.layout.size() > 0;
        let words = arrays.iter().any(is_open).then(|| Scratch::filled(device, Verdict::WORDS, !0));
        Ok(Self { op, arrays: arrays.to_vec(), words: words.transpose()? })
    }

    /// Queues a pass of its own over each array.
    ///
    /// # Safety
    /// The arrays must be alive, and on `device`.
    pub unsafe fn queue(op: &'static str, device: &Device, arrays: &[IndexArray]) -> Result<Self> {
        let check = Self::new(op, device, arrays)?;
        for (number, array) in arrays.iter().enumerate().filter(|(_, array)| !array.is_checked) {
            // What a broadcast repeats is checked once.
            let axes = array.indices.layout.axes();
            let walk = Walk::from_axes(
                axes.map(|(len, stride)| (if stride == 0 { len.min(1) } else { len }, [stride])),
            );
            let blocks = walk.size().div_ceil(THREADS as usize * ITEMS);
            let arguments =
                (array.lookup(number, check.verdict()), walk.indexer(), walk.size() as u64);
            // SAFETY: the walk is over the indices, which the caller vouches for.
            unsafe { device.launch(check_indices::kernel(), blocks, arguments) }?;
        }
        Ok(check)
    }

    pub fn verdict(&self) -> Verdict {
        self.words.as_ref().map_or(Verdict::NONE, |words| Verdict(words.ptr_mut()))
    }

    /// Waits, unless there was nothing to check.
    pub fn wait(&self) -> Result<()> {
        let Some(words) = &self.words else { return Ok(()) };
        let Some(offender) = Verdict::first_offender(&words.read(0..Verdict::WORDS)?) else {
            return Ok(());
        };
        let IndexArray { axis, is_signed, .. } = self.arrays[offender.array as usize];
        let index = if is_signed { (offender.index as i64).into() } else { offender.index.into() };
        Err(Error::Index { op: self.op, axis: axis.number, index, len: axis.len })
    }

    pub fn defer<T>(self, value: T) -> Deferred<T> {
        Deferred::new(value, move || self.wait())
    }
}

/// Refuses indices that are out of range for an axis of this length, which it calls axis 0. Waits.
pub(crate) fn check_indices_for<I: IndexElement>(
    op: &'static str,
    indices: &ArrayRef<I>,
    axis_len: usize,
) -> Result<()> {
    let axis = IndexedAxis { number: 0, len: axis_len.min(i64::MAX as usize), stride: 0 };
    // SAFETY: the indices are borrowed.
    unsafe { Check::queue(op, indices.device(), &[IndexArray::new(indices, axis)]) }?.wait()
}
