//! The functions of NVIDIA's libdevice, without the `__nv_` before their names.
//!
//! They are those of [`GpuFloat`](crate::GpuFloat), [`FloatExt`](crate::FloatExt), `core` and the crate `libm`, with
//! their accuracy. Arithmetic and conversions that round a float down, up or towards zero run only on a GPU.
//!
//! # Safety
//! A pointer for a result must be valid for writing. The others ask nothing, and are `unsafe` as in `cuda_std`.
#![allow(clippy::missing_safety_doc, reason = "the module says it for all")]

macro_rules! functions {
    ($($name:tt($($parameter:ident: $type:ty),*) $(-> $result:ty)? = $body:expr;)*) => {
        warpmat_std::__private::with_joined_names! {$(
            #[doc = concat!("libdevice's `__nv_", stringify!($name), "`.")]
            #[inline]
            #[allow(unused_unsafe, reason = "few write through a pointer")]
            pub unsafe fn $name($($parameter: $type),*) $(-> $result)? {
                // SAFETY: as the caller promises.
                unsafe { $body }
            }
        )*}
    };
}

mod floats;
mod integers;
mod rounding;

pub use floats::*;
pub use integers::*;
pub use rounding::*;
