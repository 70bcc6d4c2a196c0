//! Tools that Rust does not bring, fetched on first use from conda-forge into target/tools.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::{env, fmt, fs};

use crate::process::{Run, command, say};
use crate::{Result, in_workspace};

/// The error for a tool that is not here and cannot be fetched. It makes a check skip, not fail.
#[derive(Debug)]
pub struct Missing(pub String);

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Missing {}

/// A conda environment of its own, so that a chore fetches only what it uses.
struct Prefix {
    name: &'static str,
    packages: &'static [&'static str],
    with_dependencies: bool,
}

const RUST_SRC: Prefix =
    Prefix { name: "rust-src", packages: &["rust-src=1.95.0"], with_dependencies: false };

const CUDA: Prefix = Prefix {
    name: "cuda",
    packages: &["cuda-nvcc-tools=13.0", "cuda-cuobjdump=13.0", "cuda-nvdisasm=13.0"],
    with_dependencies: false,
};

const DRIVER: Prefix = Prefix {
    name: "driver",
    packages: &["cuda-driver-dev_linux-64=13.0"],
    with_dependencies: false,
};

const PYTHON: Prefix = Prefix {
    name: "python",
    packages: &["python=3.12", "ruff=0.16", "mypy=1.20", "numpy=2"],
    with_dependencies: true,
};

/// Steps run side by side, and two may want the same tool.
static FETCHING: Mutex<()> = Mutex::new(());

impl Prefix {
    fn fetch(&self) -> Result<PathBuf> {
        let _turn = FETCHING.lock();
        let folder = in_workspace("target/tools").join(self.name);
        // Written last, so that an interrupted fetch or a changed list starts afresh.
        let receipt = folder.join("fetched");
        let wanted = self.packages.join(" ");
        if fs::read_to_string(&receipt).is_ok_and(|fetched| fetched == wanted) {
            return Ok(folder);
        }
        if command("micromamba").arg("--version").capture().is_err() {
            let cure = "put micromamba on PATH (the mamba project's manual says how to install it)";
            return Err(Missing(format!("cannot fetch {wanted}: {cure}")).into());
        }
        say(&format!("Fetching {wanted}"));
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        command("micromamba")
            .args("create --quiet --yes --override-channels --channel conda-forge".split(' '))
            .args((!self.with_dependencies).then_some("--no-deps"))
            .arg("--prefix")
            .arg(&folder)
            .args(self.packages)
            .capture()
            .map_err(|error| Missing(format!("cannot fetch {wanted}: {error}")))?;
        fs::write(receipt, wanted)?;
        Ok(folder)
    }
}

/// Sees to the source of `core`, which kernels are built against. Returns the value that
/// `RUST_SRC_PATH` must be given, if the builder would not find it otherwise.
pub fn rust_src() -> Result<Option<PathBuf>> {
    const LIBRARY: &str = "lib/rustlib/src/rust/library";
    let sysroot = command("rustc").args(["--print", "sysroot"]).read()?;
    let own = Path::new(sysroot.trim()).join(LIBRARY);
    if own.exists() || env::var_os("RUST_SRC_PATH").is_some() {
        return Ok(None);
    }
    let mut rustup = command("rustup");
    let added = {
        let _turn = FETCHING.lock();
        rustup.args(["component", "add", "rust-src"]).capture()
    };
    if added.is_ok() && own.exists() {
        return Ok(None);
    }
    Ok(Some(RUST_SRC.fetch()?.join(LIBRARY)))
}

/// The path of `ptxas`, `cuobjdump` or `nvdisasm`.
pub fn cuda(program: &str) -> Result<PathBuf> {
    Ok(CUDA.fetch()?.join("bin").join(program))
}

/// The path of `ruff` or `mypy`.
pub fn python(program: &str) -> Result<PathBuf> {
    Ok(PYTHON.fetch()?.join("bin").join(program))
}

/// A folder with a libcuda that programs can link and load, and that finds no GPU.
pub fn stub_driver() -> Result<PathBuf> {
    let folder = DRIVER.fetch()?.join("targets/x86_64-linux/lib/stubs");
    let loaded_as = folder.join("libcuda.so.1");
    let _turn = FETCHING.lock();
    if !loaded_as.exists() {
        symlink("libcuda.so", loaded_as)?;
    }
    Ok(folder)
}

/// Whether the system can build and run the feature `mpi`.
pub fn require_mpi() -> Result {
    static LACKING: LazyLock<Option<&str>> = LazyLock::new(|| {
        let fails = |program: &&str| command(program).arg("--version").capture().is_err();
        let libraries = command("/sbin/ldconfig").arg("-p").read().unwrap_or_default();
        let has_libclang = libraries.contains("libclang") || env::var_os("LIBCLANG_PATH").is_some();
        ["mpirun", "mpicc"].into_iter().find(fails).or((!has_libclang).then_some("libclang"))
    });
    let Some(what) = *LACKING else { return Ok(()) };
    Err(Missing(format!("there is no {what}: install the packages that .ci/run lists")).into())
}

/// Warpmat's features, other than `cuda`, that the system can build.
pub fn host_features() -> &'static str {
    if require_mpi().is_ok() { "arrow,fft,sparse,mpi" } else { "arrow,fft,sparse" }
}

/// Whether this machine has an NVIDIA GPU with a working driver.
pub fn has_gpu() -> bool {
    let listing = command("nvidia-smi").arg("--list-gpus").capture();
    listing.is_ok_and(|output| output.stdout.starts_with(b"GPU"))
}
