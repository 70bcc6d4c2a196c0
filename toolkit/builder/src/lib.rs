//! Compiles a crate of Rust kernels to PTX, from a build script, with the stable compiler.
//!
//! The `build.rs` of a crate whose library holds `#[kernel]` functions needs one call. Each kernel's
//! handle then holds its PTX:
//!
//! ```no_run
//! warpmat_builder::CudaBuilder::new(".").build()?;
//! # Ok::<(), warpmat_builder::Error>(())
//! ```
//!
//! It builds `core` for the GPU from `rust-src`, builds the crate against that in a nested cargo,
//! checks the PTX, and splits it into one module a kernel, so that each loads on first use. The
//! outer build's `RUSTFLAGS` and profile do not reach the kernels, which are always optimised. Its settings, vendored
//! sources, linker, `--locked` and `--offline` do.
//!
//! # Environment variables
//!
//! | Variable | Meaning |
//! |---|---|
//! | `RUST_SRC_PATH` | The `library/` folder of `rust-src`. It counts only if the compiler has none of its own |
//! | `WARPMAT_ONLY_KERNELS` | The filter of [`CudaBuilder::only`], for every crate. Give an editor `none` |
//! | `WARPMAT_BUILD_DIR` | The folder of intermediate files, which builds may share. The default is `nvptx/` in cargo's target folder |
//!
//! On docs.rs, which sets `DOCS_RS`, no kernel is built.

mod arch;
mod build_args;
mod check;
mod compile;
mod compiler;
mod error;
mod fast_math;
mod frame;
#[doc(hidden)]
pub mod inline;
mod invocation;
mod kernel;
mod local_swap;
mod lock;
mod module;
mod orderings;
mod outer;
mod output;
mod remainder;
mod rust_cuda;
mod spaces;
mod split;
mod sysroot;
mod tool;
mod wrapper;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, thread};

pub use arch::Arch;
use build_args::BuildArgs;
use compiler::Compiler;
pub use error::Error;
use error::{At, Result};
use fast_math::FastMath;
use invocation::Invocation;
use kernel::Kernel;
use module::Module;
pub use output::{KernelPtx, Ptx};
pub use rust_cuda::{CudaBuilderError, DebugInfo, NvvmArch};
use split::Part;
use wrapper::Wrapper;

const FILTER_VARIABLE: &str = "WARPMAT_ONLY_KERNELS";
const BUILD_DIR_VARIABLE: &str = "WARPMAT_BUILD_DIR";
const DOCS_VARIABLE: &str = "DOCS_RS";
/// The filter that spares the whole build.
const NO_KERNELS: &str = "none";

/// A build of one kernel crate.
///
/// This `build.rs` compiles another crate to one file, for `include_str!` and any CUDA binding:
///
/// ```no_run
/// use warpmat_builder::{Arch, CudaBuilder};
///
/// let file = std::env::var("OUT_DIR")? + "/kernels.ptx";
/// CudaBuilder::new("../kernels").architectures(&[Arch::Sm90]).copy_to(file).build()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is built until `build` is called"]
pub struct CudaBuilder {
    crate_dir: PathBuf,
    out_dir: Option<PathBuf>,
    architectures: Vec<Arch>,
    features: Vec<String>,
    filter: Option<String>,
    specialised: Option<String>,
    copy: Option<PathBuf>,
    embeds: bool,
    build_args: Vec<String>,
    has_debug_checks: bool,
    fast_math: FastMath,
    final_module: Option<PathBuf>,
    emits_ir: bool,
    emits_bitcode: bool,
    is_for_optix: bool,
}

impl CudaBuilder {
    /// A build of the library of the package in `crate_dir`, with its default features. In a build
    /// script, `"."` is the script's own package.
    pub fn new(crate_dir: impl AsRef<Path>) -> Self {
        Self {
            crate_dir: crate_dir.as_ref().to_owned(),
            out_dir: env::var_os("OUT_DIR").map(PathBuf::from),
            architectures: Arch::ALL.to_vec(),
            features: Vec::new(),
            filter: env::var(FILTER_VARIABLE).ok(),
            specialised: None,
            copy: None,
            embeds: false,
            build_args: Vec::new(),
            has_debug_checks: false,
            fast_math: FastMath::default(),
            final_module: None,
            emits_ir: false,
            emits_bitcode: false,
            is_for_optix: false,
        }
    }

    /// Where to write the PTX. A build script's default is `OUT_DIR`.
    pub fn out_dir(self, dir: impl AsRef<Path>) -> Self {
        Self { out_dir: Some(dir.as_ref().to_owned()), ..self }
    }

    /// Builds for these architectures only, not for every [`Arch`].
    pub fn architectures(self, architectures: &[Arch]) -> Self {
        let wanted = Arch::ALL.into_iter().filter(|arch| architectures.contains(arch));
        Self { architectures: wanted.collect(), ..self }
    }

    /// Turns on these features of the crate, beside its default ones.
    pub fn features(self, features: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { features: features.into_iter().map(Into::into).collect(), ..self }
    }

