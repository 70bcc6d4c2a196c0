//! Why a build fails.

use std::path::{Path, PathBuf};
use std::{fmt, io};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a build failed, and how to mend it.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The component `rust-src` is not installed.
    #[error(
        "building for the GPU needs the source of Rust's `core`, which is not in {path}: run `rustup \
         component add rust-src`, or set RUST_SRC_PATH to the `library` folder of this compiler's source"
    )]
    #[non_exhaustive]
    NoRustSource {
        /// Where it was looked for.
        path: PathBuf,
    },
    /// The compiler is not one that can build kernels.
    #[error(
        "{version} cannot build for the GPU: {problem}. Rust {} are known to work; choose one in a \
         rust-toolchain.toml, or look for a newer warpmat",
        crate::compiler::TESTED_VERSIONS
    )]
    #[non_exhaustive]
    Compiler {
        /// What `rustc -V` prints.
        version: String,
        /// What it lacks.
        problem: String,
    },
    /// The builder was given too little to go on, or an option that it cannot follow.
    #[error("{problem}")]
    #[non_exhaustive]
    Options {
        /// What is missing or wrong.
        problem: String,
    },
    /// The crate cannot be built for a GPU as its manifest stands.
    #[error("{path} is not the manifest of a kernel crate: {problem}")]
    #[non_exhaustive]
    Manifest {
        /// Its `Cargo.toml`.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// Cargo or the compiler failed, as it does for an error in a kernel's source.
    #[error("{task} failed:\n{output}")]
    #[non_exhaustive]
    Tool {
        /// What it was asked to do.
        task: String,
        /// Its messages.
        output: String,
    },
    /// A kernel compiled to PTX that would not load, or not run right.
    #[error("kernel `{kernel}` {problem}")]
    #[non_exhaustive]
    BadPtx {
        /// The entry's name.
        kernel: String,
        /// What is wrong with it, and the cure.
        problem: String,
    },
    /// A file could not be read or written, or a program could not be started.
    #[error("{path}: {source}")]
    #[non_exhaustive]
    Io {
        /// The file or program.
        path: PathBuf,
        /// The system's error.
        source: io::Error,
    },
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
