//! What a build says where `cust` would find no root.

#[path = "../build.rs"]
#[allow(dead_code, reason = "its `main` is the build's")]
mod script;

use std::fs;

use script::complaint;

#[test]
fn a_missing_root_is_an_error_that_gives_the_readmes_setting() {
    let machine = tempfile::tempdir().unwrap();
    // As in WSL2, and on Debian before any setting.
    for folder in ["usr/lib/wsl/lib", "usr/lib64", "usr/local/cuda-13.0/bin"] {
        fs::create_dir_all(machine.path().join(folder)).unwrap();
    }
    let message = complaint(machine.path(), "").unwrap();
    assert!(message.lines().all(|line| line.starts_with("cargo::error=")), "{message}");
    assert!(message.contains(".cargo/config.toml") && message.contains("WSL2"), "{message}");
    assert_eq!(complaint(machine.path(), "/nowhere").as_ref(), Some(&message));

    let setting =
        message.lines().find_map(|line| line.split_once("CUDA_LIBRARY_PATH = ")).unwrap().1;
    let readme = include_str!("../../../README.md");
    assert!(readme.contains(&format!("CUDA_LIBRARY_PATH = {setting}")));
    assert_eq!(complaint(machine.path(), setting.trim_matches('"')), None);
}

#[test]
fn a_toolkit_needs_no_setting() {
    for folder in ["opt/cuda/lib64", "usr/local/cuda/lib64", "usr/local/cuda-13.0/lib64"] {
        let machine = tempfile::tempdir().unwrap();
        fs::create_dir_all(machine.path().join(folder)).unwrap();
        assert_eq!(complaint(machine.path(), ""), None, "{folder}");
    }
}
