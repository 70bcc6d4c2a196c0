//! Builds `core` and `compiler_builtins` for the GPU. Unlike `-Zbuild-std`, it needs no network.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs};

use crate::compile::{TARGET, target_flags};
use crate::compiler::Compiler;
use crate::error::{At, Error, Result};
use crate::{Arch, tool};

pub const SOURCE_VARIABLE: &str = "RUST_SRC_PATH";

struct Crate {
    name: &'static str,
    root: &'static str,
    flags: &'static [&'static str],
}

const CRATES: [Crate; 2] = [
    Crate { name: "core", root: "core/src/lib.rs", flags: &[] },
    Crate {
        name: "compiler_builtins",
        root: "compiler-builtins/compiler-builtins/src/lib.rs",
        flags: &[
            "--cfg=feature=\"compiler-builtins\"",
            "--cfg=feature=\"mem\"",
            "--cfg=feature=\"unmangled-names\"",
        ],
    },
];

/// It claims to bring an allocator, so that rustc asks no kernel crate for one.
const ALLOC: Crate = Crate {
    name: "alloc",
    root: "alloc/src/lib.rs",
    flags: &["-Zcrate-attr=default_lib_allocator"],
};

fn rust_source() -> Result<PathBuf> {
    let sysroot = tool::run(
        tool::command("rustc").args(["--print", "sysroot"]),
        "asking rustc for its sysroot",
    )?;
    let own = Path::new(sysroot.trim()).join("lib/rustlib/src/rust/library");
    choose_source(own, env::var_os(SOURCE_VARIABLE).map(PathBuf::from))
}

/// The compiler's own comes first: an editor may have named that of another compiler.
fn choose_source(own: PathBuf, named: Option<PathBuf>) -> Result<PathBuf> {
    let has_core = |library: &Path| library.join(CRATES[0].root).is_file();
    let library = named.filter(|_| !has_core(&own)).unwrap_or(own);
    if has_core(&library) { Ok(library) } else { Err(Error::NoRustSource { path: library }) }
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
    let libraries = libraries(&sysroot);
    let dependents = Arch::ALL.map(|arch| build_dir.join(format!("{arch}/target")));
    for stale in dependents.iter().chain([&libraries]).filter(|folder| folder.exists()) {
        fs::remove_dir_all(stale).at(stale)?;
    }
    CRATES.iter().try_for_each(|it| it.build(&library, &sysroot, compiler))?;
    tool::write_if_changed(&stamp_path, &stamp)?;
    Ok(sysroot)
}

/// Lets a crate that names `alloc` compile. No allocator stands behind it, so a kernel that allocates is refused.
pub fn add_alloc(sysroot: &Path, compiler: &Compiler) -> Result<()> {
    // The builds for all architectures miss it at once.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    if libraries(sysroot).join("liballoc.rlib").exists() {
        return Ok(());
    }
    ALLOC.build(&rust_source()?, sysroot, compiler)
}

fn libraries(sysroot: &Path) -> PathBuf {
    sysroot.join("lib/rustlib").join(TARGET).join("lib")
}

impl Crate {
    fn build(&self, library: &Path, sysroot: &Path, compiler: &Compiler) -> Result<()> {
        let mut rustc = tool::command("rustc");
        rustc.args(target_flags()).arg("--sysroot").arg(sysroot);
        rustc.args(["--target", TARGET, "--edition=2024", "--crate-type=rlib", "-O"]);
        rustc.args([
            "-Zforce-unstable-if-unmarked",
            "--cap-lints=allow",
            "--crate-name",
            self.name,
        ]);
        rustc.args(self.flags).arg("--out-dir").arg(libraries(sysroot));
        let task = format!("building `{}` for the GPU from {}", self.name, library.display());
        tool::run(rustc.arg(library.join(self.root)), task).map(drop).map_err(|error| {
            compiler.refusal(format!("{error}\nThat source must be of the same version"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_compilers_own_source_wins_and_a_missing_one_is_named_with_its_cure() {
        let folder = tempfile::tempdir().unwrap();
        let [own, named, nowhere] =
            ["own", "named", "nowhere"].map(|name| folder.path().join(name));
        for library in [&own, &named] {
            tool::write_if_changed(&library.join(CRATES[0].root), "").unwrap();
        }
        assert_eq!(choose_source(own.clone(), Some(named.clone())).unwrap(), own);
        assert_eq!(choose_source(nowhere.clone(), Some(named.clone())).unwrap(), named);
        let message = choose_source(nowhere, Some("/no/library".into())).unwrap_err().to_string();
        assert!(
            message.contains("/no/library") && message.contains("rustup component add rust-src")
        );
    }
}
