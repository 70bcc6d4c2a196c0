//! One compiled kernel, and the choice among its builds.

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::module::{ASKS_FOR_ARCH, Item, Module};
use crate::split::Part;
use crate::{Arch, check};

pub struct Kernel {
    pub name: String,
    /// A module, once it is [`retargeted`](crate::split::retargeted).
    pub text: String,
    pub warning: Option<String>,
    /// The one architecture that this code is right for, if it asked which that is.
    only_for: Option<Arch>,
}

impl Kernel {
    /// Cuts it out of a module that was compiled for `arch`, and checks it.
    pub fn new(module: &Module, entry: &Item, arch: Arch) -> Result<Self> {
        let part = Part::new(module, vec![entry]);
        check::kernel(entry, &part)?;
        Ok(Self {
            name: entry.name.clone(),
            text: part.text(),
            warning: check::local_memory(entry, &part),
            only_for: part.items().any(|item| item.has(ASKS_FOR_ARCH)).then_some(arch),
        })
    }

    pub fn suits_all(&self) -> bool {
        self.only_for.is_none()
    }

    fn suits(&self, arch: Arch) -> bool {
        self.only_for.is_none_or(|only| only == arch)
    }
}

/// A build of each kernel that suits `arch`.
pub fn choose(builds: &[Kernel], arch: Arch) -> Result<Vec<&Kernel>> {
    let suiting = builds.iter().filter(|kernel| kernel.suits(arch));
    let chosen: BTreeMap<_, _> = suiting.map(|kernel| (&kernel.name, kernel)).collect();
    match builds.iter().find(|kernel| !chosen.contains_key(&kernel.name)) {
        None => Ok(chosen.into_values().collect()),
        Some(kernel) => Err(Error::BadPtx {
            kernel: kernel.name.clone(),
            problem: "asks for the architecture: add it to those that `build.rs` specialises"
                .to_owned(),
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build(name: &str, text: &str, only_for: Option<Arch>) -> Kernel {
        Kernel { name: name.to_owned(), text: text.to_owned(), warning: None, only_for }
    }

    #[test]
    fn an_architecture_gets_its_own_build_or_the_common_one() {
        let builds = [
            build("copy", "old", Some(Arch::Sm75)),
            build("add", "common", None),
            build("copy", "new", Some(Arch::Sm90)),
        ];
        let texts = |arch| choose(&builds, arch).unwrap().into_iter().map(|it| it.text.as_str());
        assert!(texts(Arch::Sm75).eq(["common", "old"]));
        assert!(texts(Arch::Sm90).eq(["common", "new"]));
    }

    #[test]
    fn another_architectures_build_never_stands_in() {
        let builds = [build("copy", "new", Some(Arch::Sm90))];
        let error = choose(&builds, Arch::Sm75).err().unwrap();
        assert!(error.to_string().contains("`copy` asks for the architecture"), "{error}");
    }
}
