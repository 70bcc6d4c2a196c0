//! What the closure of a map returns: nothing, a value, or a tuple with a value for each of several arrays.

use warpmat_std::GlobalMut;

use super::{Offset, Run, Variant};
use crate::array::from_fn;

pub const MAX_RESULTS: usize = 6;

/// A result that is no tuple.
#[derive(Clone, Copy)]
pub struct One<T>(pub T);

/// Tells tuples from other types, as no trait can: `Returned(result).fields()` is a method of this type
/// for a tuple, and else that of [`AsOne`].
pub struct Returned<T>(pub T);

pub trait AsOne<T> {
    fn fields(self) -> One<T>;
}

impl<T> AsOne<T> for Returned<T> {
    #[inline(always)]
    fn fields(self) -> One<T> {
        One(self.0)
    }
}

pub trait Results: Copy + 'static {
    /// The size of each.
    const BYTES: &[usize];

    /// Stores the results of the first `count` calls. The arrays have the lanes from `lane` on.
    ///
    /// # Safety
    /// As for [`Run::store`].
    unsafe fn store<const LEN: usize>(
        arrays: &[u64; MAX_RESULTS],
        lane: usize,
        variant: Variant,
        is_packed: bool,
        offset: impl Fn(usize, usize) -> Offset + Copy,
        results: ([Self; LEN], u32),
    );
}

macro_rules! results {
    (@one $results:ty: $($field:ident $place:tt)*) => {
        impl<$($field: Copy + 'static),*> Results for $results {
            const BYTES: &[usize] = &[$(size_of::<$field>()),*];

            #[inline(always)]
            #[allow(unused_variables, reason = "there may be none")]
            unsafe fn store<const LEN: usize>(
                arrays: &[u64; MAX_RESULTS],
                lane: usize,
                variant: Variant,
                is_packed: bool,
                offset: impl Fn(usize, usize) -> Offset + Copy,
                (results, count): ([Self; LEN], u32),
            ) {$(
                let run = Run { variant, lane: lane + $place, is_packed, offset: |i| offset(lane + $place, i) };
                run.store::<_, LEN>(GlobalMut::from_address(arrays[$place]), from_fn(|i| results[i].$place), count);
            )*}
        }
    };
    ($([$($field:ident $place:tt)*])*) => {$(
        results!(@one ($($field,)*): $($field $place)*);

        impl<$($field),*> Returned<($($field,)*)> {
            #[inline(always)]
            pub fn fields(self) -> ($($field,)*) {
                self.0
            }
        }
    )*};
}
results!(@one One<A>: A 0);
results!([] [A 0 B 1] [A 0 B 1 C 2] [A 0 B 1 C 2 D 3] [A 0 B 1 C 2 D 3 E 4] [A 0 B 1 C 2 D 3 E 4 F 5]);
