//! Compiles a crate of Rust kernels to PTX, from a build script, with the stable compiler.
//!
//! ```no_run
//! warpmat_builder::CudaBuilder::new("kernels").build().unwrap();
//! ```
//!
//! It builds `core` for the GPU from `rust-src`, builds the crate against that in a nested cargo,
//! checks the PTX, and splits it into one module a kernel, so that each loads on first use.

mod arch;
mod check;
mod compile;
mod error;
mod split;
mod sysroot;
mod tool;
mod wrapper;

use std::fmt::Write;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, thread};

pub use arch::Arch;
pub use error::Error;
use error::{At, Result};

const FILTER_VARIABLE: &str = "WARPMAT_ONLY_KERNELS";
const BUILD_DIR_VARIABLE: &str = "WARPMAT_BUILD_DIR";

/// A build of one kernel crate.
#[derive(Clone, Debug)]
pub struct CudaBuilder {
    crate_dir: PathBuf,
    out_dir: Option<PathBuf>,
    architectures: Vec<Arch>,
    filter: Option<String>,
}

/// What a build made.
#[derive(Clone, Debug)]
pub struct Ptx {
    kernels: Vec<KernelPtx>,
}

/// One kernel for one architecture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KernelPtx {
    /// The entry's name.
    pub name: String,
    /// What it was built for.
    pub arch: Arch,
    /// The file, a complete PTX module.
    pub path: PathBuf,
}

impl Ptx {
    /// Every kernel, once for each architecture.
    pub fn kernels(&self) -> impl Iterator<Item = &KernelPtx> {
        self.kernels.iter()
    }
}

impl CudaBuilder {
    /// A build of the crate in `crate_dir`, for every [`Arch`].
    pub fn new(crate_dir: impl AsRef<Path>) -> Self {
        Self {
            crate_dir: crate_dir.as_ref().to_owned(),
            out_dir: env::var_os("OUT_DIR").map(PathBuf::from),
            architectures: Arch::ALL.to_vec(),
            filter: env::var(FILTER_VARIABLE).ok(),
        }
    }

    /// Where to write. A build script's default is `OUT_DIR`.
    #[must_use]
    pub fn out_dir(self, dir: impl AsRef<Path>) -> Self {
        Self { out_dir: Some(dir.as_ref().to_owned()), ..self }
    }

    /// Builds for these architectures only.
    #[must_use]
    pub fn architectures(self, architectures: &[Arch]) -> Self {
        Self { architectures: architectures.to_vec(), ..self }
    }

    /// Builds only the kernels whose `module::path::entry` holds one of these comma-separated
    /// substrings, which is quicker while tuning. `WARPMAT_ONLY_KERNELS` does the same.
    #[must_use]
    pub fn only(self, filter: impl Into<String>) -> Self {
        Self { filter: Some(filter.into()), ..self }
    }

    /// Writes `ptx/sm_XX/NAME.ptx` for each kernel, and their index `kernels.rs`.
    ///
    /// Intermediate files go to the same folder, or to `WARPMAT_BUILD_DIR`, which builds may share.
    ///
    /// # Errors
    /// If `rust-src` is missing, the crate does not compile, or its PTX would not load or run right.
    pub fn build(self) -> Result<Ptx> {
        let out_dir = self.out_dir.as_ref().ok_or(Error::NoOutDir)?;
        let out_dir = std::path::absolute(out_dir).at(out_dir)?;
        let build_dir =
            env::var_os(BUILD_DIR_VARIABLE).map_or_else(|| out_dir.join("nvptx"), PathBuf::from);
        for variable in [FILTER_VARIABLE, BUILD_DIR_VARIABLE, sysroot::SOURCE_VARIABLE] {
            tool::tell_cargo(format_args!("rerun-if-env-changed={variable}"));
        }
        let kernels = thread::scope(|scope| {
            let build = |&arch| {
                let (builder, build_dir, out_dir) = (&self, &build_dir, &out_dir);
                scope.spawn(move || builder.build_for(arch, build_dir, out_dir))
            };
            let builds: Vec<_> = self.architectures.iter().map(build).collect();
            builds
                .into_iter()
                .map(|build| build.join().expect("a build thread panicked"))
                .collect::<Result<Vec<_>>>()
        })?;
        let ptx = Ptx { kernels: kernels.concat() };
        tool::write_if_changed(&out_dir.join("kernels.rs"), &index(&ptx))?;
        Ok(ptx)
    }

    fn build_for(&self, arch: Arch, build_dir: &Path, out_dir: &Path) -> Result<Vec<KernelPtx>> {
        let build_dir = build_dir.join(arch.to_string());
        fs::create_dir_all(&build_dir).at(&build_dir)?;
        let _lock = File::create(build_dir.join("lock"))
            .and_then(|file| file.lock().map(|()| file))
            .at(&build_dir)?;
        let sysroot = sysroot::build(&build_dir, arch)?;
        let wrapper = wrapper::generate(&build_dir, &self.crate_dir)?;
        let text = compile::to_ptx(&wrapper, &sysroot, arch, self.filter.as_deref())?;
        let write = |kernel: split::Kernel| {
            check::kernel(&kernel)?;
            let path =
                out_dir.join("ptx").join(arch.to_string()).join(format!("{}.ptx", kernel.name));
            tool::write_if_changed(&path, &kernel.module)?;
            Ok(KernelPtx { name: kernel.name, arch, path })
        };
        split::kernels(&text).into_iter().map(write).collect()
    }
}

/// The Rust expression that lists each kernel as `(name, compute capability, PTX)`.
fn index(ptx: &Ptx) -> String {
    let rows = ptx.kernels().fold(String::new(), |mut rows, KernelPtx { name, arch, path }| {
        let _ = writeln!(rows, "    ({name:?}, {}, include_str!({path:?})),", arch.number());
        rows
    });
    format!("&[\n{rows}]\n")
}
