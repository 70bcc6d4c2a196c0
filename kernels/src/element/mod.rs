//! The types that an array can hold, and what all kernels need of them.

mod field;
mod float;
mod format;
mod value;

pub use field::Field;
pub use float::{Floating, Real};
pub use format::Format;
pub use num_complex::Complex;
pub use value::{Scalar, Value};

/// Calls a macro with the table of types, and then with any further tokens. All that is written for
/// each type, here and in the host, comes from this table. Only `bool` stands apart, and there is
/// a [`Complex`] for each of `floats`.
///
/// After each type come its `Dtype`, the unsigned integer of its size and its type in Arrow; then, for
/// variances, the float that a batch is computed in and a type that holds each value exactly.
#[doc(hidden)]
#[macro_export]
macro_rules! element_types {
    ($then:path $(, $($rest:tt)*)?) => {
        $then! {
            floats [
                f32 { F32, u32, Float32Type, f32, f32 }
                f64 { F64, u64, Float64Type, f64, f64 }
            ]
            narrow [
                f16 { F16, u16, Float16Type, f32, f32 }
                bf16 { Bf16, u16, Float32Type, f32, f32 }
            ]
            signed [
                i8 { I8, u8, Int8Type, f32, f32 }
                i16 { I16, u16, Int16Type, f64, f64 }
                i32 { I32, u32, Int32Type, f64, f64 }
                i64 { I64, u64, Int64Type, f64, i64 }
            ]
            unsigned [
                u8 { U8, u8, UInt8Type, f32, f32 }
                u16 { U16, u16, UInt16Type, f64, f64 }
                u32 { U32, u32, UInt32Type, f64, f64 }
                u64 { U64, u64, UInt64Type, f64, u64 }
            ]
            $($($rest)*)?
        }
    };
}

/// Calls a macro with the names of some of the types: `for_types!(integers, implement)`.
macro_rules! for_types {
    (floats $floats:tt narrow $narrow:tt signed [$($s:ident $_s:tt)*] unsigned [$($u:ident $_u:tt)*] integers, $then:ident) => {
        $then!($($s,)* $($u),*);
    };
    (floats $floats:tt narrow $narrow:tt signed $signed:tt unsigned [$($u:ident $_u:tt)*] words, $then:ident) => {
        $then!($($u),*);
    };
    (floats [$($f:ident $_f:tt)*] narrow $narrow:tt signed $signed:tt unsigned $unsigned:tt floats, $then:ident) => {
        $then!($($f),*);
    };
    (floats $floats:tt narrow [$($n:ident $_n:tt)*] signed $signed:tt unsigned $unsigned:tt narrow, $then:ident) => {
        $then!($($n),*);
    };
    ($set:ident, $then:ident) => {
        $crate::element_types!($crate::element::for_types, $set, $then);
    };
}
pub(crate) use for_types;
