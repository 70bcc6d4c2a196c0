//! The steps that read the code and do not run it.

use crate::cargo::{ONLY_KERNELS, cargo};
use crate::process::{Run, command};
use crate::{Result, in_workspace, install, steps, tools};

pub fn rustfmt() -> Result {
    cargo("fmt --all --check").run()?;
    let mut apart = [install::EXAMPLE, "examples/pytorch", "fuzz"].map(in_workspace).into_iter();
    apart.try_for_each(|project| cargo("fmt --check").current_dir(project).run())
}

pub fn ruff() -> Result {
    let ruff = tools::python("ruff")?;
    command(&ruff).arg("check").run()?;
    command(&ruff).args(["format", "--diff"]).run()
}

pub fn mypy() -> Result {
    command(tools::python("mypy")?).run()
}

/// The features that need no CUDA, and those of `xtask` that stand in for them. These turn on the
/// same dependencies but none of warpmat's code, so that no dependency is compiled a second time.
fn features_and_stand_ins() -> [String; 2] {
    let features = tools::host_features();
    let stand_ins: Vec<_> = features.split(',').map(|name| format!("xtask/{name}")).collect();
    [features.to_owned(), stand_ins.join(",")]
}

/// With all features, and with none.
pub fn clippy() -> Result {
    let [with, without] = features_and_stand_ins();
    [format!("cuda,{with}"), without].iter().try_for_each(|features| {
        cargo(&format!("build --workspace --all-targets --features {features}"))
            .env("RUSTC_WORKSPACE_WRAPPER", in_workspace("xtask/lint"))
            .env(ONLY_KERNELS, "none")
            .run()
    })
}

/// Lints the halves of `warpmat-std` and `warpmat-cuda-std` that only a GPU compiles, against the `core` of the PTX build.
pub fn clippy_for_gpu() -> Result {
    let sysroot = in_workspace("target/nvptx/sysroot");
    if !sysroot.join("stamp").exists() {
        steps::build_ptx()?;
    }
    let flags = [
        &format!("--sysroot={}", sysroot.display()),
        "-Ctarget-cpu=sm_75",
        "-Zunstable-options",
        "-Cpanic=immediate-abort",
        "-Zcrate-attr=feature(abi_ptx,asm_experimental_arch)",
    ];
    cargo("clippy --package warpmat-std --package warpmat-cuda-std --no-default-features")
        .args(["--target", "nvptx64-nvidia-cuda", "--", "-D", "warnings"])
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        .envs([("RUSTC_BOOTSTRAP", "1"), ("WARPMAT_BUILD_ARCH", "90")])
        // A folder of its own, as build scripts run again when RUSTC_BOOTSTRAP changes.
        .env("CARGO_TARGET_DIR", in_workspace("target/nvptx/clippy"))
        .run()
}

/// Nothing is linked, so libFuzzer itself need not be built, which would take a C++ compiler.
pub fn clippy_for_fuzzers() -> Result {
    cargo("clippy --manifest-path fuzz/Cargo.toml -- -D warnings")
        .env("CUSTOM_LIBFUZZER_PATH", in_workspace("target/fuzz/libunused.a"))
        .env("CARGO_TARGET_DIR", in_workspace("target/fuzz"))
        .run()
}

/// With the features that docs.rs shows, and with none.
pub fn doc() -> Result {
    features_and_stand_ins().iter().try_for_each(|features| {
        cargo(&format!("doc --workspace --no-deps --features {features}"))
            .env("RUSTDOCFLAGS", "-D warnings")
            .run()
    })
}
