//! What a build made, and the Rust files through which a crate includes it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{At, Result};
use crate::{Arch, tool};

/// What [`CudaBuilder::build_each`](crate::CudaBuilder::build_each) made. A build script seldom needs it.
#[derive(Clone, Debug)]
pub struct Ptx {
    pub(crate) kernels: Vec<KernelPtx>,
    pub(crate) warnings: BTreeSet<String>,
}

/// One kernel for one architecture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KernelPtx {
    /// The entry's name: that of the function, with a generic instance's arguments, as in `scale_f32`.
    pub name: String,
    /// What it was built for.
    pub arch: Arch,
    /// The file, a complete PTX module.
    pub path: PathBuf,
}

impl Ptx {
    /// Every kernel, once for each architecture.
    pub fn kernels(&self) -> impl Iterator<Item = &KernelPtx> {
        self.kernels.iter()
    }

    /// What makes kernels slow, and how to mend it. A build script has shown these already.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }

    pub(crate) fn empty() -> Self {
        Self { kernels: Vec::new(), warnings: BTreeSet::new() }
    }

    /// Writes the table of all kernels.
    pub(crate) fn write_table(&self, path: &Path) -> Result<()> {
        tool::write_if_changed(path, &table(self.kernels()))
    }

    /// Writes a table for each kernel, where `#[kernel]` will look for it.
    pub(crate) fn embed(&self, folder: &Path) -> Result<()> {
        // One left from an earlier build would pair a new signature with old code.
        if folder.exists() {
            fs::remove_dir_all(folder).at(folder)?;
        }
        let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
        self.kernels().for_each(|kernel| by_name.entry(&kernel.name).or_default().push(kernel));
        for (name, builds) in by_name {
            tool::write_if_changed(&folder.join(format!("{name}.rs")), &table(builds))?;
        }
        tool::tell_cargo(format_args!("rustc-env=WARPMAT_PTX_TABLES={}", folder.display()));
        Ok(())
    }
}

/// The Rust expression that lists each kernel as `(name, compute capability, PTX)`.
fn table<'a>(kernels: impl IntoIterator<Item = &'a KernelPtx>) -> String {
    let row = |KernelPtx { name, arch, path }: &KernelPtx| {
        format!("    ({name:?}, {}, include_str!({path:?})),\n", arch.number())
    };
    format!("&[\n{}]\n", kernels.into_iter().map(row).collect::<String>())
}
