//! What went wrong with a file, before the file's path is attached.

use std::io;
use std::path::Path;

use crate::Error;

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Device(#[from] Error),
    #[error("{0}")]
    File(String),
    #[error("{problem}")]
    Cell { line: usize, column: usize, problem: String },
}

impl Fault {
    pub(super) fn at(line: usize, column: usize, problem: impl Into<String>) -> Self {
        Self::Cell { line, column, problem: problem.into() }
    }
}

/// Makes room for `more` elements, or says that the host has none.
pub(super) fn reserve<T>(values: &mut Vec<T>, more: usize) -> Result<(), Fault> {
    let bytes = values.len().saturating_add(more).saturating_mul(size_of::<T>());
    values.try_reserve(more).map_err(|_| Error::no_room_on_host(bytes).into())
}

/// Does `work` on the file at `path`, and names the operation and the file in any error.
pub(super) fn on_file<T>(
    op: &'static str,
    path: &Path,
    work: impl FnOnce(&Path) -> Result<T, Fault>,
) -> crate::Result<T> {
    work(path).map_err(|fault| {
        let path = path.to_owned();
        match fault {
            Fault::Device(error) => error,
            Fault::Io(cause) => Error::Io { op, path, cause },
            Fault::File(problem) => Error::FileFormat { op, path, problem },
            Fault::Cell { line, column, problem } => {
                Error::Text { op, path, line, column, problem }
            }
        }
    })
}
