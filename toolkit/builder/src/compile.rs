//! Runs the nested cargo that turns the wrapper crate into one PTX text.

use std::env;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::compiler::Compiler;
use crate::error::{At, Error, Result};
use crate::invocation::Invocation;
use crate::module::Module;
use crate::{
    Arch, FILTER_VARIABLE, frame, local_swap, lock, orderings, remainder, spaces, sysroot, tool,
    wrapper,
};

pub const TARGET: &str = "nvptx64-nvidia-cuda";

/// What the compiler is told for every architecture, so that one `core` serves them all. Newer
/// instructions come from `asm!` in `warpmat-std`.
pub const LLVM_ARCH: Arch = Arch::Sm75;

/// The flags of everything that is compiled for the GPU, `core` included.
pub fn target_flags() -> Vec<String> {
    let fixed = [
        "-Ctarget-feature=+ptx78",
        // This pass copies a barrier into both arms of a branch, which is undefined on a GPU.
        "-Zmir-enable-passes=-JumpThreading",
        "-Zunstable-options",
        "-Cpanic=immediate-abort",
    ];
    fixed.map(str::to_owned).into_iter().chain([format!("-Ctarget-cpu={LLVM_ARCH}")]).collect()
}

const KERNEL_FLAGS: [&str; 15] = [
    // As under rust-cuda, a crate need not say so itself.
    "-Zcrate-attr=no_std",
    // The host's build of the same code shows its lints.
    "--cap-lints=warn",
    "-Awarnings",
    "-Zcrate-attr=feature(abi_ptx,asm_experimental_arch)",
    "-Zlocation-detail=none",
    // A call puts its arguments in local memory, and hides the barriers within from the optimiser.
    "-Zcross-crate-inline-threshold=always",
    "-Cllvm-args=-inline-threshold=1000000",
    // Until a call is inlined, LLVM does not know of them, and would copy it into both arms of a branch.
    "-Cllvm-args=-simplifycfg-max-small-block-size=0",
    // An array stays in registers only if every loop over it is unrolled. Loops of unknown length
    // are left as they are written.
    "-Cllvm-args=-unroll-threshold=100000",
    "-Cllvm-args=-unroll-full-max-count=128",
    "-Cllvm-args=-unroll-allow-partial=false",
    "-Cllvm-args=-unroll-runtime=false",
    "-Cno-vectorize-slp",
    // On a GPU a jump through a table takes longer than a few comparisons.
    "-Cllvm-args=-min-jump-table-entries=1000",
    // LLVM would stop at a cast of a 128-bit integer to a float, for want of a function to call.
    "-Cllvm-args=-expand-fp-convert-bits=64",
];

/// The flags of all that is compiled for the GPU but `core`.
pub fn kernel_flags(compiler: &Compiler, sysroot: &Path) -> Vec<String> {
    let own = KERNEL_FLAGS.map(str::to_owned).into_iter().chain(compiler.flag.clone());
    target_flags()
        .into_iter()
        .chain(own)
        .chain([format!("--sysroot={}", sysroot.display())])
        .collect()
}

/// Reads the compiler's PTX, and mends what it does badly. Few modules need their `ir`.
pub fn mended(ptx: &str, ir: impl FnOnce() -> Result<String>) -> Result<Module> {
    let mut module = Module::parse(ptx);
    for item in &mut module.items {
        frame::drop_if_unread(item);
        local_swap::make_plain(item);
        remainder::make_exact(item);
        spaces::name_in_accesses(item);
    }
    orderings::restore(&mut module, ir)?;
    Ok(module)
}

/// These outrank any profile, and leave the macros that the build runs unoptimised.
const OPTIMISING: [&str; 3] = ["-Copt-level=3", "-Ccodegen-units=1", "-Cdebuginfo=0"];
/// For `--config`. Given last, they outrank the user's own, there or in a file. `rustc-wrapper.sh`
/// turns off a profile's checks.
const PROFILE: [&str; 3] =
    ["profile.release.lto='fat'", "profile.release.opt-level=3", "profile.release.codegen-units=1"];

/// The nested cargo of one wrapper and one architecture.
pub struct Cargo<'a> {
    pub compiler: &'a Compiler,
    pub wrapper: &'a Path,
    pub outer: &'a Invocation,
    /// The one whose versions the wrapper takes.
    pub workspace: Option<&'a Path>,
    /// All wrappers share it, so that the toolkit is compiled once.
    pub target_dir: &'a Path,
    pub sysroot: &'a Path,
    pub arch: Arch,
    pub filter: Option<&'a str>,
    /// Which part of the kernels falls to this cargo, as `warpmat-std` reads it.
    pub share: Option<String>,
}

