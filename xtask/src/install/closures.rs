//! A project with closures in its program and in a dependency, and no build.rs.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::projects::write;
use super::sources::Source;
use crate::cargo::on_simulator;
use crate::process::{Run, command};
use crate::{Result, in_workspace};

const LIBRARY: &str = "
#[warpmat::gpu_module]
pub mod spring {
    pub const STIFFNESS: u32 = VALUE;
}

pub fn forces(x: &warpmat::Vector<u32>) -> warpmat::Result<warpmat::Vector<u32>> {
    warpmat::gpu!(x.map(|x: u32| spring::STIFFNESS * x))
}
";

const PROGRAM: &str = "use forces::spring;

fn main() -> warpmat::Result<()> {
    let forces = forces::forces(&warpmat::Device::from_env()?.vector(&[1])?)?;
    let sums = warpmat::gpu!((&forces).map(|force: u32| { STATEMENT force + spring::STIFFNESS }))?;
    println!(\"{}\", sums.item()?);
    Ok(())
}
";

fn write_library(folder: &Path, stiffness: u32) -> Result {
    write(&folder.join("forces/src/lib.rs"), &LIBRARY.replace("VALUE", &stiffness.to_string()))
}

fn write_program(folder: &Path, statement: &str) -> Result {
    write(&folder.join("src/main.rs"), &PROGRAM.replace("STATEMENT", statement))
}

pub fn create(folder: &Path, Source { key, patch }: &Source) -> Result {
    let manifest = |name| {
        format!(
            "[package]\nname = \"{name}\"\nedition = \"2024\"\n[dependencies]\nwarpmat = {{ {key} }}\n"
        )
    };
    let own = "forces = { path = \"forces\" }\n[features]\ncuda = [\"warpmat/cuda\"]\n";
    write(&folder.join("Cargo.toml"), &(manifest("closures") + own + patch))?;
    write(&folder.join("forces/Cargo.toml"), &manifest("forces"))?;
    fs::copy(in_workspace("Cargo.lock"), folder.join("Cargo.lock"))?;
    write_library(folder, 1)?;
    write_program(folder, "")
}

/// A changed helper reaches the PTX of both crates, and a call that a GPU lacks is an error at its line.
/// `build` makes `program`, with the feature `cuda`.
pub fn check(folder: &Path, program: &Path, build: impl Fn() -> Result<Command>) -> Result {
    for stiffness in [1_234_567, 7_654_321] {
        write_library(folder, stiffness)?;
        build()?.run()?;
        let printed = on_simulator(&mut command(program))?.read()?;
        let in_ptx = String::from_utf8_lossy(&fs::read(program)?).into_owned();
        let has_it = |ptx: &&str| ptx.contains(&format!(", {stiffness};"));
        let closures = in_ptx.split(".entry closure").skip(1).filter(has_it).count();
        if printed != format!("{}\n", 2 * stiffness) || closures != 2 {
            return Err(format!(
                "with {stiffness}, {closures} closures have it, and they gave {printed}"
            )
            .into());
        }
    }
    write_program(folder, "[force, 1].sort();")?;
    let error = build()?.capture().err().map(|error| error.to_string()).unwrap_or_default();
    if !["on the GPU", "`sort`", "src/main.rs:5:", "on the host"]
        .iter()
        .all(|it| error.contains(it))
    {
        return Err(format!("a call that a GPU lacks gave: {error}").into());
    }
    Ok(())
}
