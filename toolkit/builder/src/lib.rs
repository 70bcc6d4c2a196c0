//! Compiles a crate of Rust kernels to PTX, from a build script, with the stable compiler.
//!
//! ```no_run
//! warpmat_builder::CudaBuilder::new(".").build().unwrap();
//! ```
//!
//! It builds `core` for the GPU from `rust-src`, builds the crate against that in a nested cargo,
//! checks the PTX, and splits it into one module a kernel, so that each loads on first use.

mod arch;
mod check;
mod compile;
mod error;
mod frame;
mod module;
mod output;
mod split;
mod sysroot;
mod tool;
mod wrapper;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, thread};

pub use arch::Arch;
pub use error::Error;
use error::{At, Result};
use module::Module;
pub use output::{KernelPtx, Ptx};
use split::Part;

const FILTER_VARIABLE: &str = "WARPMAT_ONLY_KERNELS";
const BUILD_DIR_VARIABLE: &str = "WARPMAT_BUILD_DIR";

/// A build of one kernel crate.
#[derive(Clone, Debug)]
pub struct CudaBuilder {
    crate_dir: PathBuf,
    out_dir: Option<PathBuf>,
    architectures: Vec<Arch>,
    filter: Option<String>,
    copy: Option<PathBuf>,
}

impl CudaBuilder {
    /// A build of the crate in `crate_dir`, for every [`Arch`].
    pub fn new(crate_dir: impl AsRef<Path>) -> Self {
        Self {
            crate_dir: crate_dir.as_ref().to_owned(),
            out_dir: env::var_os("OUT_DIR").map(PathBuf::from),
            architectures: Arch::ALL.to_vec(),
            filter: env::var(FILTER_VARIABLE).ok(),
            copy: None,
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

    /// Also writes all kernels to this file, as one PTX module for the oldest architecture built.
    #[must_use]
    pub fn copy_to(self, file: impl AsRef<Path>) -> Self {
        Self { copy: Some(file.as_ref().to_owned()), ..self }
    }

    /// Writes `ptx/sm_XX/NAME.ptx` for each kernel, and their index `kernels.rs`. When a crate's
    /// build script builds that very crate, each kernel's handle holds its PTX.
    ///
    /// Intermediate files go to the same folder, or to `WARPMAT_BUILD_DIR`, which builds may share.
    ///
    /// # Errors
    /// If `rust-src` is missing, the crate does not compile, or its PTX would not load or run right.
    pub fn build(self) -> Result<Ptx> {
        for variable in [FILTER_VARIABLE, BUILD_DIR_VARIABLE, sysroot::SOURCE_VARIABLE] {
            tool::tell_cargo(format_args!("rerun-if-env-changed={variable}"));
        }
        // A crate that builds itself has its build script run again by the nested build.
        if env::var("TARGET").is_ok_and(|target| target == compile::TARGET) {
            return Ok(Ptx::default());
        }
        let out_dir = self.out_dir.as_ref().ok_or(Error::NoOutDir)?;
        let out_dir = std::path::absolute(out_dir).at(out_dir)?;
        let build_dir =
            env::var_os(BUILD_DIR_VARIABLE).map_or_else(|| out_dir.join("nvptx"), PathBuf::from);
        let ptx = thread::scope(|scope| {
            let build = |&arch| {
                let (builder, build_dir, out_dir) = (&self, &build_dir, &out_dir);
                scope.spawn(move || builder.build_for(arch, build_dir, out_dir))
            };
            let builds: Vec<_> = self.architectures.iter().map(build).collect();
            builds.into_iter().try_fold(Ptx::default(), |all, build| {
                build.join().expect("a build thread panicked").map(|ptx| all.join(ptx))
            })
        })?;
        ptx.warnings().for_each(|warning| tool::tell_cargo(format_args!("warning={warning}")));
        ptx.write_table(&out_dir.join("kernels.rs"))?;
        if self.builds_own_crate() {
            ptx.embed(&out_dir.join("tables"))?;
        }
        Ok(ptx)
    }

    fn builds_own_crate(&self) -> bool {
        let own = env::var_os("CARGO_MANIFEST_DIR").and_then(|dir| fs::canonicalize(dir).ok());
        own.is_some() && own == self.crate_dir.canonicalize().ok()
    }

    fn build_for(&self, arch: Arch, build_dir: &Path, out_dir: &Path) -> Result<Ptx> {
        let module = self.compile(arch, &build_dir.join(arch.to_string()))?;
        let (folder, mut ptx) = (out_dir.join("ptx").join(arch.to_string()), Ptx::default());
        for entry in module.entries() {
            let part = Part::new(&module, vec![entry]);
            check::kernel(entry, &part)?;
            ptx.warnings.extend(check::local_memory(entry, &part));
            let path = folder.join(format!("{}.ptx", entry.name));
            tool::write_if_changed(&path, &part.text())?;
            ptx.kernels.push(KernelPtx { name: entry.name.clone(), arch, path });
        }
        let is_oldest = self.architectures.iter().all(|other| other.number() >= arch.number());
        if let (true, Some(file)) = (is_oldest, &self.copy) {
            tool::write_if_changed(file, &Part::new(&module, module.entries().collect()).text())?;
        }
        Ok(ptx)
    }

    fn compile(&self, arch: Arch, build_dir: &Path) -> Result<Module> {
        fs::create_dir_all(build_dir).at(build_dir)?;
        let _lock = File::create(build_dir.join("lock"))
            .and_then(|file| file.lock().map(|()| file))
            .at(build_dir)?;
        let sysroot = sysroot::build(build_dir, arch)?;
        let wrapper = wrapper::generate(build_dir, &self.crate_dir)?;
        let emit = |kind| compile::emit(kind, &wrapper, &sysroot, arch, self.filter.as_deref());
        let mut module = Module::parse(&emit("asm")?);
        module.items.iter_mut().for_each(frame::drop_if_unread);
        if check::has_core_atomics(&module) {
            check::atomic_orderings(&emit("llvm-ir")?)?;
        }
        Ok(module)
    }
}
