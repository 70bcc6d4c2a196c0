//! Copies between devices and the `ndarray` crate.

use ndarray::{ArrayD, Dimension};

use crate::{Array, ArrayRef, Device, Element, Error, Result};

/// Copies an `ndarray` array or view, in any layout, to a device. Does not wait for the device.
///
/// # Errors
/// If it has more than 8 axes, or the device has no room for it.
///
/// ```
/// use warpmat::io::{from_ndarray, to_ndarray};
///
/// let host = ndarray::array![[1, 2, 3], [4, 5, 6]];
/// let a = from_ndarray(&warpmat::Device::from_env()?, &host.t())?;
/// assert_eq!(to_ndarray(&a)?, host.t().into_dyn());
/// # Ok::<(), warpmat::Error>(())
/// ```
pub fn from_ndarray<T: Element, D: Dimension>(
    device: &Device,
    array: &ndarray::ArrayRef<T, D>,
) -> Result<Array<T>> {
    match array.as_slice() {
        Some(row_major) => device.array(array.shape(), row_major),
        None => device.array(array.shape(), &Vec::from_iter(array.iter().copied())),
    }
}

/// Copies an array or view into a row-major `ndarray` array. Waits for the device.
///
/// # Errors
/// If the device fails, or the array is empty with other axes too long for `ndarray`.
pub fn to_ndarray<T: Element, R>(array: &ArrayRef<T, R>) -> Result<ArrayD<T>> {
    let shape = array.shape();
    ArrayD::from_shape_vec(shape, array.to_vec()?).map_err(|_| Error::Shape {
        op: "to_ndarray",
        problem: format!("shape {shape:?} is too large for ndarray"),
    })
}
