//! The way to the library's own kernels, which is generated from their table.

use std::any::TypeId;

use warpmat_kernels::instances::*;
use warpmat_std::__private::{Unlisted, host_entries};
use warpmat_std::launcher::{Entry, Kernel};

/// An instance of one of the library's kernels.
pub(crate) trait Shipped: Unlisted<Family: Listed> + Sized + 'static {
    /// The handle to launch it by. Launching one that the table lacks is an error.
    fn kernel() -> Kernel<Self::Parameters> {
        Kernel::new::<Self>(Self::Family::entry(TypeId::of::<Self>()))
    }
}

impl<I: Unlisted<Family: Listed> + 'static> Shipped for I {}

/// A kernel that has rows in the table.
pub(crate) trait Listed {
    fn entry(instance: TypeId) -> Option<&'static Entry>;
}

warpmat_kernels::instances!(host_entries);
#[cfg(feature = "fft")]
warpmat_kernels::fft_instances!(host_entries);
#[cfg(feature = "sparse")]
warpmat_kernels::sparse_instances!(host_entries);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_instance_finds_its_own_ptx_for_each_architecture() {
        let entry = reduce::reduce_axes::<Sum<f64>>::kernel().entry().unwrap();
        let holds_it = |ptx: &str| ptx.contains(".entry reduce_axes_Sum_f64(");
        let builds = entry.ptx.iter().map(|&(_, arch, ptx)| (arch, holds_it(ptx)));
        let expected: &[_] =
            if cfg!(feature = "cuda") { &[(75, true), (80, true), (90, true)] } else { &[] };
        assert_eq!(Vec::from_iter(builds), expected);
    }

    #[test]
    fn one_that_the_table_lacks_has_no_entry() {
        assert!(map::apply::<Identity, f64>::kernel().entry().is_err());
    }
}
