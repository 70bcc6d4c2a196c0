//! Sorts lines of a few elements where they lie, with no copy before or after.

use warpmat_kernels::algorithms::sort::tiny::{
    LONGEST, THREADS, TinySort, shared_bytes, sort_tiny_lines,
};
use warpmat_kernels::closure::Variant;
use warpmat_std::Divisor;

use super::{Outputs, Sorted, encoding};
use crate::device::Grid;
use crate::engine::Shipped;
use crate::layout::Walk;
use crate::{Array, ArrayRef, Axis, Direction, Element, Result};

/// `None` unless the lines along `axis` are tiny, and there are results.
pub(crate) fn sort_tiny<T: Element>(
    op: &'static str,
    array: &ArrayRef<T>,
    axis: Axis,
    direction: Direction,
    Outputs { values, order, head }: Outputs,
) -> Result<Option<Sorted<T>>> {
    let (device, axis) = (array.device(), array.layout().axis(op, axis)?);
    let len = array.shape()[axis];
    let head = head.unwrap_or(len);
    if len > LONGEST || array.is_empty() || !(1..=len).contains(&head) {
        return Ok(None);
    }
    let (lines, results) =
        (Walk::new([&array.layout().without_axis(axis)]), array.layout().narrowed(axis, 0, head));
    let if_wanted = |is_wanted: bool| if is_wanted { results.shape() } else { &[0] };
    let (count, len_variant) = (lines.size(), Variant(len as u64));
    let grid = Grid::from(count.div_ceil(THREADS as usize)).shared_bytes(shared_bytes::<T>(len));
    // SAFETY: the plan is of these arrays, and each line writes all its results. With no room, an array is null.
    unsafe {
        let mut values = Array::<T>::uninit(op, device, if_wanted(values))?;
        let mut order = Array::<i64>::uninit(op, device, if_wanted(order))?;
        let plan = TinySort {
            keys: array.data().cast(),
            encoding: encoding::<T>(direction),
            lines: lines.indexer(),
            count: count as u64,
            step: array.strides()[axis] as i64,
            sorted: values.data_mut().cast(),
            order: order.data_mut().cast(),
            head: Divisor::new(head as u64),
            inner: Divisor::new(array.shape()[axis + 1..].iter().product::<usize>() as u64),
        };
        let kernel = sort_tiny_lines::<T::Word>::kernel();
        device.launch(kernel, grid.knowing(len_variant.0), (plan, len_variant))?;
        Ok(Some((values, order.into_indices_for(len))))
    }
}
