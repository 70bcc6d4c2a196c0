//! Compiles a piece of source to PTX for `warpmat`'s macros, while they expand. It is no API.
//!
//! `warpmat`'s build script leaves a [`Recipe`]. The crates that the source uses are built for the GPU by a
//! nested cargo, once; the source itself takes one run of rustc. Its PTX is kept under a digest of all that
//! it depends on, so that nothing is compiled twice and nothing is stale.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;
use std::{fs, process};

use toml::{Table, Value, toml};

use crate::compile::{self, Cargo};
use crate::compiler::Compiler;
use crate::error::{At, Result};
use crate::invocation::Invocation;
use crate::kernel::Kernel;
use crate::module::Module;
use crate::wrapper::{self, Wrapper};
use crate::{Arch, CudaBuilder, outer, split, sysroot, tool};

/// What a closure's `warpmat` is on the GPU.
const FACADE: &str = "pub use kernels::closure::facade::*;";
const WHOLE_CRATE: &str = "pub use kernels::*;";

/// Items for the GPU.
pub struct Source<'a> {
    /// All of them.
    pub text: &'a str,
    /// Names in it, of which those of the compiling crate's dependencies are made to stand for them.
    pub names: &'a [String],
    /// Whether its `#[kernel]`s are wanted. Only they may depend on the architecture.
    pub has_kernels: bool,
}

/// What a build script knows and a macro does not.
pub struct Recipe {
    table: Table,
}

impl Recipe {
    /// Writes the recipe for the library of kernels in `kernels` to `file`, from a build script.
    ///
    /// # Errors
    /// If the compiler cannot be asked, or the file not be written.
    pub fn write(kernels: &Path, file: &Path) -> Result<()> {
        let (builder, out_dir) = (CudaBuilder::new(kernels), file.parent().unwrap_or(file));
        if builder.wants_no_kernels() {
            return tool::write_if_changed(file, "");
        }
        let wrapper = Wrapper::of_folder(kernels, out_dir)?;
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let (build_dir, compiler) = (crate::build_dir(out_dir)?, Compiler::probe(out_dir)?);
        // The script runs again whenever a source of the kernels changes.
        let written = format!("{:?}", SystemTime::now());
        let recipe = toml! {
            written = written
            build_dir = (text(&build_dir))
            compiler = (compiler.description)
            flag = (compiler.flag.unwrap_or_default())
            workspace = (wrapper.workspace.as_deref().map(text).unwrap_or_default())
            kernels = (wrapper.dependency)
            patches = (wrapper.patches)
        };
        tool::write_if_changed(file, &recipe.to_string())
    }

    /// # Errors
    /// If there is no such recipe.
    pub fn read(file: &Path) -> Result<Self> {
        Ok(Self { table: outer::read_table(file)? })
    }

    /// The PTX of `entry` for each compute capability; none if the build wants no kernels.
    ///
    /// # Errors
    /// If the source or a crate that it names does not compile, or its PTX would not load or run right.
    pub fn compile(&self, source: &Source<'_>, entry: &str) -> Result<Vec<(u32, String)>> {
        if self.table.is_empty() {
            return Ok(Vec::new());
        }
        let oldest = self.ptx(source, entry, Arch::ALL[0])?;
        let mut builds = vec![(Arch::ALL[0].number(), split::retargeted(&oldest, Arch::ALL[0]))];
        if source.has_kernels && oldest.contains(crate::module::ASKS_FOR_ARCH) {
            for &arch in &Arch::ALL[1..] {
                builds.push((
                    arch.number(),
                    split::retargeted(&self.ptx(source, entry, arch)?, arch),
                ));
            }
        }
        Ok(builds)
    }

