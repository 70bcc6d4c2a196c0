//! Writes an array as a `.npy` file.

use std::path::Path;

use super::header::Header;
use super::stored::Stored;
use crate::io::fault::on_file;
use crate::io::replace::replace_file;
use crate::{ArrayRef, Element, Result};

/// Writes an array or view as a `.npy` file, in C order and this machine's byte order.
///
/// Waits for the device.
///
/// # Errors
/// If the file cannot be written, or the host has no room for a copy of the array. An old file is
/// then left whole.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("transposed.npy");
/// let dev = warpmat::Device::from_env()?;
/// warpmat::io::write_npy(&path, &dev.matrix([1, 2], &[3i32, 1])?.t())?;
/// assert_eq!(warpmat::io::read_npy::<i32>(&dev, &path)?.shape(), [2, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_npy<T: Element, R>(path: impl AsRef<Path>, array: &ArrayRef<T, R>) -> Result<()> {
    on_file("write_npy", path.as_ref(), |path| {
        let header = Header {
            stored: Stored::of(T::DTYPE),
            fortran_order: false,
            shape: array.shape().to_vec(),
        };
        let values = array.to_vec()?;
        replace_file(path, &|out| {
            out.write_all(&header.to_bytes())?;
            Ok(out.write_all(bytemuck::cast_slice(&values))?)
        })
    })
}
