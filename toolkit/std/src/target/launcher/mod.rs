//! The handles that `#[kernel]` makes, and that `warpmat` launches.
//!
//! Pass `name::kernel()` straight to a launch, or take it by a function that is generic over `P`.
//! The types that stand for references and raw pointers within `P` are no API, so let the compiler
//! infer them. Nor are the hidden items here, which serve the macro and `warpmat`.

mod entry;
mod parameters;

use core::any::type_name;
use core::fmt;
use core::marker::PhantomData;

#[doc(hidden)]
pub use entry::{Entry, OnPanic, PtxTable, Simulate};
#[doc(hidden)]
pub use parameters::MAX_PARAMETERS;
pub use parameters::{Parameters, SafeParameters};

use self::parameters::sealed::Prepend;
use crate::instance::Instance;
use crate::safe::Position;
use crate::safe::output::Output;

/// A kernel whose parameters are the tuple `P`. `#[kernel] unsafe fn name` gives it as
/// `name::kernel()`, or as `name::<f32>::kernel()` if it is generic.
pub struct Kernel<P> {
    /// The entry, or the name of an instance that the kernel's attribute does not list.
    entry: Result<&'static Entry, &'static str>,
    /// Not in the entry, so that only a program which takes the handle compiles it.
    simulate: Simulate,
    parameters: PhantomData<fn(P)>,
}

impl<P> Clone for Kernel<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for Kernel<P> {}

impl<P> fmt::Debug for Kernel<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "kernel `{}`", self.entry.map_or_else(|instance| instance, |entry| entry.name))
    }
}

#[doc(hidden)]
impl<P> Kernel<P> {
    pub fn find<I: Instance<Parameters = P> + 'static>(entries: &'static [Entry]) -> Self {
        Self::new::<I>(entries.iter().find(|entry| entry.is_of::<I>()))
    }

    pub fn new<I: Instance<Parameters = P> + 'static>(entry: Option<&'static Entry>) -> Self {
        let entry = entry.filter(|entry| entry.is_of::<I>()).ok_or(type_name::<I>());
        // SAFETY: as the caller of a `Simulate` promises.
        let simulate = |parameters: *const ()| unsafe { I::run(parameters.cast::<P>().read()) };
        Self { entry, simulate, parameters: PhantomData }
    }

    /// `simulate` must take the tuple `P`.
    pub fn of_closure(entry: &'static Entry, simulate: Simulate) -> Self {
        Self { entry: Ok(entry), simulate, parameters: PhantomData }
    }

    pub fn simulate(self) -> Simulate {
        self.simulate
    }

    pub fn entry(self) -> Result<&'static Entry, &'static str> {
        self.entry
    }

    fn retyped<Q>(self) -> Kernel<Q> {
        Kernel { entry: self.entry, simulate: self.simulate, parameters: PhantomData }
    }
}

/// A [safe](crate::safe) kernel that returns `T`, and whose parameters after the position are the
/// tuple `P`. `#[kernel] fn name` gives it as `name::kernel()`.
pub struct SafeKernel<T, P> {
    kernel: Kernel<(T, P)>,
    rank: Option<usize>,
    tile: &'static [usize],
}

impl<T, P> Clone for SafeKernel<T, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, P> Copy for SafeKernel<T, P> {}

impl<T, P> fmt::Debug for SafeKernel<T, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kernel.fmt(f)
    }
}

#[doc(hidden)]
impl<T, P: Prepend<Output<T>>> SafeKernel<T, P> {
    /// # Safety
    /// `I` must call a safe function, at positions of type `At`, as its `Output` plans.
    pub unsafe fn find<I: Instance<Parameters = P::Whole> + 'static, At: Position>(
        entries: &'static [Entry],
    ) -> Self {
        let rank = (!At::IS_FLAT).then_some(At::RANK);
        Self { kernel: Kernel::find::<I>(entries).retyped(), rank, tile: I::TILE }
    }

    /// The kernel, the rank of its positions unless they are flat, and the sides of its tile.
    pub fn parts(self) -> (Kernel<P::Whole>, Option<usize>, &'static [usize]) {
        (self.kernel.retyped(), self.rank, self.tile)
    }
}
