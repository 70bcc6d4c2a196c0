//! Finds out what the compiler takes, where its unstable features differ between versions.

use std::path::Path;

use crate::error::{At, Error, Result};
use crate::tool;

/// Those on which the builder's tests have run. The README says the same.
pub const TESTED_VERSIONS: &str = "1.95, 1.96 and a nightly 1.97";

/// A way to declare LLVM's intrinsics.
struct IntrinsicAbi {
    name: &'static str,
    features: &'static str,
    /// What tells `warpmat-std` to use it.
    flag: Option<&'static str>,
}

const INTRINSIC_ABIS: [IntrinsicAbi; 2] = [
    IntrinsicAbi {
        name: "unadjusted",
        features: "link_llvm_intrinsics, abi_unadjusted",
        flag: None,
    },
    IntrinsicAbi {
        name: "llvm-intrinsic",
        features: "link_llvm_intrinsics",
        flag: Some("--cfg=warpmat_llvm_intrinsic_abi"),
    },
];

pub struct Compiler {
    /// What `rustc -vV` prints.
    pub description: String,
    /// What it needs beside the flags of every version.
    pub flag: Option<String>,
}

impl Compiler {
    /// Works in `folder`.
    pub fn probe(folder: &Path) -> Result<Self> {
        let description =
            tool::run(tool::command("rustc").arg("-vV"), "asking rustc for its version")?;
        Self::choose(description, |source| compiles(source, folder))
    }

    fn choose(description: String, compiles: impl Fn(&str) -> Result<bool>) -> Result<Self> {
        let compiler = Self { description, flag: None };
        for IntrinsicAbi { name, features, flag } in INTRINSIC_ABIS {
            let source = format!(
                "#![no_std] #![feature({features})] unsafe extern {name:?} {{ \
                 #[link_name = \"llvm.sqrt.f64\"] pub fn sqrt(x: f64) -> f64; }}"
            );
            if compiles(&source)? {
                return Ok(Self { flag: flag.map(str::to_owned), ..compiler });
            }
        }
        Err(compiler.refusal("it takes no known way to declare LLVM's intrinsics".to_owned()))
    }

    pub fn refusal(&self, problem: String) -> Error {
        let version = self.description.lines().next().unwrap_or("rustc").to_owned();
        Error::Compiler { version, problem }
    }
}

fn compiles(source: &str, folder: &Path) -> Result<bool> {
    let file = folder.join("probe.rs");
    tool::write_if_changed(&file, source)?;
    let mut rustc = tool::command("rustc");
    rustc.args(["--edition=2024", "--crate-type=lib", "--emit=metadata", "--out-dir"]);
    let output = rustc.arg(folder).arg(&file).output().at(rustc.get_program())?;
    Ok(output.status.success())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn taking(abi: &'static str) -> Result<Compiler> {
        Compiler::choose("rustc 9.9.9\nhost: any".to_owned(), |source| Ok(source.contains(abi)))
    }

    #[test]
    fn either_name_of_the_abi_is_found() {
        assert_eq!(taking("\"unadjusted\"").unwrap().flag, None);
        assert_eq!(taking("\"llvm-intrinsic\"").unwrap().flag.as_deref(), INTRINSIC_ABIS[1].flag);
    }

    #[test]
    fn an_unknown_compiler_is_told_the_versions_that_work() {
        let message = taking("\"another\"").err().unwrap().to_string();
        assert!(message.starts_with("rustc 9.9.9 cannot") && message.contains(TESTED_VERSIONS));
    }
}
