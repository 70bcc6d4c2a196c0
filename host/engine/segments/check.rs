//! Checking offsets that are on the device.

use std::sync::Arc;

use warpmat_kernels::algorithms::segments::offsets::{
    Bounds, CHECKED, THREADS, check_offsets, finding,
};

use super::Segments;
use crate::device::Scratch;
use crate::engine::Shipped;
use crate::{ArrayRef, IndexElement, Rank, Result, Vector, ix};

/// What one pass over some offsets finds. After a fault, the rest means nothing.
pub(crate) struct OffsetCheck {
    /// The position of the first offset that breaks the bounds.
    pub fault: Option<usize>,
    pub longest: usize,
    total: usize,
}

impl OffsetCheck {
    /// Waits. There must be at least one offset.
    pub fn of(offsets: &Vector<i64>, bounds: Bounds) -> Result<Self> {
        let (device, len) = (offsets.device(), offsets.size());
        let findings = Scratch::<u64>::filled(device, finding::COUNT, 0)?;
        let arguments = (findings.ptr_mut(), offsets.data().cast(), len as u64, bounds);
        let blocks = len.div_ceil((THREADS * CHECKED) as usize);
        // SAFETY: the findings are zero, and the kernel keeps within `len` offsets.
        unsafe { device.launch(check_offsets::kernel(), blocks, arguments) }?;
        let findings = findings.read(0..finding::COUNT)?;
        let [from_fault, longest, total] = [finding::FROM_FAULT, finding::LONGEST, finding::TOTAL]
            .map(|place| findings[place] as usize);
        Ok(Self { fault: (from_fault > 0).then(|| len - from_fault), longest, total })
    }

    /// The segments of the `offsets` that were checked, and had no fault.
    pub fn segments(self, offsets: Vector<i64>) -> Result<Arc<Segments>> {
        Ok(Arc::new(Segments::new(offsets, self.total)?.none_longer_than(self.longest)))
    }
}

/// One of the `integers`, for an error to quote. Waits.
pub(crate) fn integer_at<I: IndexElement>(
    integers: &ArrayRef<I, Rank<1>>,
    position: usize,
) -> Result<i128> {
    Ok(integers.slice(ix![position])?.item()?.into())
}