    /// Builds only the kernels whose `module::path::entry` holds one of these comma-separated
    /// substrings, which is quicker while tuning. With `none`, it compiles nothing and needs no
    /// `rust-src`. A kernel that was left out gives an error when it is launched on a GPU.
    pub fn only(self, filter: impl Into<String>) -> Self {
        Self { filter: Some(filter.into()), ..self }
    }

    /// Writes all kernels to this file, as one PTX module for the oldest architecture built.
    pub fn copy_to(self, file: impl AsRef<Path>) -> Self {
        Self { copy: Some(file.as_ref().to_owned()), ..self }
    }

    /// Gives the PTX to the build script's own package, which lists the other's kernels. It is no API.
    #[doc(hidden)]
    pub fn embedded(self) -> Self {
        Self { embeds: true, ..self }
    }

    /// Compiles only these kernels, named as for [`only`](Self::only), once for each architecture. The
    /// others are compiled once for all, and refused if they ask which it is. It is no API, and goes
    /// only with [`build_each`](Self::build_each).
    #[doc(hidden)]
    pub fn specialising(self, filter: impl Into<String>) -> Self {
        Self { specialised: Some(filter.into()), ..self }
    }

    /// Compiles and checks the kernels, and returns the file that has them all, as one PTX module for the
    /// oldest architecture: that of [`copy_to`](Self::copy_to), or one in the [`out_dir`](Self::out_dir).
    /// When a package's build script builds that very package, each kernel's handle holds its PTX, for
    /// every architecture.
    ///
    /// In a build script it also shows its warnings, and has cargo run the script again when a
    /// source of the kernels changes.
    ///
    /// # Errors
    /// If `rust-src` is missing, the compiler is of a kind unknown to it, the crate does not compile, or
    /// its PTX would not load or run right.
    /// Also if no architecture is chosen or, outside a build script, no [`out_dir`](Self::out_dir).
    pub fn build(mut self) -> Result<PathBuf> {
        let file = match self.copy.take() {
            Some(file) => file,
            None => {
                let package = wrapper::package_name(&self.crate_dir.join("Cargo.toml"))?;
                self.absolute_out_dir()?.join(format!("ptx/{package}.ptx"))
            }
        };
        if !self.fills_handles() {
            self.architectures.truncate(1);
        }
        self.copy_to(&file).build_each().map(|_| file)
    }

    /// As [`build`](Self::build), but writes and lists a PTX file for each kernel and each architecture.
    ///
    /// # Errors
    /// As for [`build`](Self::build).
    pub fn build_each(self) -> Result<Ptx> {
        let watched =
            [FILTER_VARIABLE, BUILD_DIR_VARIABLE, DOCS_VARIABLE, sysroot::SOURCE_VARIABLE];
        for variable in watched {
            tool::tell_cargo(format_args!("rerun-if-env-changed={variable}"));
        }
        let lacks = |problem: &str| Error::Options { problem: problem.to_owned() };
        if self.architectures.is_empty() {
            return Err(lacks("give `CudaBuilder::architectures` at least one"));
        }
        if self.is_for_optix {
            return Err(lacks("OptiX programs cannot be built: drop `CudaBuilder::optix`"));
        }
        let out_dir = self.absolute_out_dir()?;

        // A crate that builds itself has its build script run again by the nested build.
        if env::var("TARGET").is_ok_and(|target| target == compile::TARGET) {
            return Ok(Ptx::empty());
        }
        let ptx = if self.wants_no_kernels() {
            self.copy.iter().try_for_each(|file| tool::write_if_changed(file, ""))?;
            Ptx::empty()
        } else {
            self.build_all(&out_dir)?
        };
        ptx.warnings().for_each(|warning| tool::tell_cargo(format_args!("warning={warning}")));
        ptx.write_table(&out_dir.join("kernels.rs"))?;
        if self.fills_handles() {
            ptx.embed(&out_dir.join("tables"))?;
        }
        Ok(ptx)
    }

    fn absolute_out_dir(&self) -> Result<PathBuf> {
        let problem = "outside a build script, name a folder with `CudaBuilder::out_dir`";
        let out_dir =
            self.out_dir.as_ref().ok_or(Error::Options { problem: problem.to_owned() })?;
        std::path::absolute(out_dir).at(out_dir)
    }

    fn wants_no_kernels(&self) -> bool {
        self.filter.as_deref() == Some(NO_KERNELS) || env::var_os(DOCS_VARIABLE).is_some()
    }

    fn fills_handles(&self) -> bool {
        let own = env::var_os("CARGO_MANIFEST_DIR").and_then(|dir| fs::canonicalize(dir).ok());
        self.embeds || own.is_some() && own == self.crate_dir.canonicalize().ok()
    }

    fn build_all(&self, out_dir: &Path) -> Result<Ptx> {
        let builds = self.compile_all(out_dir)?;
        let mut ptx = Ptx::empty();
        for &arch in &self.architectures {
            for kernel in kernel::choose(&builds, arch)? {
                let path = out_dir.join(format!("ptx/{arch}/{}.ptx", kernel.name));
                tool::write_if_changed(&path, &split::retargeted(&kernel.text, arch))?;
                ptx.warnings.extend(kernel.warning.clone());
                ptx.kernels.push(KernelPtx { name: kernel.name.clone(), arch, path });
            }
        }
        Ok(ptx)
    }

