//! Reads `.npz` files, which are zip archives of `.npy` files.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::Fault;
use super::read::Reader;
use crate::io::fault::on_file;
use crate::{Array, Device, Primitive, Result};

/// Deflate cannot expand its input by more than this.
const MAX_DEFLATE_RATIO: u64 = 1032;

/// An archive of named arrays, from NumPy's `savez` or `savez_compressed`.
///
/// ```no_run
/// let dev = warpmat::Device::from_env()?;
/// let mut archive = warpmat::io::Npz::open("problem.npz")?;
/// println!("{:?}", archive.names());
/// let green = archive.read::<f64>(&dev, "green")?;
/// # Ok::<(), warpmat::Error>(())
/// ```
#[derive(Debug)]
pub struct Npz {
    path: PathBuf,
    file_bytes: u64,
    archive: ZipArchive<BufReader<File>>,
}

impl Npz {
    /// Opens an archive and reads its list of arrays.
    ///
    /// # Errors
    /// If the file cannot be read, is truncated, or is not a zip archive.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        on_file("Npz::open", path.as_ref(), |path| {
            let file = File::open(path)?;
            Ok(Self {
                path: path.to_owned(),
                file_bytes: file.metadata()?.len(),
                archive: ZipArchive::new(BufReader::new(file))?,
            })
        })
    }

    /// The names of the arrays, in the order in which they were saved.
    pub fn names(&self) -> Vec<String> {
        let files = self.archive.file_names();
        files.map(|file| file.strip_suffix(".npy").unwrap_or(file).into()).collect()
    }

    /// Reads the array called `name`, as [`read_npy`](super::read_npy) reads a file.
    ///
    /// # Errors
    /// If there is no such array or its checksum is wrong, and as for `read_npy`.
    pub fn read<T: Primitive>(&mut self, device: &Device, name: &str) -> Result<Array<T>> {
        self.with_reader("Npz::read", name, |reader| reader.read(device))
    }

    /// Reads the array called `name`, as [`read_npy_as_f64`](super::read_npy_as_f64) reads a file.
    ///
    /// # Errors
    /// If there is no such array or its checksum is wrong, and as for `read_npy_as_f64`.
    pub fn read_as_f64(&mut self, device: &Device, name: &str) -> Result<Array<f64>> {
        self.with_reader("Npz::read_as_f64", name, |reader| reader.read_as_f64(device))
    }

    /// An array that is one short string of ASCII, as bytes or as Unicode.
    #[cfg(feature = "sparse")]
    pub(in crate::io) fn read_word(&mut self, op: &'static str, name: &str) -> Result<String> {
        const MOST_BYTES: u64 = 1024;
        self.with_entry(op, name, |entry, _| {
            let mut bytes = Vec::new();
            entry.take(MOST_BYTES).read_to_end(&mut bytes)?;
            let after_header = bytes.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
            Ok(String::from_utf8_lossy(after_header).replace('\0', ""))
        })
    }

    pub(in crate::io) fn with_reader<T>(
        &mut self,
        op: &'static str,
        name: &str,
        read: impl FnOnce(Reader) -> Result<T, Fault>,
    ) -> Result<T> {
        self.with_entry(op, name, |entry, bytes| read(Reader::new(entry, bytes)?))
    }

    fn with_entry<T>(
        &mut self,
        op: &'static str,
        name: &str,
        read: impl FnOnce(&mut dyn Read, u64) -> Result<T, Fault>,
    ) -> Result<T> {
        on_file(op, &self.path.clone(), |_| {
            let names = self.names();
            let index = names.iter().position(|held| held == name).ok_or_else(|| {
                Fault::File(format!("there is no array {name:?}; the archive has {names:?}"))
            })?;
            self.read_entry(index, read).map_err(|fault| match fault {
                Fault::Device(_) => fault,
                _ => Fault::File(format!("array {name:?}: {fault}")),
            })
        })
    }

    fn read_entry<T>(
        &mut self,
        index: usize,
        read: impl FnOnce(&mut dyn Read, u64) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut entry = self.archive.by_index(index)?;
        let ratio = match entry.compression() {
            CompressionMethod::Stored => 1,
            _ => MAX_DEFLATE_RATIO,
        };
        let (claimed, packed) = (entry.size(), entry.compressed_size().min(self.file_bytes));
        if claimed > packed.saturating_mul(ratio) {
            let problem = format!("the archive claims {claimed} bytes, which {packed} cannot hold");
            return Err(Fault::File(problem));
        }
        read(&mut entry, claimed)
    }
}

impl From<ZipError> for Fault {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::Io(cause) => Self::Io(cause),
            _ => Self::File(format!("the file is truncated, or is not an .npz archive ({error})")),
        }
    }
}
