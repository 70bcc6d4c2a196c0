//! A write reaches what its path stands for, in the form that the name promises.

use std::fs;
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::path::Path;
use std::process::Command;

use warpmat::Result;
use warpmat::io::{MAX_LINE_BYTES, NO_HEADER, read_npy, read_table, write_npy, write_table};

use super::{assert_refused, device, file_with};
use crate::common::skip;

const LONGER_THAN_THE_TABLE: &str = "the old contents";

fn write_one(path: impl AsRef<Path>) -> Result<()> {
    write_table(path, NO_HEADER, &device().matrix([1, 1], &[1.0]).unwrap())
}

fn contents(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn an_ordinary_file_is_replaced_in_one_step_and_keeps_its_links_and_permissions() {
    let (file, folder) = (file_with("old"), tempfile::tempdir().unwrap());
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    let (link, mut reader) = (folder.path().join("link"), fs::File::open(&file).unwrap());
    symlink(&file, &link).unwrap();
    write_one(&link).unwrap();
    assert_eq!(contents(&file), "1.0\n");
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(std::io::read_to_string(&mut reader).unwrap(), "old");
}

#[test]
fn a_dangling_link_gets_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("link");
    symlink("absent", &link).unwrap();
    write_one(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(contents(folder.path().join("absent")), "1.0\n");
}

#[test]
fn a_hard_link_is_written_through_once_all_is_ready() {
    let (file, folder) = (file_with(LONGER_THAN_THE_TABLE), tempfile::tempdir().unwrap());
    let link = folder.path().join("link");
    fs::hard_link(&file, &link).unwrap();
    let m = device().matrix([1, 1], &[1.0]).unwrap();
    assert_refused(write_table(&link, &[&"a".repeat(MAX_LINE_BYTES)], &m), "limit");
    assert_eq!(contents(&file), LONGER_THAN_THE_TABLE);
    write_one(&link).unwrap();
    assert_eq!(contents(&file), "1.0\n");
}

#[test]
fn a_file_keeps_its_owner() {
    const NOBODY: u32 = 65534;
    let file = file_with(LONGER_THAN_THE_TABLE);
    if chown(&file, Some(NOBODY), None).is_err() {
        return skip("it needs the right to give a file away");
    }
    write_one(&file).unwrap();
    assert_eq!((fs::metadata(&file).unwrap().uid(), &*contents(&file)), (NOBODY, "1.0\n"));
}

#[test]
fn redirected_output_keeps_what_came_before_and_after() {
    const IS_CHILD: &str = "WARPMAT_TEST_CHILD";
    if std::env::var_os(IS_CHILD).is_some() {
        return write_one("/dev/stdout").unwrap();
    }
    let file = file_with("");
    let status = Command::new(std::env::current_exe().unwrap())
        .args([std::thread::current().name().unwrap(), "--exact"])
        .env(IS_CHILD, "1")
        .stdout(file.reopen().unwrap())
        .status();
    let printed = contents(&file);
    let places = ["running 1 test", "1.0\n", "1 passed"].map(|part| printed.find(part));
    assert!(status.unwrap().success() && places[0].is_some() && places.is_sorted(), "{printed}");
}

#[test]
fn a_name_that_says_gzip_gets_it_and_a_plain_file_of_that_name_opens() {
    let (dev, folder) = (device(), tempfile::tempdir().unwrap());
    let [text, array] = ["x.csv.gz", "x.npy.GZ"].map(|name| folder.path().join(name));
    let m = dev.matrix([1, 2], &[1.0, 2.5]).unwrap();
    write_table(&text, &["a", "b"], &m).unwrap();
    write_npy(&array, &m).unwrap();
    for is_packed in [true, false] {
        assert_eq!(read_table(&dev, &text).unwrap().values.to_vec().unwrap(), [1.0, 2.5]);
        assert_eq!(read_npy::<f64>(&dev, &array).unwrap().to_vec().unwrap(), [1.0, 2.5]);
        for path in [&text, &array].into_iter().filter(|_| is_packed) {
            let mut plain = Vec::new();
            flate2::read::GzDecoder::new(&fs::read(path).unwrap()[..])
                .read_to_end(&mut plain)
                .unwrap();
            fs::write(path, plain).unwrap();
        }
    }
    assert_eq!(contents(&text), "\"a\",\"b\"\n1.0,2.5\n");
    assert_refused(write_one(folder.path().join("x.csv.xz")), "`.gz`");
}

#[test]
fn truncated_gzip_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("x.gz");
    write_one(&path).unwrap();
    let packed = fs::read(&path).unwrap();
    fs::write(&path, &packed[..packed.len() - 4]).unwrap();
    assert_refused(read_table(&device(), &path), "x.gz");
}