    /// Runs a nested cargo for each architecture. Unless they share out the kernels, the first tells whether others are needed.
    fn compile_all(&self, out_dir: &Path) -> Result<Vec<Kernel>> {
        let arguments = &BuildArgs::parse(&self.build_args, &self.crate_dir)?;
        let outer = &Invocation::get().with(&arguments.for_cargo);
        let build_dir = &build_dir(out_dir)?;
        let _lock = lock(build_dir)?;
        let compiler = &Compiler::probe(build_dir)?;
        let sysroot = &sysroot::build(build_dir, compiler)?;
        let shared = self.specialised.as_ref().filter(|_| self.filter.is_none());
        let compile = &|index: usize| -> Result<Vec<Kernel>> {
            let (arch, count) = (self.architectures[index], self.architectures.len());
            let folder = build_dir.join(arch.to_string());
            let mut wrapper = Wrapper::of_folder(&self.crate_dir, out_dir)?;
            let features = [&self.features[..], &arguments.features].concat();
            wrapper.dependency.insert("features".to_owned(), features.into());
            wrapper
                .dependency
                .insert("default-features".to_owned(), arguments.keeps_defaults.into());
            let cargo = compile::Cargo {
                compiler,
                sysroot,
                wrapper: &wrapper.write_program(&folder, self.crate_flags())?,
                outer,
                workspace: wrapper.workspace.as_deref(),
                target_dir: &folder.join("target"),
                arch,
                filter: self.filter.as_deref(),
                share: shared.map(|names| format!("{index}/{count},{names}")),
            };
            let mut module = cargo.module()?;
            module.items.iter_mut().for_each(|item| self.fast_math.apply(item));
            let kernels = module.entries().map(|entry| Kernel::new(&module, entry, arch));
            let kernels = kernels.collect::<Result<_>>()?;
            if index == 0 {
                self.write_whole(&cargo, &module, out_dir)?;
            }
            Ok(kernels)
        };
        let first = shared.is_none().then(|| compile(0)).transpose()?;
        let rest = match &first {
            None => 0..self.architectures.len(),
            Some(kernels) if kernels.iter().all(Kernel::suits_all) => 0..0,
            Some(_) => 1..self.architectures.len(),
        };
        let builds: Result<Vec<Vec<_>>> = thread::scope(|scope| {
            let start = |index| scope.spawn(move || compile(index));
            let builds: Vec<_> = rest.map(start).collect();
            builds.into_iter().map(|build| build.join().expect("a build thread panicked")).collect()
        });
        Ok(first.into_iter().chain(builds?).flatten().collect())
    }

    /// The flags of the kernel crate alone.
    fn crate_flags(&self) -> Vec<String> {
        // Any build of a kernel may serve any architecture, so all must see the same.
        let mut flags = NvvmArch::feature_flags(self.architectures[0]);
        if self.has_debug_checks {
            flags.extend(["-Cdebug-assertions=on", "-Coverflow-checks=on"].map(str::to_owned));
        }
        flags
    }

    /// Writes the files that hold all kernels.
    fn write_whole(
        &self,
        cargo: &compile::Cargo<'_>,
        module: &Module,
        out_dir: &Path,
    ) -> Result<()> {
        if let Some(file) = &self.copy {
            for export in module.exports() {
                check::kernel(export, &Part::new(module, vec![export]))?;
            }
            let all = Part::whole(module);
            tool::write_if_changed(file, &split::retargeted(&all.text(), cargo.arch))?;
        }
        let module_file = self.copy.clone().unwrap_or_else(|| out_dir.join("kernels"));
        let beside = |extension| module_file.with_extension(extension);
        let wanted = [
            ("llvm-ir", self.final_module.clone()),
            ("llvm-ir", self.emits_ir.then(|| beside("ll"))),
            ("llvm-bc", self.emits_bitcode.then(|| beside("bc"))),
        ];
        for (kind, file) in wanted {
            if let Some(file) = file {
                let emitted = cargo.emit(kind)?;
                tool::write_if_changed(&file, &fs::read(&emitted).at(emitted)?)?;
            }
        }
        Ok(())
    }
}

/// The folder of intermediate files, which builds share.
fn build_dir(out_dir: &Path) -> Result<PathBuf> {
    match env::var_os(BUILD_DIR_VARIABLE) {
        Some(dir) => std::path::absolute(&dir).at(dir),
        None => Ok(outer::target_dir(out_dir).unwrap_or(out_dir).join("nvptx")),
    }
}

/// Keeps other builds out of it, as long as the file is open.
fn lock(build_dir: &Path) -> Result<File> {
    let file = fs::create_dir_all(build_dir).and_then(|()| File::create(build_dir.join("lock")));
    file.and_then(|file| file.lock().map(|()| file)).at(build_dir)
}
