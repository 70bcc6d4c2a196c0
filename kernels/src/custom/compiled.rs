//! How the host finds the kernels of a user's operator.

use warpmat_std::launcher::{Kernel, SafeKernel};
use warpmat_std::{Global, GlobalMut, Operator};

use crate::algorithms::reduce::Job;
use crate::algorithms::scan::lines::LinesPlan;
use crate::algorithms::scan::{LookBack, Running};
use crate::algorithms::segments::balance::Reduction;
use crate::ops::Adapter;

/// An [`Operator`] that `warpmat_kernels::operator_kernels!` has been used on.
///
/// # Safety
/// Only that macro may implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no kernels",
    note = "add `warpmat_kernels::operator_kernels!({Self});` to the kernel crate"
)]
pub unsafe trait CompiledOperator: Operator + Sized {
    #[doc(hidden)]
    fn kernels() -> Kernels<Self>;
}

#[allow(clippy::type_complexity, reason = "these are the kernels' signatures")]
pub struct Kernels<O: Operator, T: Copy = <O as Operator>::Value> {
    pub reduce: Kernel<(Adapter<O>, Global<T>, GlobalMut<T>, Job)>,
    pub scan: Kernel<(Global<T>, GlobalMut<T>, LinesPlan, LookBack<Running<T>>)>,
    pub reduce_segments: Kernel<(Global<T>, GlobalMut<T>, Reduction<T>)>,
    /// Never run. As a safe kernel, it can tell whether the PTX was built for the same operator.
    pub witness: SafeKernel<T, ()>,
}
