//! What `#[kernel]` tells the host about a kernel.

use core::any::{TypeId, type_name};
use core::marker::PhantomData;

use crate::instance::Instance;
use crate::safe::Position;
use crate::safe::output::Output;

/// Kernels as the builder lists them: name, compute capability and PTX.
#[doc(hidden)]
pub type PtxTable = &'static [(&'static str, u32, &'static str)];

/// A kernel whose parameters are the tuple `P`. `#[kernel] unsafe fn name` gives it as
/// `name::kernel()`, or as `name::<f32>::kernel()` if it is generic.
pub struct Kernel<P> {
    /// The entry, or the name of an instance that the kernel's attribute does not list.
    entry: Result<&'static Entry, &'static str>,
    parameters: PhantomData<fn(P)>,
}

impl<P> Clone for Kernel<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for Kernel<P> {}

impl<P> Kernel<P> {
    #[doc(hidden)]
    pub fn find<I: Instance<Parameters = P> + 'static>(entries: &'static [Entry]) -> Self {
        let entry = entries.iter().find(|entry| entry.instance == TypeId::of::<I>());
        Self { entry: entry.ok_or(type_name::<I>()), parameters: PhantomData }
    }

    #[doc(hidden)]
    pub fn entry(self) -> Result<&'static Entry, &'static str> {
        self.entry
    }
}

/// A [safe](crate::safe) kernel that returns `T`, and whose parameters after the position are the
/// tuple `P`. `#[kernel] fn name` gives it as `name::kernel()`.
pub struct SafeKernel<T, P: Prepend<Output<T>>> {
    kernel: Kernel<P::Whole>,
    rank: Option<usize>,
    tile: &'static [usize],
}

impl<T, P: Prepend<Output<T>>> Clone for SafeKernel<T, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, P: Prepend<Output<T>>> Copy for SafeKernel<T, P> {}

#[doc(hidden)]
impl<T, P: Prepend<Output<T>>> SafeKernel<T, P> {
    /// # Safety
    /// `I` must call a safe function, at positions of type `At`, as its `Output` plans.
    pub unsafe fn find<I: Instance<Parameters = P::Whole> + 'static, At: Position>(
        entries: &'static [Entry],
    ) -> Self {
        let rank = (!At::IS_FLAT).then_some(At::RANK);
        Self { kernel: Kernel::find::<I>(entries), rank, tile: I::TILE }
    }

    /// The kernel, the rank of its positions unless they are flat, and the sides of its tile.
    pub fn parts(self) -> (Kernel<P::Whole>, Option<usize>, &'static [usize]) {
        (self.kernel, self.rank, self.tile)
    }
}

/// One compiled instance of a kernel.
#[doc(hidden)]
pub struct Entry {
    /// Its name in the PTX.
    pub name: &'static str,
    /// The path of the module that holds it.
    pub module: &'static str,
    /// Empty unless its crate's own build script has built it.
    pub ptx: PtxTable,
    /// A bit for each parameter that is a slice.
    pub slices: u32,
    instance: TypeId,
    /// The block size it was compiled for, if it names one.
    pub threads: Option<u32>,
    simulate: unsafe fn(*const ()),
}

impl Entry {
    pub const fn new<I: Instance + 'static>(
        name: &'static str,
        module: &'static str,
        ptx: PtxTable,
    ) -> Self {
        // SAFETY: as the caller of `simulate` promises.
        let simulate = |parameters: *const ()| unsafe { I::run(*parameters.cast()) };
        Self {
            name,
            module,
            ptx,
            slices: I::SLICES,
            instance: TypeId::of::<I>(),
            threads: I::THREADS,
            simulate,
        }
    }

    /// Runs one simulated thread.
    ///
    /// # Safety
    /// `parameters` points to the kernel's tuple of them, and they keep its contract.
    pub unsafe fn simulate(&self, parameters: *const ()) {
        // SAFETY: as the caller promises.
        unsafe { (self.simulate)(parameters) }
    }
}

/// A tuple of kernel parameters. Each is copied to the device byte for byte, so a struct among
/// them should be `#[repr(C)]`.
pub trait Parameters: Copy + Send + Sync + 'static {
    /// Shows `visit` where each parameter of the PTX lies. One of no size has no place there, and
    /// one with its bit in `slices` has two.
    #[doc(hidden)]
    fn for_each(&self, slices: u32, visit: impl FnMut(*const ()));
}

/// A tuple that has room for `Head` before its own fields.
#[doc(hidden)]
pub trait Prepend<Head> {
    type Whole;
    fn prepend(self, head: Head) -> Self::Whole;
}

macro_rules! tuples {
    () => {
        impl Parameters for () {
            fn for_each(&self, _: u32, _: impl FnMut(*const ())) {}
        }
    };
    ($first:ident $($rest:ident)*) => {
        impl<$first: Copy + Send + Sync + 'static, $($rest: Copy + Send + Sync + 'static),*> Parameters for ($first, $($rest,)*) {
            #[allow(non_snake_case)]
            fn for_each(&self, slices: u32, mut visit: impl FnMut(*const ())) {
                let ($first, $($rest,)*) = self;
                let places = [(size_of::<$first>(), (&raw const *$first).cast()), $((size_of::<$rest>(), (&raw const *$rest).cast())),*];
                for (bit, (_, place)) in places.into_iter().enumerate().filter(|(_, (size, _))| *size > 0) {
                    visit(place);
                    if slices >> bit & 1 == 1 {
                        visit(place.wrapping_byte_add(size_of::<usize>()));
                    }
                }
            }
        }
        impl<$first, $($rest),*> Prepend<$first> for ($($rest,)*) {
            type Whole = ($first, $($rest,)*);

            #[allow(non_snake_case)]
            fn prepend(self, head: $first) -> Self::Whole {
                let ($($rest,)*) = self;
                (head, $($rest,)*)
            }
        }
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H I J K L M N O P);

/// The most parameters that a PTX entry may have: two for each of a kernel's 16.
#[doc(hidden)]
pub const MAX_PARAMETERS: usize = 32;
