//! Runs the nested cargo that turns the wrapper crate into one PTX text.

use std::fs;
use std::path::Path;

use crate::error::{At, Result};
use crate::{Arch, FILTER_VARIABLE, tool, wrapper};

pub const TARGET: &str = "nvptx64-nvidia-cuda";

/// The flags of everything that is compiled for the GPU, `core` included.
pub fn target_flags(arch: Arch) -> Vec<String> {
    let fixed = [
        "-Ctarget-feature=+ptx78",
        // This pass copies a barrier into both arms of a branch, which is undefined on a GPU.
        "-Zmir-enable-passes=-JumpThreading",
        "-Zunstable-options",
        "-Cpanic=immediate-abort",
    ];
    fixed.map(str::to_owned).into_iter().chain([format!("-Ctarget-cpu={arch}")]).collect()
}

const KERNEL_FLAGS: [&str; 13] = [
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
];

/// Returns the wrapper compiled to one of the `kind`s of text that rustc emits: `asm` is PTX.
pub fn emit(
    kind: &str,
    wrapper: &Path,
    sysroot: &Path,
    arch: Arch,
    filter: Option<&str>,
) -> Result<String> {
    let mut flags = target_flags(arch);
    flags.extend(KERNEL_FLAGS.map(str::to_owned));
    flags.push(format!("--sysroot={}", sysroot.display()));
    let (target_dir, text) = (wrapper.join("target"), wrapper.join("kernels").with_extension(kind));
    let cargo = |subcommand: &str| {
        let mut cargo = tool::command("cargo");
        cargo.current_dir(wrapper).args([subcommand, "--target", TARGET]);
        cargo
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
            .env("CARGO_TARGET_DIR", &target_dir);
        cargo
            .env("WARPMAT_BUILD_ARCH", arch.number().to_string())
            .envs(filter.map(|filter| (FILTER_VARIABLE, filter)));
        cargo
    };
    // The outer build has fetched all that is needed, unless the kernel crate is no part of it.
    let task = "fetching the kernel crate's dependencies";
    tool::run(cargo("fetch").arg("--offline"), task)
        .or_else(|_| tool::run(&mut cargo("fetch"), task))?;
    let emit = format!("--emit={kind}={}", text.display());
    tool::run(
        cargo("rustc").args(["--release", "--offline", "--quiet", "--", &emit]),
        format!("compiling the kernels for {arch}"),
    )?;
    watch_sources(
        &target_dir.join(TARGET).join(format!("release/lib{}.d", wrapper::NAME)),
        wrapper,
    )?;
    fs::read_to_string(&text).at(text)
}

/// Has the outer build run again when a file changes that the nested one read.
fn watch_sources(dep_info: &Path, generated: &Path) -> Result<()> {
    let rule = fs::read_to_string(dep_info).at(dep_info)?.replace("\\ ", "\0");
    for source in rule.split_whitespace().skip(1).map(|source| source.replace('\0', " ")) {
        if !Path::new(&source).starts_with(generated) {
            tool::tell_cargo(format_args!("rerun-if-changed={source}"));
        }
    }
    Ok(())
}