impl Cargo<'_> {
    pub fn module(&self) -> Result<Module> {
        self.fetch().and_then(|()| self.require_locked())?;
        let text = |kind| self.emit(kind).and_then(|file| fs::read_to_string(&file).at(file));
        mended(&text("asm")?, || text("llvm-ir"))
    }

    /// Builds a wrapper that is a library of this name, and returns its file.
    pub fn library(&self, name: &str) -> Result<PathBuf> {
        let build = || {
            let arguments = ["--release", "--offline", "--quiet"];
            self.compile(self.command("build")?.args(arguments), "compiling a crate for the GPU")
        };
        build().or_else(|_| self.fetch().and_then(|()| build()))?;
        self.require_locked()?;
        Ok(self.target_dir.join(format!("{TARGET}/release/lib{name}.rlib")))
    }

    /// Sees to the dependencies. As a rule the outer build has fetched them, so the network is last.
    fn fetch(&self) -> Result<()> {
        let task = "fetching the kernel crate's dependencies";
        let fetch =
            |options: &[&str]| tool::run(self.command("fetch")?.args(options), task).map(drop);
        if fetch(&["--offline"]).is_ok() {
            return Ok(());
        }
        let outer = self.outer;
        // The lock may be the one that the kernel crate was published with. Without it, cargo takes
        // the versions that are here.
        let lock = self.wrapper.join("Cargo.lock");
        if lock.exists() && !outer.is_locked() {
            fs::remove_file(&lock).at(lock)?;
        }
        fetch(&["--offline"])
            .or_else(|error| if outer.is_offline() { Err(error) } else { fetch(&[]) })
    }

    /// `--locked` itself would refuse the wrapper, which no lock lists.
    fn require_locked(&self) -> Result<()> {
        let Some(workspace) = self.workspace.filter(|_| self.outer.is_locked()) else {
            return Ok(());
        };
        let allowed = lock::packages(workspace)?;
        let Some(other) =
            lock::packages(self.wrapper)?.into_iter().find(|it| !allowed.contains(it))
        else {
            return Ok(());
        };
        let problem = format!(
            "the kernels need {} {}, which the Cargo.lock in {} lacks, and the build is `--locked`: turn on the features \
             of the kernel crate that need it for the host too",
            other.name,
            other.version,
            workspace.display()
        );
        Err(Error::Options { problem })
    }

    /// Compiles the wrapper to one of the `kind`s of file that rustc emits, and returns that: `asm` is PTX.
    pub fn emit(&self, kind: &str) -> Result<PathBuf> {
        let stem = if self.filter.is_some() { "filtered" } else { "all" };
        let file = self.wrapper.join(stem).with_extension(kind);
        let emit = format!("--emit={kind}={}", file.display());
        self.compile(
            self.command("rustc")?.args(["--release", "--offline", "--quiet", "--", &emit]),
            &format!("compiling the kernels for {}", self.arch),
        )?;
        let dep_info = self.target_dir.join(format!("{TARGET}/release/lib{}.d", wrapper::NAME));
        watch_sources(&dep_info, &[self.wrapper, self.target_dir])?;
        Ok(file)
    }

    /// Few crates name `alloc`, so it is built only once one has missed it.
    fn compile(&self, cargo: &mut Command, task: &str) -> Result<()> {
        match tool::run(cargo, task) {
            Err(Error::Tool { output, .. }) if output.contains("can't find crate for `alloc`") => {
                sysroot::add_alloc(self.sysroot, self.compiler)?;
                tool::run(cargo, task).map(drop)
            }
            outcome => outcome.map(drop),
        }
    }

    fn command(&self, subcommand: &str) -> Result<Command> {
        let mut flags = kernel_flags(self.compiler, self.sysroot);
        flags.extend(OPTIMISING.map(str::to_owned));
        // Cargo keeps builds with other flags apart, so a filtered one leaves the full ones fresh.
        flags.extend(self.filter.map(|_| "--cfg=warpmat_filtered".to_owned()));
        let (mut cargo, outer) = (tool::command("cargo"), self.outer);
        cargo
            .current_dir(outer.folder.as_deref().unwrap_or(self.wrapper))
            .args([subcommand, "--target", TARGET, "--manifest-path"])
            .arg(self.wrapper.join("Cargo.toml"))
            .args(outer.values_of("--config").flat_map(|setting| ["--config", setting]))
            .args(PROFILE.map(|setting| format!("--config={setting}")))
            .env("RUSTC_WRAPPER", self.rustc_wrapper()?)
            .envs(env::var_os("RUSTC_WRAPPER").map(|own| ("WARPMAT_OUTER_WRAPPER", own)))
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
            .env("CARGO_TARGET_DIR", self.target_dir)
            // In the user's `build-dir` it would wait for ever for the outer build's lock.
            .env("CARGO_BUILD_BUILD_DIR", self.target_dir)
            .env("WARPMAT_BUILD_ARCH", self.arch.number().to_string())
            .envs(self.share.as_ref().map(|share| ("WARPMAT_BUILD_SHARE", share)))
            .envs(self.filter.map(|filter| (FILTER_VARIABLE, filter)));
        Ok(cargo)
    }

    fn rustc_wrapper(&self) -> Result<PathBuf> {
        let script = self.target_dir.join("rustc-wrapper");
        tool::write_if_changed(&script, include_str!("rustc-wrapper.sh"))?;
        fs::set_permissions(&script, Permissions::from_mode(0o755)).at(&script).map(|()| script)
    }
}

/// Has the outer build run again when a file changes that the nested one read.
fn watch_sources(dep_info: &Path, generated: &[&Path]) -> Result<()> {
    let rule = fs::read_to_string(dep_info).at(dep_info)?.replace("\\ ", "\0");
    for source in rule.split_whitespace().skip(1).map(|source| source.replace('\0', " ")) {
        if !generated.iter().any(|folder| Path::new(&source).starts_with(folder)) {
            tool::tell_cargo(format_args!("rerun-if-changed={source}"));
        }
    }
    Ok(())
}