    fn text(&self, key: &str) -> &str {
        self.table.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    fn build_dir(&self) -> &Path {
        Path::new(self.text("build_dir"))
    }

    fn compiler(&self) -> Compiler {
        let flag = Some(self.text("flag").to_owned()).filter(|flag| !flag.is_empty());
        Compiler { description: self.text("compiler").to_owned(), flag }
    }

    fn ptx(&self, source: &Source<'_>, entry: &str, arch: Arch) -> Result<String> {
        let mut hasher = DefaultHasher::new();
        (self.text("written"), source.text, source.has_kernels, arch).hash(&mut hasher);
        let mut crates = Vec::new();
        for (name, dependency) in outer::dependencies(source.names)? {
            let library = self.library(dependency, WHOLE_CRATE, arch)?;
            fs::metadata(&library).and_then(|it| it.modified()).at(&library)?.hash(&mut hasher);
            crates.push((name, library));
        }
        let folder = self.build_dir().join(format!("inline/{:016x}", hasher.finish()));
        if !folder.exists() {
            let kernels =
                self.table.get("kernels").and_then(Value::as_table).cloned().unwrap_or_default();
            crates.push(("warpmat".to_owned(), self.library(kernels, FACADE, arch)?));
            self.build(source, &crates, arch, &folder)?;
        }
        let file = folder.join(entry).with_extension("ptx");
        fs::read_to_string(&file).at(file)
    }

    /// Builds a library of this `content` over the dependency, unless this process has.
    fn library(&self, dependency: Table, content: &str, arch: Arch) -> Result<PathBuf> {
        static BUILT: Mutex<BTreeMap<String, PathBuf>> = Mutex::new(BTreeMap::new());
        let (mut built, key) = (
            BUILT.lock().unwrap_or_else(PoisonError::into_inner),
            format!("{dependency}{content}{arch}"),
        );
        if let Some(library) = built.get(&key) {
            return Ok(library.clone());
        }
        let (_lock, compiler) = (crate::lock(self.build_dir())?, &self.compiler());
        let wrapper = Wrapper {
            dependency,
            patches: self
                .table
                .get("patches")
                .and_then(Value::as_table)
                .cloned()
                .unwrap_or_default(),
            workspace: Some(self.text("workspace")).filter(|it| !it.is_empty()).map(PathBuf::from),
        };
        let folder = self.build_dir().join(arch.to_string());
        let (written, name) = wrapper.write_library(&folder, content)?;
        let (sysroot, target_dir) =
            (&sysroot::build(self.build_dir(), compiler)?, &folder.join("target"));
        let cargo = Cargo {
            compiler,
            wrapper: &written,
            outer: Invocation::get(),
            workspace: wrapper.workspace.as_deref(),
            target_dir,
            sysroot,
            arch,
            filter: None,
            share: None,
        };
        let library = cargo.library(&name)?;
        Ok(built.entry(key).or_insert(library).clone())
    }

    /// Leaves a file for each entry in `folder`, which appears whole or not at all.
    fn build(
        &self,
        source: &Source<'_>,
        crates: &[(String, PathBuf)],
        arch: Arch,
        folder: &Path,
    ) -> Result<()> {
        let draft = folder.with_extension(process::id().to_string());
        fs::create_dir_all(&draft).at(&draft)?;
        let emit =
            |kind: &str, links: bool| self.emit(source, crates, arch, &draft.join(kind), links);
        let written = (|| {
            // Nearly all is inlined, and then linking would only take time.
            let mut ptx = emit("asm", false)?;
            let links = ptx.contains(".extern");
            if links {
                ptx = emit("asm", true)?;
            }
            let module = compile::mended(&ptx, || emit("llvm-ir", links))?;
            write_kernels(&module, arch, &draft)
        })();
        // Another build may have been quicker.
        if written.is_err() || fs::rename(&draft, folder).is_err() {
            fs::remove_dir_all(&draft).at(&draft)?;
        }
        written
    }

    /// Returns the source compiled to the kind of text that `file` is named for.
    fn emit(
        &self,
        source: &Source<'_>,
        crates: &[(String, PathBuf)],
        arch: Arch,
        file: &Path,
        links: bool,
    ) -> Result<String> {
        let target_dir = self.build_dir().join(format!("{arch}/target"));
        let mut rustc = tool::command("rustc");
        rustc.args(compile::kernel_flags(&self.compiler(), &self.build_dir().join("sysroot")));
        rustc.args(["-", "--crate-name=inline", "--crate-type=staticlib", "--edition=2024"]);
        rustc.args(["--target", compile::TARGET, "-Copt-level=3", "-Ccodegen-units=1"]);
        rustc
            .arg("--error-format=short")
            .args(source.has_kernels.then_some("--cfg=warpmat_entries"));
        let library = file.with_extension("a");
        if links {
            rustc.args(["-Clto=fat", &format!("--emit=link={}", library.display())]);
        }
        for folder in [target_dir.join(compile::TARGET), target_dir] {
            rustc.arg(format!("-Ldependency={}", folder.join("release/deps").display()));
        }
        rustc.args(
            crates.iter().map(|(name, library)| format!("--extern={name}={}", library.display())),
        );
        let kind = file.file_name().unwrap_or_default().to_string_lossy();
        rustc.arg(format!("--emit={kind}={}", file.display())).arg("--out-dir").args(file.parent());

        let mut child = rustc.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().at("rustc")?;
        let text = format!("{}extern crate core as std;\n{}", source.text, wrapper::PANIC_HANDLER);
        let sent = child.stdin.take().map_or(Ok(()), |mut input| input.write_all(text.as_bytes()));
        tool::printed(child.wait_with_output().at("rustc")?, "compiling for the GPU".to_owned())?;
        let emitted = sent.and_then(|()| fs::read_to_string(file)).at(file)?;
        if links {
            fs::remove_file(&library).at(library)?;
        }
        fs::remove_file(file).at(file).map(|()| emitted)
    }
}

fn write_kernels(module: &Module, arch: Arch, folder: &Path) -> Result<()> {
    module.entries().try_for_each(|entry| {
        let Kernel { name, text, .. } = Kernel::new(module, entry, arch)?;
        tool::write_if_changed(&folder.join(name).with_extension("ptx"), &text)
    })
}
