//! Scans along an axis or, with none, through all elements in row-major order.

mod lines;
mod look_back;
mod strips;

pub(super) use look_back::LookBackMemory;

pub(super) use lines::Lines;
use lines::LinesArguments;
use warpmat_kernels::algorithms::scan::lines::multiply_lines;
use warpmat_kernels::ops::scanners::{Scanner, Summand};
use warpmat_std::launcher::Kernel;
use warpmat_std::{Global, GlobalMut};

use self::strips::Strips;
use super::Shipped;
use crate::element::components;
use crate::{Array, ArrayRef, Device, Element, Primitive, Result, Storable, Vector};

/// A tile has enough such lines to use what it fetches of an input in which they lie side by side. Tuned on an H100.
const LONGEST_CROSSED: usize = 512;

/// The parts of complex numbers are summed apart.
pub(crate) fn cumsum<T: Primitive>(
    input: &ArrayRef<T>,
    axis: Option<usize>,
    output: &mut ArrayRef<T::Total>,
) -> Result<()> {
    (0..components::<T>()).try_for_each(|which| {
        sum_elements::<T::Component>(&input.part(which), axis, &mut output.part_mut(which))
    })
}

fn sum_elements<T: Element>(
    input: &ArrayRef<T>,
    axis: Option<usize>,
    output: &mut ArrayRef<T::Sum>,
) -> Result<()> {
    let is_long_row =
        |axis: usize| axis + 1 == input.rank() && input.shape()[axis] > LONGEST_CROSSED;
    let copy = if axis.is_some_and(is_long_row) && output.is_contiguous() {
        input.untransposed()?
    } else {
        None
    };
    let input = copy.as_deref().unwrap_or(input);
    let (device, from, to) = (input.device(), input.layout(), output.layout());
    assert!(device == output.device());
    let strips = axis.and_then(|axis| Strips::side_by_side(from, to, axis, device.limits()));
    let route = strips.map_or_else(|| Route::Lines(Lines::new(from, to, axis)), Route::Strips);
    // SAFETY: the route is over these two arrays, which the borrows keep apart.
    unsafe { route.sum::<T::AsNumber>(device, input.data().cast(), output.data_mut().cast()) }
}

pub(crate) fn cumprod<T: Storable, O, Q>(
    op: &'static str,
    input: &ArrayRef<T>,
    axis: Option<usize>,
) -> Result<Array<T, Q>>
where
    O: Scanner<Input = T, Value = T, State: Send + Sync> + 'static,
{
    // SAFETY: that is its body.
    unsafe { scan_with(op, multiply_lines::<O>::kernel(), input, axis) }
}

/// # Safety
/// The body of the kernel must be `scan_lines`.
pub(super) unsafe fn scan_with<T: Storable, S: Copy + Send + Sync + 'static, Q>(
    op: &'static str,
    kernel: Kernel<LinesArguments<T, T, S>>,
    input: &ArrayRef<T>,
    axis: Option<usize>,
) -> Result<Array<T, Q>> {
    let (device, flat) = (input.device(), [input.size()]);
    let shape = if axis.is_some() { input.shape() } else { &flat };
    // SAFETY: the lines are those of these two arrays, and cover every element.
    unsafe {
        let mut results = Array::uninit(op, device, shape)?;
        let lines = Lines::new(input.layout(), results.layout(), axis);
        let launch = |blocks, arguments| device.launch(kernel, blocks, arguments);
        lines.scan(device, input.data(), results.data_mut(), launch).map(|()| results)
    }
}

/// Where each of a row of segments starts, and then where the last one ends: a zero, followed by
/// the cumulative sum of the integer or `bool` `counts`. Does not wait.
pub(crate) fn offsets_from_counts<T: Element, R>(counts: &ArrayRef<T, R>) -> Result<Vector<i64>> {
    assert!(!T::IS_FLOAT, "counts are whole numbers");
    let (device, len) = (counts.device(), counts.size());
    // SAFETY: the fill writes the first element, and the scan all others.
    let mut offsets: Vector<i64> = unsafe { Array::uninit("offsets", device, &[len + 1]) }?;
    offsets.buffer().fill(0, size_of::<i64>(), 0)?;
    let route =
        Route::Lines(Lines::new(counts.layout(), &offsets.layout().narrowed(0, 1, len), None));
    // SAFETY: the route is over the counts and the offsets but the first; sums have 64 bits.
    unsafe {
        route.sum::<T::AsNumber>(device, counts.data().cast(), offsets.data_mut().at(1).cast())
    }?;
    Ok(offsets)
}

/// The way through an input and an output that keeps neighbouring threads on neighbouring memory.
enum Route {
    Lines(Lines),
    Strips(Strips),
}

impl Route {
    /// # Safety
    /// The pointers must be those of the arrays that were planned for.
    unsafe fn sum<T: Summand>(
        &self,
        device: &Device,
        input: Global<T>,
        output: GlobalMut<T::Sum>,
    ) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe {
            match self {
                Self::Lines(lines) => lines.sum(device, input, output),
                Self::Strips(strips) => strips.sum(device, input, output),
            }
        }
    }
}
