//! The functions of [`mid`], with the ordering in their names. They are too many to list.
//!
//! | Name | Parameters | Orderings |
//! |---|---|---|
//! | `atomic_load_ORDERING_BITS_SCOPE` | The target | `relaxed`, `volatile`, `acquire` |
//! | `atomic_store_ORDERING_BITS_SCOPE` | The target, the value | `relaxed`, `volatile`, `release` |
//! | `atomic_fetch_UPDATE_ORDERING_TYPE_SCOPE` | The target, the value | Those, and `acqrel` |
//! | `atomic_fetch_cas_ORDERING_TYPE_SCOPE` | The target, the expected value, the new one | The same |
//! | `fence_sc_SCOPE`, `fence_acqrel_SCOPE`, `membar_SCOPE` | | |
//!
//! `UPDATE`, `TYPE`, `BITS` and `SCOPE` are as in `mid`, and `volatile` is done as `relaxed`.
//!
//! # Safety
//! As for [`mid`](mid#safety).

use core::sync::atomic::Ordering;

use warpmat_std::__private::with_joined_names;
use warpmat_std::atomic::mid;

/// Each passes its arguments on to a function of `mid`.
macro_rules! forwarding {
    ($($name:tt $parameters:tt $(-> $result:ty)? = $function:tt $arguments:tt;)*) => {
        with_joined_names! {$(
            #[doc(hidden)]
            #[inline(always)]
            #[allow(unused_unsafe, reason = "the fences are safe")]
            pub unsafe fn $name $parameters $(-> $result)? {
                // SAFETY: as the caller promises.
                unsafe { mid::$function $arguments }
            }
        )*}
    };
}

macro_rules! loads_and_stores {
    ($scope:ident $type:ident $bits:tt: $($load:ident $on_load:ident, $store:ident $on_store:ident;)*) => {
        forwarding! {$(
            [< atomic_load $load $bits $scope >](at: *const $type) -> $type =
                [< atomic_load $bits $scope >](at.cast_mut(), Ordering::$on_load);
            [< atomic_store $store $bits $scope >](at: *mut $type, value: $type) =
                [< atomic_store $bits $scope >](at, Ordering::$on_store, value);
        )*}
    };
    ($scope:ident: $($type:ident $bits:tt),*) => {$(
        loads_and_stores! { $scope $type $bits:
            relaxed Relaxed, relaxed Relaxed;
            volatile Relaxed, volatile Relaxed;
            acquire Acquire, release Release;
        }
    )*};
}

macro_rules! updates {
    ($scope:ident $name:ident $order:ident $type:ident: $($update:ident)*) => {
        forwarding! {
            [< atomic_fetch_cas $name $type $scope >](at: *mut $type, expected: $type, value: $type) -> $type =
                [< atomic_compare_and_swap $type $scope >](at, expected, value, Ordering::$order);
            $([< atomic_fetch $update $name $type $scope >](at: *mut $type, value: $type) -> $type =
                [< atomic_fetch $update $type $scope >](at, Ordering::$order, value);)*
        }
    };
    ($scope:ident: $($name:ident $order:ident),*) => {$(
        updates!($scope $name $order u32: add sub and or xor exch min max);
        updates!($scope $name $order i32: add sub and or xor exch min max);
        updates!($scope $name $order u64: add sub and or xor exch min max);
        updates!($scope $name $order i64: add sub and or xor exch min max);
        updates!($scope $name $order f32: add sub and or xor exch);
        updates!($scope $name $order f64: add sub and or xor exch);
    )*};
}

macro_rules! scopes {
    ($($scope:ident)*) => {$(
        forwarding! {
            [< membar $scope >]() = [< $scope thread_fence >](Ordering::SeqCst);
            [< fence_sc $scope >]() = [< $scope thread_fence >](Ordering::SeqCst);
            [< fence_acqrel $scope >]() = [< $scope thread_fence >](Ordering::AcqRel);
        }
        loads_and_stores!($scope: u32 32, u64 64);
        updates!($scope: relaxed Relaxed, volatile Relaxed, acquire Acquire, release Release, acqrel AcqRel);
    )*};
}
scopes!(block device system);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_picks_its_update_and_its_type() {
        let (mut word, mut float) = (5u32, 1.5f64);
        let (word, float) = (&raw mut word, &raw mut float);
        // SAFETY: both are this thread's own.
        unsafe {
            assert_eq!(atomic_fetch_cas_relaxed_u32_device(word, 4, 9), 5);
            assert_eq!(atomic_fetch_cas_volatile_u32_block(word, 5, 9), 5);
            assert_eq!(atomic_fetch_min_relaxed_i32_system(word.cast(), -1), 9);
            assert_eq!(atomic_load_relaxed_32_device(word), u32::MAX);
            atomic_store_volatile_64_system(float.cast(), 2.5f64.to_bits());
            assert_eq!(atomic_fetch_sub_relaxed_f64_device(float, 1.0), 2.5);
            assert_eq!(*float, 1.5);
        }
    }
}
