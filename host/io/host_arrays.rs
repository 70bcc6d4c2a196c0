//! Copies between devices and the `ndarray` crate.

use ndarray::{ArrayD, Dimension};

use crate::layout::Layout;
use crate::{Array, ArrayRef, Device, Error, Result, Storable};

/// Copies an `ndarray` array or view, in any layout, to a device. Does not wait for the device.
///
/// # Errors
/// If it has more than 8 axes or 2^56 elements, or there is no room for a copy.
///
/// ```
/// use warpmat::io::{from_ndarray, ndarray, to_ndarray};
///
/// let host = ndarray::array![[1, 2, 3], [4, 5, 6]];
/// let a = from_ndarray(&warpmat::Device::from_env()?, &host.t())?;
/// assert_eq!(to_ndarray(&a)?, host.t().into_dyn());
/// # Ok::<(), warpmat::Error>(())
/// ```
pub fn from_ndarray<T: Storable, D: Dimension>(
    device: &Device,
    array: &ndarray::ArrayRef<T, D>,
) -> Result<Array<T>> {
    let size = Layout::row_major("from_ndarray", array.shape())?.size();
    if let Some(row_major) = array.as_slice() {
        return device.array(array.shape(), row_major);
    }
    // A broadcast view may be far larger than the host's memory.
    let mut row_major = Vec::new();
    let no_room = |_| Error::no_room_on_host(size * size_of::<T>());
    row_major.try_reserve_exact(size).map_err(no_room)?;
    row_major.extend(array.iter().copied());
    device.array(array.shape(), &row_major)
}

/// Copies an array or view into a row-major `ndarray` array. Waits for the device.
///
/// # Errors
/// If the host has no room for a copy.
pub fn to_ndarray<T: Storable, R>(array: &ArrayRef<T, R>) -> Result<ArrayD<T>> {
    let shape = array.shape();
    ArrayD::from_shape_vec(shape, array.to_vec()?).map_err(|_| Error::Shape {
        op: "to_ndarray",
        problem: format!("shape {shape:?} is too large for ndarray"),
    })
}
