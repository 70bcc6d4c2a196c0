//! Finds each kernel's PTX, and keeps the kernels that are loaded.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError, RwLock};

use warpmat_std::launcher::Entry;

use super::function::Function;
use crate::Result;
use crate::device::backend::Code;

/// Tells kernels apart by where their static parts lie.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Rust(usize, Option<u64>),
    Foreign { name: &'static str, ptx: (usize, usize) },
}

pub(super) struct Functions {
    arch: u32,
    loaded: RwLock<HashMap<Key, Arc<Function>>>,
}

impl Functions {
    pub fn new(arch: u32) -> Self {
        Self { arch, loaded: RwLock::default() }
    }

    /// On first use, `load` gets the kernel's name, its PTX, and whether it is a user's.
    pub fn get_or_load(
        &self,
        code: Code,
        variant: Option<u64>,
        load: impl FnOnce(&'static str, &str, bool) -> Result<Function>,
    ) -> Result<Arc<Function>> {
        let key = match code {
            Code::Rust(entry, _) => Key::Rust(std::ptr::from_ref(entry).addr(), variant),
            Code::Foreign { name, ptx } => {
                Key::Foreign { name, ptx: (ptx.as_ptr().addr(), ptx.len()) }
            }
        };
        if let Some(function) = self.loaded.read().unwrap_or_else(PoisonError::into_inner).get(&key)
        {
            return Ok(Arc::clone(function));
        }
        let function = Arc::new(match code {
            Code::Rust(entry, _) => {
                let (name, ptx) =
                    self.ptx_of(entry).ok_or_else(|| code.refusal(self.lack_of_ptx()))?;
                let known = variant.map(|variant| super::variant::put_in(ptx, variant));
                load(name, known.as_deref().unwrap_or(ptx), !entry.module.starts_with("warpmat::"))
            }
            Code::Foreign { name, ptx } => load(name, ptx, false),
        }?);
        let mut loaded = self.loaded.write().unwrap_or_else(PoisonError::into_inner);
        Ok(Arc::clone(loaded.entry(key).or_insert(function)))
    }

    /// The name and the text of the newest build of `entry` that this card runs.
    fn ptx_of(&self, entry: &Entry) -> Option<(&'static str, &'static str)> {
        let builds = entry.ptx.iter().filter(|&&(_, arch, _)| arch <= self.arch);
        builds.max_by_key(|&&(_, arch, _)| arch).map(|&(name, _, ptx)| (name, ptx))
    }

    fn lack_of_ptx(&self) -> String {
        format!(
            "it has no PTX for sm_{}: build without `WARPMAT_ONLY_KERNELS`, and give a `no_std` \
             library of kernels a build.rs that runs `CudaBuilder::new(\".\").build()`",
            self.arch
        )
    }
}
