//! Writes an array as a `.npy` file.

use std::path::Path;

use super::header::Header;
use super::stored::Stored;
use crate::element::to_portable;
use crate::io::fault::on_file;
use crate::io::replace::replace_file;
use crate::{ArrayRef, Primitive, Result};

/// Writes an array or view as a `.npy` file, in C order and this machine's byte order.
///
/// `bf16`, which NumPy lacks, is written as `float32`. Waits for the device.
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
pub fn write_npy<T: Primitive, R>(path: impl AsRef<Path>, array: &ArrayRef<T, R>) -> Result<()> {
    on_file("write_npy", path.as_ref(), |path| {
        let values = array.to_vec()?;
        replace_file(path, &|out| {
            out.write_all(&Header::bytes_for(Stored::of(T::TYPE), array.shape()))?;
            Ok(out.write_all(&to_portable(&values))?)
        })
    })
}
