//! Installs the working tree as a user would, into four projects outside the checkout. The tutorial's and a vendored one
//! name it by a git URL, and the others by the files that `cargo package` makes.

mod closures;
mod driver;
mod features;
mod projects;
mod pytorch;
mod sources;
mod vendored;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use projects::EXAMPLE;
use projects::Project;

use crate::cargo::{ONLY_KERNELS, cargo, cargo_with_ptx, on_simulator};
use crate::process::{Run, command, prepend_path};
use crate::{Result, in_workspace, tools};

/// `users_flag` lets each project assert which of its builds these reach.
const RUSTFLAGS: &str =
    "-C target-cpu=native -D warnings --cfg users_flag --check-cfg=cfg(users_flag)";

/// A user's own settings. Those of the release profile would spoil PTX, and a `build-dir` that the
/// nested cargo took too would make it wait for the outer one.
const USERS_CONFIG: &str = r#"
[build]
target-dir = "built"
build-dir = "built"

[profile.dev]
debug = false

[profile.release]
codegen-units = 16
debug = true
lto = "off"
package."*".opt-level = 0
"#;

/// What `.cargo/config.toml` gives to all that is started from the checkout.
const OUR_SETTINGS: [&str; 4] =
    ["CUDA_LIBRARY_PATH", "LIBRARY_PATH", "WARPMAT_BUILD_DIR", "CARGO_TARGET_DIR"];

/// One of the library's own kernels, which the README's program uses.
const BUILT_IN_KERNEL: &str = "reduce_axes_Sum_f32";

pub fn run() -> Result {
    let home = tempfile::Builder::new().prefix("warpmat user ").tempdir()?;
    let home = home.path();
    let readme = fs::read_to_string(in_workspace("README.md"))?;
    let blocks = || projects::code_blocks(&readme);
    let first_example = blocks().find(|&(language, _)| language == "rust");
    let (_, first_example) = first_example.ok_or("the README has no example")?;
    let settings = blocks().find(|(_, code)| code.contains("[env]"));
    let (_, settings) = settings.ok_or("the README shows no .cargo/config.toml")?;
    projects::write(&home.join(".cargo/config.toml"), &format!("{settings}{USERS_CONFIG}"))?;

    let repository = home.join("git repository");
    let in_git = sources::commit(&repository)?;
    let by_git = projects::tutorial(home.join("by git"), &in_git)?;
    let vendored = home.join("vendored");
    vendored::create(&vendored, &in_git)?;
    let packages = sources::package(&home.join("packages"))?;
    features::require_all_files(&home.join("packages"))?;
    let by_package = projects::example(home.join("by package"), &packages)?;
    for project in [&by_git, &by_package] {
        project.complete(first_example)?;
    }
    let with_closures = home.join("with closures");
    closures::create(&with_closures, &packages)?;
    let for_python = home.join("for python");
    pytorch::create(&for_python)?;
    for folder in [&by_git.folder, &by_package.folder, &with_closures, &for_python] {
        as_user(cargo("fetch"), folder).run()?;
    }
    fs::remove_dir_all(repository)?; // From here on, all is offline.

    for project in [&by_git, &by_package] {
        let programs = [project.program, projects::README_PROGRAM];
        let programs = programs.map(|name| home.join("built/debug").join(name));
        without_features(project, &programs)?;
        lend_sysroot(&home.join("built"))?;
        with_cuda(home, project, &programs)?;
    }
    pytorch::lint(&for_python, offline(cargo("build"), &by_package.folder))?;
    vendored::check(&vendored, &home.join("built"))?;
    let build = || build_with_cuda(home, &with_closures, &by_package);
    features::run(&with_closures, &home.join("built/debug"), build()?)?;
    closures::check(&with_closures, &home.join("built/debug/closures"), build)?;
    driver::require_advice(build()?)
}

fn as_user(mut cargo: Command, folder: &Path) -> Command {
    for variable in OUR_SETTINGS {
        cargo.env_remove(variable);
    }
    cargo.current_dir(folder).env("RUSTFLAGS", RUSTFLAGS);
    cargo
}

fn offline(cargo: Command, folder: &Path) -> Command {
    let mut cargo = as_user(cargo, folder);
    cargo.arg("--offline");
    // Lints the project as it is compiled.
    cargo.env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver");
    cargo
}

fn without_features(project: &Project, programs: &[PathBuf; 2]) -> Result {
    offline(cargo("build"), &project.folder).run()?;
    offline(cargo("test"), &project.folder).env_remove("WARPMAT_DEVICE").run()?;
    programs.iter().try_for_each(|program| command(program).env_remove("WARPMAT_DEVICE").run())?;
    match command(&programs[1]).env("WARPMAT_DEVICE", "cuda:0").capture() {
        Err(error) if error.to_string().contains("feature `cuda`") => Ok(()),
        other => Err(format!("a GPU without the feature `cuda` gave {other:?}").into()),
    }
}

/// Spares the projects the compiling of `core`, where the checkout's own build has done it.
fn lend_sysroot(target_dir: &Path) -> Result {
    let (ours, theirs) = (in_workspace("target/nvptx/sysroot"), target_dir.join("nvptx"));
    if ours.join("stamp").exists() && !theirs.exists() {
        fs::create_dir_all(&theirs)?;
        command("cp").arg("-r").args([ours, theirs]).run()?;
    }
    Ok(())
}

/// Projects that are built `like` the same one share a build of `warpmat`.
fn build_with_cuda(home: &Path, folder: &Path, like: &Project) -> Result<Command> {
    let Project { features, kernel_crates, .. } = like;
    let mut build = offline(cargo_with_ptx(&format!("build --features {features}"))?, folder);
    if !tools::has_gpu() {
        // No PTX can run here, so of the library's own, which the step `ptx` checks, a sample will do.
        let kernels = format!("{BUILT_IN_KERNEL},{kernel_crates}");
        let search_path = prepend_path("LD_LIBRARY_PATH", &driver::only_for_the_loader(home)?)?;
        build.env("LD_LIBRARY_PATH", search_path).env(ONLY_KERNELS, kernels);
    }
    Ok(build)
}

fn with_cuda(home: &Path, project: &Project, programs: &[PathBuf; 2]) -> Result {
    build_with_cuda(home, &project.folder, project)?.run()?;
    if tools::has_gpu() {
        let test = cargo_with_ptx(&format!("test --features {}", project.features))?;
        let mut test = offline(test, &project.folder);
        test.env_remove("WARPMAT_DEVICE").run()?;
        programs.iter().try_for_each(|it| command(it).env_remove("WARPMAT_DEVICE").run())?;
    }
    programs.iter().try_for_each(|program| on_simulator(&mut command(program))?.run())?;
    require_ptx(&programs[0], project.kernel)?;
    require_ptx(&programs[1], "closure")?;
    require_ptx(&programs[1], BUILT_IN_KERNEL)
}

fn require_ptx(program: &Path, kernel: &str) -> Result {
    let bytes = fs::read(program)?;
    if !String::from_utf8_lossy(&bytes).contains(&format!(".entry {kernel}")) {
        return Err(format!("{} holds no PTX of `{kernel}`", program.display()).into());
    }
    Ok(())
}
