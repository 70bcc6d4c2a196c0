//! Builds `core` and `compiler_builtins` for the GPU. Unlike `-Zbuild-std`, it needs no network.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::compile::{TARGET, target_flags};
use crate::compiler::Compiler;
use crate::error::{At, Error, Result};
use crate::{Arch, tool};

pub const SOURCE_VARIABLE: &str = "RUST_SRC_PATH";

/// Each crate's name, root file and features.
const CRATES: [(&str, &str, &[&str]); 2] = [
    ("core", "core/src/lib.rs", &[]),
    (
        "compiler_builtins",
        "compiler-builtins/compiler-builtins/src/lib.rs",
        &["compiler-builtins", "mem", "unmangled-names"],
    ),
];

fn rust_source() -> Result<PathBuf> {
    let library = match env::var_os(SOURCE_VARIABLE) {
        Some(library) => PathBuf::from(library),
        None => {
            let sysroot = tool::run(
                tool::command("rustc").args(["--print", "sysroot"]),
                "asking rustc for its sysroot",
            )?;
            Path::new(sysroot.trim()).join("lib/rustlib/src/rust/library")
        }
    };
    if library.join(CRATES[0].1).is_file() {
        Ok(library)
    } else {
        Err(Error::NoRustSource { path: library })
    }
}

/// Returns the sysroot under `build_dir`, after building it if the compiler or the flags are new.
/// Each architecture's target folder is then emptied, as cargo would take what was built on the old
/// one to be fresh.
pub fn build(build_dir: &Path, compiler: &Compiler) -> Result<PathBuf> {
    let sysroot = build_dir.join("sysroot");
    let stamp_path = sysroot.join("stamp");
    let stamp = compiler.description.clone() + &target_flags().join(" ");
    if fs::read_to_string(&stamp_path).is_ok_and(|old| old == stamp) {
        return Ok(sysroot);
    }
    let library = rust_source()?;
    tool::write_if_changed(&stamp_path, "")?; // A build that is cut short must not pass for the old one.
    let libraries = sysroot.join("lib/rustlib").join(TARGET).join("lib");
    let dependents = Arch::ALL.map(|arch| build_dir.join(format!("{arch}/target")));
    for stale in dependents.iter().chain([&libraries]).filter(|folder| folder.exists()) {
        fs::remove_dir_all(stale).at(stale)?;
    }
    for (name, root, features) in CRATES {
        let mut rustc = tool::command("rustc");
        rustc.args(target_flags()).arg("--sysroot").arg(&sysroot);
        rustc.args(["--target", TARGET, "--edition=2024", "--crate-type=rlib", "-O"]);
        rustc.args(["-Zforce-unstable-if-unmarked", "--cap-lints=allow", "--crate-name", name]);
        rustc.args(features.iter().map(|feature| format!("--cfg=feature=\"{feature}\"")));
        rustc.arg("--out-dir").arg(&libraries);
        let task = format!("building `{name}` for the GPU from {}", library.display());
        tool::run(rustc.arg(library.join(root)), task).map_err(|error| {
            compiler.refusal(format!("{error}\nThat source must be of the same version"))
        })?;
    }
    tool::write_if_changed(&stamp_path, &stamp)?;
    Ok(sysroot)
}
