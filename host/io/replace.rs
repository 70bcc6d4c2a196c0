//! Writes a file beside its target and renames it into place, so that it is whole or absent.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::fault::Fault;

pub(super) fn replace_file(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> Result<(), Fault>,
) -> Result<(), Fault> {
    // Opening the old file refuses a read-only one, which a rename would replace all the same.
    let (target, permissions) = match File::options().write(true).open(path) {
        Ok(old) if old.metadata()?.is_file() => {
            (fs::canonicalize(path)?, Some(old.metadata()?.permissions()))
        }
        Ok(pipe_or_device) => return write_buffered(&pipe_or_device, contents),
        Err(error) if error.kind() == io::ErrorKind::NotFound => (std::path::absolute(path)?, None),
        Err(error) => return Err(error.into()),
    };
    let folder = target.parent().unwrap_or(&target);
    let new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        new.as_file().set_permissions(permissions)?;
    }
    write_buffered(new.as_file(), contents)?;
    new.as_file().sync_all()?;
    new.persist(&target).map_err(io::Error::from)?;
    Ok(())
}

fn write_buffered(
    file: &File,
    contents: impl FnOnce(&mut dyn Write) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut out = BufWriter::new(file);
    contents(&mut out)?;
    Ok(out.flush()?)
}
