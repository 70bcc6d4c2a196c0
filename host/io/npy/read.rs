//! Reads a `.npy` file onto a device.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use super::Fault;
use super::header::Header;
use super::stored::Stored;
use crate::element::from_portable;
use crate::io::fault::on_file;
use crate::io::gzip::unpacked;
use crate::{Array, ArrayRef, Device, Primitive, Result, ix};

/// The most elements that are on the host at a time.
const PIECE: usize = 1 << 20;

/// Reads a `.npy` file of elements `T`, in C or Fortran order and either byte order.
///
/// NumPy has no `bf16`: that is read from `float32`, if it holds each value exactly.
///
/// The header is checked against the file's size before the array is allocated. Does not wait for
/// the device.
///
/// # Errors
/// If the file cannot be read, is not a `.npy` file, holds more or less than its header promises,
/// has more than 8 axes, or has another element type, which the message names.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("counts.npy");
/// let dev = warpmat::Device::from_env()?;
/// warpmat::io::write_npy(&path, &dev.vector(&[3i32, 1])?)?;
/// assert_eq!(warpmat::io::read_npy::<i32>(&dev, &path)?.to_vec()?, [3, 1]);
/// assert_eq!(warpmat::io::read_npy_as_f64(&dev, &path)?.to_vec()?, [3.0, 1.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_npy<T: Primitive>(device: &Device, path: impl AsRef<Path>) -> Result<Array<T>> {
    with_reader("read_npy", path.as_ref(), |reader| reader.read(device))
}

/// Reads a `.npy` file of bools, integers or floats, each rounded to the nearest `f64`.
///
/// Does not wait for the device.
///
/// # Errors
/// As for [`read_npy`], except that the element type need not match.
pub fn read_npy_as_f64(device: &Device, path: impl AsRef<Path>) -> Result<Array<f64>> {
    with_reader("read_npy_as_f64", path.as_ref(), |reader| reader.read_as_f64(device))
}

fn with_reader<T>(
    op: &'static str,
    path: &Path,
    read: impl FnOnce(Reader) -> Result<T, Fault>,
) -> Result<T> {
    on_file(op, path, |path| {
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(Fault::File("this is a folder, pipe or device, not a file".into()));
        }
        // The header is checked against the size, which gzip tells only by being read through.
        let bytes = match unpacked(&file)? {
            (mut contents, true) => io::copy(&mut contents, &mut io::sink())?,
            (_, false) => metadata.len(),
        };
        file.rewind()?;
        read(Reader::new(&mut unpacked(file)?.0, bytes)?)
    })
}

/// A `.npy` file whose header has been read and checked.
pub(in crate::io) struct Reader<'a> {
    source: &'a mut dyn Read,
    header: Header,
}

impl<'a> Reader<'a> {
    pub(super) fn new(source: &'a mut dyn Read, file_bytes: u64) -> Result<Self, Fault> {
        let header = Header::read(source, file_bytes)?;
        Ok(Self { source, header })
    }

    pub(super) fn read<T: Primitive>(self, device: &Device) -> Result<Array<T>, Fault> {
        let (held, wanted) = (self.header.stored, Stored::of(T::TYPE));
        if !held.is(T::TYPE) {
            return Err(Fault::File(format!(
                "the elements are {held}, not {wanted}; ask for that type, or convert with \
                 read_npy_as_f64 or Npz::read_as_f64"
            )));
        }
        self.decode(device, |bytes| from_portable(bytes).map_err(Fault::File))
    }

    pub(super) fn read_as_f64(self, device: &Device) -> Result<Array<f64>, Fault> {
        let stored = self.header.stored;
        if stored.is_complex() {
            return Err(Fault::File(format!(
                "the elements are {stored}, which f64 cannot hold; ask for that type"
            )));
        }
        self.decode(device, |bytes| {
            Ok(bytes.chunks_exact(stored.size).map(|it| stored.to_f64(it)).collect())
        })
    }

    /// As [`read_as_f64`](Self::read_as_f64), for a caller that has no complex form to offer.
    #[cfg(feature = "sparse")]
    pub(in crate::io) fn read_reals(self, device: &Device) -> Result<Array<f64>, Fault> {
        if self.header.stored.is_complex() {
            return Err(Fault::File("complex values are not supported".into()));
        }
        self.read_as_f64(device)
    }

    /// Of any integer type. Those past 2^53 are rounded.
    #[cfg(feature = "sparse")]
    pub(in crate::io) fn read_integers(self, device: &Device) -> Result<Array<i64>, Fault> {
        let stored = self.header.stored;
        if !stored.is_integer() {
            return Err(Fault::File(format!("the elements are {stored}, not integers")));
        }
        self.decode(device, |bytes| {
            Ok(bytes.chunks_exact(stored.size).map(|it| stored.to_f64(it) as i64).collect())
        })
    }

    fn decode<T: Primitive>(
        mut self,
        device: &Device,
        elements: impl Fn(&[u8]) -> Result<Vec<T>, Fault>,
    ) -> Result<Array<T>, Fault> {
        let mut array = device.zeros(&self.header.shape)?;
        // A Fortran-order file lists the elements of the transpose.
        let mut axes: Vec<_> = (0..array.rank()).collect();
        if self.header.fortran_order {
            axes.reverse();
        }
        self.fill(&mut *array.permute_mut(&axes)?, &elements)?;
        // An archive checks its checksum when it is read to the end.
        if self.source.read(&mut [0])? != 0 {
            return Err(Fault::File("there is more after the array".into()));
        }
        Ok(array)
    }

    /// Reads the next elements into `block`, halving it until a piece is small enough.
    fn fill<T: Primitive>(
        &mut self,
        block: &mut ArrayRef<T>,
        elements: &impl Fn(&[u8]) -> Result<Vec<T>, Fault>,
    ) -> Result<(), Fault> {
        if block.size() > PIECE {
            let half = block.shape()[0] / 2;
            if half == 0 {
                return self.fill(&mut *block.slice_mut(ix![0])?, elements);
            }
            self.fill(&mut *block.slice_mut(ix![..half])?, elements)?;
            return self.fill(&mut *block.slice_mut(ix![half..])?, elements);
        }
        let stored = self.header.stored;
        let mut bytes = vec![0; block.size() * stored.size];
        self.source.read_exact(&mut bytes)?;
        stored.make_native(&mut bytes);
        Ok(block.copy_from_host(&elements(&bytes)?)?)
    }
}
