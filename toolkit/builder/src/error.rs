//! Why a build fails.

use std::path::{Path, PathBuf};
use std::{fmt, io};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a build failed, and how to mend it.
#[derive(thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(
        "building for the GPU needs the source of Rust's `core`, which is not in {0}: run `rustup \
         component add rust-src`, or set RUST_SRC_PATH to the `library` folder of this compiler's source"
    )]
    NoRustSource(PathBuf),
    #[error("outside a build script, name a folder with `CudaBuilder::out_dir`")]
    NoOutDir,
    #[error("{path} is not the manifest of a kernel crate: {why}")]
    Manifest { path: PathBuf, why: String },
    #[error("{task} failed:\n{output}")]
    Tool { task: String, output: String },
    #[error("kernel `{kernel}` {why}")]
    BadPtx { kernel: String, why: String },
    #[error("{path}: {source}")]
    Io { path: PathBuf, source: io::Error },
}

/// Build scripts `unwrap`, and should still show the compiler's messages as it wrote them.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub(crate) trait At<T> {
    /// Names the file that an I/O error is about.
    fn at(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|source| Error::Io { path: path.as_ref().to_owned(), source })
    }
}
