//! Files and `ndarray`.

mod arrow;
mod columns;
mod mutation;
mod ndarray;
mod npy;
mod targets;
mod text_errors;
mod text_headers;
mod text_labels;
mod text_read;
mod writing;

use tempfile::NamedTempFile;
use warpmat::io::{Table, TableOptions, read_table_with};
use warpmat::{Device, Result};

fn device() -> Device {
    Device::from_env().unwrap()
}

fn file_with(contents: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, contents).unwrap();
    file
}

fn table_with(text: impl AsRef<[u8]>, set: impl FnOnce(&mut TableOptions)) -> Result<Table> {
    let mut options = TableOptions::default();
    set(&mut options);
    read_table_with(&device(), file_with(text), &options)
}

fn table(text: impl AsRef<[u8]>) -> Result<Table> {
    table_with(text, |_| {})
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, cause: &str) {
    let message = result.err().expect("an error").to_string();
    assert!(message.contains(cause), "{message:?} lacks {cause:?}");
}
