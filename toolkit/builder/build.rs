//! With the feature `check-cust`, says what to add where the build script of `cust` would stop with a bare panic.
//!
//! The check is here as cargo runs this script before that one: it needs no other crate, and more wait for it.
//! warpmat's own script would come too late.

use std::path::{Path, PathBuf};
use std::{env, fs};

const VARIABLE: &str = "CUDA_LIBRARY_PATH";

const CURE: &str = r#"warpmat links the NVIDIA driver through `cust`, which finds no CUDA toolkit and no folder in CUDA_LIBRARY_PATH that holds lib64/.
No toolkit is needed. On Linux, in a container or in WSL2, put this in your project's .cargo/config.toml, or set it in the environment:

[env]
CUDA_LIBRARY_PATH = "/usr:/usr/local/nvidia"

In WSL2 the driver comes from Windows: install none in Linux."#;

/// The roots that `cust` 0.3 tries, and what it asks of one. Absolute paths start at `machine`.
fn cust_finds_a_root(machine: &Path, named: &str) -> bool {
    let on_machine =
        |path: &str| path.strip_prefix('/').map_or(PathBuf::from(path), |it| machine.join(it));
    let local = fs::read_dir(on_machine("/usr/local")).into_iter().flatten().flatten();
    let versioned = local.filter(|it| it.file_name().to_string_lossy().starts_with("cuda-"));
    let will_do = |root: &Path| {
        root.join("lib64").is_dir() || root.join("targets/x86_64-linux/include/cuda.h").is_file()
    };
    let fixed = named.split(':').chain(["/opt/cuda", "/usr/local/cuda"]).map(on_machine);
    fixed.chain(versioned.map(|it| it.path())).any(|root| will_do(&root))
}

/// What to tell cargo, given the variable's value.
pub(crate) fn complaint(machine: &Path, named: &str) -> Option<String> {
    let errors = CURE.lines().map(|line| format!("cargo::error={line}\n"));
    (!cust_finds_a_root(machine, named)).then(|| errors.collect())
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if cfg!(all(feature = "check-cust", target_os = "linux")) && env::var_os("DOCS_RS").is_none() {
        println!("cargo::rerun-if-env-changed={VARIABLE}");
        let named = env::var(VARIABLE).unwrap_or_default();
        print!("{}", complaint(Path::new("/"), &named).unwrap_or_default());
    }
}
