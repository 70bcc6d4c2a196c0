//! Evenly spaced values.

use warpmat_kernels::Scalar;
use warpmat_kernels::algorithms::map::sequence::{self as kernels, ITEMS, THREADS};

use crate::engine::Shipped;
use crate::{Array, Device, Element, Result, Vector};

pub(crate) fn sequence<T: Element, Exact: Scalar>(
    op: &'static str,
    device: &Device,
    len: usize,
    [start, step]: [Exact; 2],
) -> Result<Vector<T>> {
    let (kernel, blocks) =
        (kernels::sequence::<T, Exact>::kernel(), len.div_ceil((THREADS * ITEMS) as usize));
    // SAFETY: the kernel writes each element of a new vector of this length.
    unsafe {
        let mut values = Array::uninit(op, device, &[len])?;
        device.launch(kernel, blocks, (values.data_mut(), len as u64, start, step)).map(|()| values)
    }
}
