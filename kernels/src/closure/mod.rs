//! The kernels of `gpu!`: a user's closure between the [parameters](Parameters) that feed it and an
//! algorithm that takes its results.
//!
//! The macro sees no types but those of the closure's parameters. So a [`Launch`] depends on those
//! alone, and the host learns the rest from the program's [`Facts`]. A place has an offset in each of `W`
//! lanes: that of the array which sets the order of work, that of positions, one for each parameter from
//! [`FIRST_PARAMETER`] on, and then the algorithm's own.

mod ending;
mod fold;
mod indexed;
pub mod map;
pub mod pairs;
mod parameter;
mod parameters;
pub mod reduce;
mod results;
pub mod rows;
mod run;
pub mod scan;
pub mod scope;
pub mod segments;
mod variant;

use core::any::TypeId;

pub use ending::{Ending, OfReducer};
pub use fold::Fold;
pub use indexed::ByIndex;
pub use parameter::*;
pub use parameters::{Both, FIRST_PARAMETER, Function, Parameters, function};
pub use results::{AsOne, MAX_RESULTS, One, Results, Returned};
pub use run::{Offset, Run};
pub(crate) use variant::heaviest_variant;
pub use variant::{Access, Field, Variant};

pub use warpmat_std::__private::digest;

pub use crate::instances::catalogue::{Named, Options};

/// What the crate `warpmat` is to code on the GPU.
pub mod facade {
    pub use super::scope::{Complex, Ddof, bf16, f16};

    pub mod closure {
        pub use crate::closure as __private;
        pub use crate::closure::scope::*;
    }
}

/// Gives a program, which is a closure `F` and a marker of its other types, its `new` and its `Copy`.
macro_rules! program {
    ($name:ident<P, $result:ident, F $(, $ending:ident)?>) => {
        impl<P, $result, F: Copy, $($ending,)? const W: usize> Clone for $name<P, $result, F, $($ending,)? W> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<P, $result, F: Copy, $($ending,)? const W: usize> Copy for $name<P, $result, F, $($ending,)? W> {}

        impl<P: Parameters, $result, F: Function<P::Loaded, $result>, $($ending,)? const W: usize>
            $name<P, $result, F, $($ending,)? W>
        {
            #[inline(always)]
            pub fn new(function: F $(, _: $ending)?) -> Self {
                Self(function, PhantomData)
            }
        }
    };
}
use program;

/// Where a kernel says that its closure panicked, and what it writes there.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Report {
    pub address: u64,
    pub note: u64,
}

/// The one parameter of a closure's kernel.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Launch<P, Plan> {
    /// First, where the code that stands in for a panic looks for it.
    pub report: Report,
    pub variant: Variant,
    pub parameters: P,
    pub plan: Plan,
}

/// What the host must know of a program to plan it.
#[derive(Clone, Copy)]
pub struct Facts {
    /// What the closure returns.
    pub result: TypeId,
    /// The size of each array's elements, if it writes several.
    pub result_bytes: [usize; MAX_RESULTS],
    /// The size of what a scan carries along.
    pub state_bytes: usize,
    pub reducer: Option<OfReducer>,
}

impl Facts {
    fn of<R: 'static>() -> Self {
        let result = TypeId::of::<R>();
        Self { result, result_bytes: [0; MAX_RESULTS], state_bytes: 0, reducer: None }
    }
}

/// A closure in an algorithm. It has no size, as nothing is captured.
pub trait Program: Copy + 'static {
    type Launch: Copy + Send + Sync + 'static;
    /// The most threads of a block.
    const THREADS: u32;
    /// The blocks of that size that should share a multiprocessor. With 0, the driver's compiler chooses.
    const MIN_BLOCKS: u32;
    /// The [digest](Parameters::DIGEST) of its parameters, and the size of what the closure returns.
    const SIZES: [usize; 2];
    /// Another build of the program takes the same launches if it has the same.
    const FINGERPRINT: u32 =
        digest("", &[size_of::<Self::Launch>(), Self::SIZES[0], Self::SIZES[1]]);

    fn facts(options: Options) -> Facts;

    /// Does the work of one thread.
    ///
    /// # Safety
    /// The launch must be as the host plans it from the facts.
    unsafe fn run(self, launch: &Self::Launch);
}

/// The one value of a closure that captures nothing, or of a type made of such.
///
/// # Safety
/// Such a value must have been made before.
#[inline(always)]
pub unsafe fn conjured<T: Copy>() -> T {
    const { assert!(size_of::<T>() == 0, "a closure of `gpu!` captures nothing") };
    core::mem::zeroed()
}

/// The body of a program's entry in the PTX.
///
/// # Safety
/// As for [`Program::run`].
#[cfg(target_os = "cuda")]
#[inline(always)]
pub unsafe fn enter<P: Program>(program: P, launch: &P::Launch) {
    core::arch::asm!(
        "// warpmat directive: .maxntid {}",
        "// warpmat directive: // fingerprint {}",
        const P::THREADS,
        const P::FINGERPRINT,
        options(nomem, nostack),
    );
    if const { P::MIN_BLOCKS > 0 } {
        core::arch::asm!("// warpmat directive: .minnctapersm {}", const P::MIN_BLOCKS, options(nomem, nostack));
    }
    program.run(launch);
}
