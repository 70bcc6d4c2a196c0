//! Projects outside the workspace, built as a user would: the example, and the tutorial's.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::cargo::{cargo, cargo_with_driver};
use crate::process::Run;
use crate::{Result, in_workspace, tools};

pub const EXAMPLE: &str = "examples/own-kernels";
const TUTORIAL: &str = "docs/kernels.md";
/// Where the tutorial expects the checkout.
const CHECKOUT: &str = "../warpmat";

/// Makes `cargo` work on the project in `folder`, with the workspace's versions of all crates.
pub fn in_project(mut cargo: Command, folder: &Path) -> Result<Command> {
    fs::copy(in_workspace("Cargo.lock"), folder.join("Cargo.lock"))?;
    cargo.current_dir(folder).env("CARGO_TARGET_DIR", in_workspace("target/projects"));
    Ok(cargo)
}

/// Tests a project on the simulator, builds it for the GPU, and tests it there if there is one.
fn test(folder: &Path) -> Result {
    in_project(cargo("test"), folder)?.env("WARPMAT_DEVICE", "sim").run()?;
    let on_gpu = if tools::has_gpu() {
        "test --features cuda"
    } else {
        "clippy --features cuda -- -D warnings"
    };
    in_project(cargo_with_driver(on_gpu)?, folder)?.run()
}

pub fn example() -> Result {
    let folder = in_workspace(EXAMPLE);
    in_project(cargo("fmt --check"), &folder)?.run()?;
    test(&folder)
}

pub fn tutorial() -> Result {
    let (folder, checkout) = (in_workspace("target/tutorial"), in_workspace(".").canonicalize()?);
    for (name, text) in files(&fs::read_to_string(in_workspace(TUTORIAL))?)? {
        let text = match name {
            // It lies within the checkout, and must not be taken for a member of its workspace.
            "Cargo.toml" => text.replace(CHECKOUT, &checkout.to_string_lossy()) + "[workspace]\n",
            _ => text,
        };
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&folder))?;
        fs::write(path, text)?;
    }
    test(&folder)?;
    in_project(cargo("run"), &folder)?.env("WARPMAT_DEVICE", "sim").run()
}

/// The page's blocks of Rust and TOML, joined by the file that each names in its first line.
fn files(page: &str) -> Result<BTreeMap<&str, String>> {
    let mut files = BTreeMap::new();
    for block in page.split("```").skip(1).step_by(2) {
        if let Some(("rust" | "toml", code)) = block.split_once('\n') {
            let heading = code.lines().next().unwrap_or_default();
            let name = heading.strip_prefix("// ").or(heading.strip_prefix("# "));
            let name = name.ok_or(format!("a block of {TUTORIAL} names no file: `{heading}`"))?;
            files.entry(name).or_insert_with(String::new).push_str(code);
        }
    }
    Ok(files)
}
