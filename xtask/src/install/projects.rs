//! Writes the projects with a crate of kernels: the one that `docs/kernels.md` spells out, and a copy of the example.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::features;
use super::sources::Source;
use crate::process::{Run, command};
use crate::{Result, in_workspace};

pub const EXAMPLE: &str = "examples/own-kernels";
pub const README_PROGRAM: &str = "readme";
const TUTORIAL: &str = "docs/kernels.md";

const FLAGS_STAY_ON_THE_HOST: &str = "
const _: () = assert!(cfg!(users_flag) != cfg!(target_os = \"cuda\"));
";

pub struct Project {
    pub folder: PathBuf,
    /// The program that runs the project's kernels.
    pub program: &'static str,
    /// One of those kernels.
    pub kernel: &'static str,
    /// The filter that matches them all.
    pub kernel_crates: &'static str,
    /// Those of its build for a GPU.
    pub features: &'static str,
}

impl Project {
    /// Adds the README's example, an assertion on `RUSTFLAGS`, and the versions of other crates that
    /// the workspace has, so that a release of one cannot fail the check.
    pub fn complete(&self, readme_example: &str) -> Result {
        write(&self.folder.join(format!("src/bin/{README_PROGRAM}.rs")), readme_example)?;
        let library = self.folder.join("src/lib.rs");
        write(&library, &(fs::read_to_string(&library)? + FLAGS_STAY_ON_THE_HOST))?;
        fs::copy(in_workspace("Cargo.lock"), self.folder.join("Cargo.lock"))?;
        Ok(())
    }
}

pub fn tutorial(folder: PathBuf, source: &Source) -> Result<Project> {
    let page = fs::read_to_string(in_workspace(TUTORIAL))?;
    let mut files = BTreeMap::<&str, String>::new();
    // Each block names its file in its first line, and the blocks of one file follow each other.
    for (_, code) in code_blocks(&page).filter(|(language, _)| ["rust", "toml"].contains(language))
    {
        let heading = code.lines().next().unwrap_or_default();
        let name = heading.strip_prefix("// ").or(heading.strip_prefix("# "));
        let name = name.ok_or(format!("a block of {TUTORIAL} names no file: `{heading}`"))?;
        files.entry(name).or_default().push_str(code);
    }
    files.iter().try_for_each(|(name, text)| write(&folder.join(name), text))?;
    redirect(&folder.join("Cargo.toml"), &source.key, &source.patch)?;
    Ok(Project {
        folder,
        program: "tutorial",
        kernel: "saxpy",
        kernel_crates: "tutorial::",
        features: "cuda",
    })
}

pub fn example(folder: PathBuf, source: &Source) -> Result<Project> {
    fs::create_dir_all(&folder)?;
    let parts = ["Cargo.toml", "build.rs", "src", "rust-cuda-style"];
    command("cp").current_dir(in_workspace(EXAMPLE)).arg("-r").args(parts).arg(&folder).run()?;
    redirect(&folder.join("Cargo.toml"), &source.key, &source.patch)?;
    redirect(&folder.join("rust-cuda-style/Cargo.toml"), &source.key, "")?;
    let kernel_crates = "own_kernels::,rust_cuda_style::";
    Ok(Project {
        folder,
        program: "own-kernels",
        kernel: "calibrate",
        kernel_crates,
        features: features::BUILT,
    })
}

/// Puts `key` in place of each path that leads out of the project, and `ending` at the end.
fn redirect(manifest: &Path, key: &str, ending: &str) -> Result {
    let text = fs::read_to_string(manifest)?;
    let mut pieces = text.split("path = \"..");
    let mut redirected = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        redirected.extend([key, piece.split_once('"').ok_or("a path has no end")?.1]);
    }
    write(manifest, &(redirected + ending))
}

/// The language and the code of each block in a page of Markdown.
pub fn code_blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

pub fn write(path: &Path, text: &str) -> Result {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(fs::write(path, text)?)
}
