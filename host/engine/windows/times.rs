//! Windows by a column of times.

use warpmat_kernels::algorithms::windows::times::{Span, THREADS, measure_windows};
use warpmat_std::{Global, GlobalMut};

use super::any_array;
use crate::device::Scratch;
use crate::engine::Shipped;
use crate::engine::lines::Division;
use crate::{Array, ArrayRef, Matrix, Number, Rank, Result, Storable};

/// How many elements each window takes before and after its own. They stay within its line, and neither end moves back.
pub(crate) struct Reaches(Matrix<u32>);

impl Reaches {
    /// The first element whose time is not finite, or below the one before it in its line. Waits.
    pub fn first_fault<S: Number>(
        op: &'static str,
        times: &ArrayRef<S, Rank<1>>,
        division: &Division,
    ) -> Result<Option<usize>> {
        let first_fault = Scratch::filled(times.device(), 1, u8::MAX)?;
        // SAFETY: there is a word for the fault.
        unsafe {
            launch(
                op,
                times,
                division,
                (S::ZERO, false),
                (GlobalMut::from_address(0), first_fault.ptr_mut()),
            )
        }?;
        Ok(Some(first_fault.read(0..1)?[0])
            .filter(|&fault| fault != u64::MAX)
            .map(|fault| fault as usize))
    }

    /// The times must have no [fault](Self::first_fault), and `span` be positive.
    pub fn measure<S: Number>(
        op: &'static str,
        times: &ArrayRef<S, Rank<1>>,
        division: &Division,
        span: S,
        is_centred: bool,
    ) -> Result<Self> {
        // SAFETY: the kernel writes both reaches of each element.
        unsafe {
            let mut reaches = Array::<u32, _>::uninit(op, times.device(), &[times.size(), 2])?;
            launch(
                op,
                times,
                division,
                (span, is_centred),
                (reaches.data_mut().cast(), GlobalMut::from_address(0)),
            )?;
            Ok(Self(reaches))
        }
    }

    pub(super) fn of<T: Storable>(&self, values: &ArrayRef<T, Rank<1>>) -> Global<[u32; 2]> {
        assert!(self.0.shape()[0] == values.size() && self.0.device() == values.device());
        self.0.data().cast()
    }

    /// Waits.
    pub(super) fn typical_len(&self) -> Result<usize> {
        Ok((2.0 * self.0.mean()?) as usize + 1)
    }
}

/// # Safety
/// There must be reaches for each element, or else a word for the first fault.
unsafe fn launch<S: Number>(
    op: &'static str,
    times: &ArrayRef<S, Rank<1>>,
    division: &Division,
    (span, is_centred): (S, bool),
    (reaches, first_fault): (GlobalMut<[u32; 2]>, GlobalMut<u64>),
) -> Result<()> {
    division.assert_holds(times);
    division.require_countable(op)?;
    let (device, blocks) = (times.device(), times.size().div_ceil(THREADS as usize));
    let ((bounds, _directory), times) = (division.searchable_bounds(device)?, any_array(times));
    let (whole, parts) = (span.cast::<u64>(), if is_centred { 2.0 } else { 1.0 });
    let after = if is_centred { whole / 2 } else { 0 };
    macro_rules! measured_in {
        ($wide:ty, $before:expr, $after:expr) => {{
            let span = Span { before: $before, after: $after, is_centred };
            // SAFETY: as the caller promises. There is a thread for each element, and the type holds the times.
            unsafe { device.launch(measure_windows::<$wide>::kernel(), blocks, (reaches, times, bounds, span, first_fault)) }
        }};
    }
    if const { S::IS_FLOAT } {
        measured_in!(f64, span.cast::<f64>() / parts, span.cast::<f64>() / parts)
    } else if const { S::IS_SIGNED_INTEGER } {
        measured_in!(i64, (whole - after) as i64, after as i64)
    } else {
        measured_in!(u64, whole - after, after)
    }
}
