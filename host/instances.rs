//! The way to the library's own kernels, which is generated from their table.

use warpmat_kernels::instances::*;
use warpmat_std::__private::{Unlisted, host_entries};
use warpmat_std::launcher::{Entry, Kernel};

/// An instance of one of the library's kernels.
pub(crate) trait Shipped: Unlisted<Family: Listed> + Sized + 'static {
    /// The handle to launch it by. Launching one that the table lacks is an error.
    fn kernel() -> Kernel<Self::Parameters> {
        Kernel::new::<Self>(Self::Family::entry::<Self>())
    }
}

impl<I: Unlisted<Family: Listed> + 'static> Shipped for I {}

/// A kernel that has rows in the table.
pub(crate) trait Listed {
    fn entry<I: 'static>() -> Option<&'static Entry>;
}

warpmat_kernels::instances!(host_entries);
