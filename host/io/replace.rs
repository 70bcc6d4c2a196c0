//! Writes a file only once all of it is ready, so that a failure on the way loses nothing.
//!
//! An ordinary file is replaced in one step, by a rename. That would cut a hard link, change an
//! owner or leave an open descriptor behind, so those targets are written through, as `cp` does.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::fault::Fault;
use super::gzip::{Contents, write_as_named};

pub(super) fn replace_file(path: &Path, contents: Contents<'_>) -> Result<(), Fault> {
    let fill = |file: &File| -> Result<(), Fault> {
        let mut out = BufWriter::new(file);
        write_as_named(path, &mut out, contents)?;
        Ok(out.flush()?)
    };
    // Opening the old file refuses a read-only one, which a rename would replace all the same.
    let old = match File::options().write(true).open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        old => Some(old?),
    };
    let target = follow_links(path)?;
    let Some(old) = old else {
        let target = target.ok_or(io::Error::from(io::ErrorKind::NotFound))?;
        let new = beside(&target)?;
        fill(new.as_file())?;
        return Ok(rename(new, &target).map_err(io::Error::from)?);
    };

    let metadata = old.metadata()?;
    let twin = target.as_ref().and_then(|target| Some((twin_of(target, &metadata)?, target)));
    let ready = if let Some((new, target)) = twin {
        fill(new.as_file())?;
        match rename(new, target) {
            Ok(()) => return Ok(()),
            // A file that is mounted by itself, as in a container.
            Err(busy) if busy.error.kind() == io::ErrorKind::ResourceBusy => busy.file.into_file(),
            Err(failure) => return Err(failure.error.into()),
        }
    } else {
        let ready = tempfile::tempfile()?;
        fill(&ready).map(|()| ready)?
    };
    Ok(write_through(ready, old, target.is_none())?)
}

/// The name that `path` leads to, whether or not it exists. `None` for that of a descriptor.
fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = std::path::absolute(path)?;
    // Opening it has ruled out a circle.
    while let (Ok(next), Some(folder)) = (fs::read_link(&path), path.parent()) {
        let folder = folder.canonicalize()?;
        if folder.starts_with("/proc") {
            return Ok(None);
        }
        path = folder.join(next);
    }
    Ok(Some(path))
}

fn beside(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    tempfile::Builder::new().make_in(folder, |path| File::create_new(path))
}

/// An empty file that can take the place of the `old` one at `target` unnoticed, if there can be one.
fn twin_of(target: &Path, old: &Metadata) -> Option<NamedTempFile> {
    let new = (old.is_file() && old.nlink() == 1).then(|| beside(target).ok())??;
    let file = new.as_file();
    let has_its_owner = file.metadata().ok()?.uid() == old.uid();
    let has_its_rights = || {
        fchown(file, None, Some(old.gid())).and_then(|()| file.set_permissions(old.permissions()))
    };
    (has_its_owner && has_its_rights().is_ok()).then_some(new)
}

fn rename(new: NamedTempFile, target: &Path) -> Result<(), tempfile::PersistError> {
    match new.as_file().sync_all() {
        Ok(()) => new.persist(target).map(drop),
        Err(error) => Err(tempfile::PersistError { error, file: new }),
    }
}

/// Our own output and error streams go on from where they stand, and keep what they have.
fn write_through(mut ready: File, mut old: File, is_descriptor: bool) -> io::Result<()> {
    ready.rewind()?;
    let metadata = old.metadata()?;
    let is_open_as = |stream: BorrowedFd| {
        let theirs = stream.try_clone_to_owned().and_then(|own| File::from(own).metadata());
        is_descriptor
            && theirs.is_ok_and(|it| (it.dev(), it.ino()) == (metadata.dev(), metadata.ino()))
    };
    if is_open_as(io::stdout().as_fd()) {
        let mut stdout = io::stdout().lock();
        return io::copy(&mut ready, &mut stdout).and_then(|_| stdout.flush());
    }
    if is_open_as(io::stderr().as_fd()) {
        return io::copy(&mut ready, &mut io::stderr().lock()).map(drop);
    }
    let bytes = io::copy(&mut ready, &mut old)?;
    if metadata.is_file() { old.set_len(bytes).and_then(|()| old.sync_all()) } else { Ok(()) }
}
