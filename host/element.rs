//! The types that an array can hold.

use std::fmt;

use bytemuck::{CheckedBitPattern, NoUninit, Zeroable};
use warpmat_kernels::{Real, Scalar};

/// An element type, as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named for its type")]
pub enum Dtype {
    F32,
    F64,
    I32,
    I64,
    U32,
    U64,
    U8,
    Bool,
}

/// `f32`, `f64`, `i32`, `i64`, `u32`, `u64`, `u8` or `bool`. Only this crate implements it.
///
/// Generic code may rely on `Copy`, `Default`, `PartialOrd`, `Debug`, `Display`, `Send` and `Sync`,
/// and on `T::ZERO`, `T::ONE`, `T::from_f64(x)` and `x.cast::<U>()`, which convert as
/// [`ArrayRef::cast`](crate::ArrayRef::cast) does. What else its hidden supertraits have is no API.
pub trait Element:
    sealed::Sealed + Scalar + NoUninit + Zeroable + CheckedBitPattern + fmt::Debug + fmt::Display
{
    /// This type, as a value.
    const DTYPE: Dtype;
    /// What sums and products come as: a float's own type, else `i64` or `u64`.
    type Sum: Number;
    /// What means come as: `f32` for `f32`, else `f64`.
    type Real: Float;
    /// What differences come as: `i64` for an unsigned type or `bool`, else the type itself.
    type Signed: Number;
    /// The unsigned integer of the same size, which is all that moving data needs.
    #[doc(hidden)]
    type Word: Number;
}

/// An element other than `bool`.
pub trait Number: Element + bytemuck::Pod {}
/// `f32` or `f64`.
///
/// Beside what an [`Element`] has, generic code may rely on `+`, `-`, `*`, `/`, negation, `T::NAN`
/// and `T::EPSILON`.
///
/// ```
/// use warpmat::{Float, Matrix, Result};
///
/// fn halve<T: Float>(m: &mut Matrix<T>) -> Result<()> {
///     m.mul_in_place(T::ONE / T::from_f64(2.0))
/// }
/// ```
pub trait Float: Number + Element<Sum = Self, Real = Self> + Real {}
/// An element of an index array: `i32`, `i64`, `u32` or `u64`.
pub trait IndexElement: Number + Into<i128> {}

mod sealed {
    pub trait Sealed {}
}

macro_rules! elements {
    ($($element:ty: $dtype:ident, $sum:ty, $real:ty, $signed:ty, $word:ty $(, $kind:ident)*;)*) => {$(
        impl sealed::Sealed for $element {}
        impl Element for $element {
            const DTYPE: Dtype = Dtype::$dtype;
            type Sum = $sum;
            type Real = $real;
            type Signed = $signed;
            type Word = $word;
        }
        $(impl $kind for $element {})*
    )*};
}

elements! {
    f32: F32, f32, f32, f32, u32, Number, Float;
    f64: F64, f64, f64, f64, u64, Number, Float;
    i32: I32, i64, f64, i32, u32, Number, IndexElement;
    i64: I64, i64, f64, i64, u64, Number, IndexElement;
    u32: U32, u64, f64, i64, u32, Number, IndexElement;
    u64: U64, u64, f64, i64, u64, Number, IndexElement;
    u8: U8, u64, f64, i64, u8, Number;
    bool: Bool, u64, f64, i64, u8;
}

/// Evaluates an expression with the type that a [`Dtype`] stands for:
/// `with_element!(dtype, T => size_of::<T>())`.
macro_rules! with_element {
    ($dtype:expr, $alias:ident => $body:expr) => {
        $crate::element::with_element!(@ $dtype, $alias, $body, F32 f32, F64 f64, I32 i32, I64 i64, U32 u32, U64 u64, U8 u8, Bool bool)
    };
    (@ $dtype:expr, $alias:ident, $body:expr, $($variant:ident $element:ty),*) => {
        match $dtype {
            $($crate::Dtype::$variant => {
                type $alias = $element;
                $body
            })*
        }
    };
}
pub(crate) use with_element;

/// As [`with_element`], but `bool` counts as `u8`.
macro_rules! with_number {
    ($dtype:expr, $alias:ident => $body:expr) => {
        $crate::element::with_element!(@ $dtype, $alias, $body, F32 f32, F64 f64, I32 i32, I64 i64, U32 u32, U64 u64, U8 u8, Bool u8)
    };
}
pub(crate) use with_number;

/// Evaluates `$body` with `$alias` as the type whose kernel serves `$dtype`, in a family of kernels.
macro_rules! with_instance {
    (floats, $($rest:tt)*) => { $crate::element::with_instance!([F32 => f32, F64 => f64], $($rest)*) };
    (integers, $($rest:tt)*) => {
        $crate::element::with_instance!([I32 => i32, I64 => i64, U32 => u32, U64 => u64, U8 | Bool => u8], $($rest)*)
    };
    (words, $($rest:tt)*) => {
        $crate::element::with_instance!([F32 => f32, F64 => f64, I32 | U32 => u32, I64 | U64 => u64, U8 | Bool => u8], $($rest)*)
    };
    (numbers, $($rest:tt)*) => { $crate::element::with_number!($($rest)*) };
    ([$($($variant:ident)|+ => $instance:ty),*], $dtype:expr, $alias:ident => $body:expr) => {
        match $dtype {
            $($($crate::Dtype::$variant)|+ => {
                type $alias = $instance;
                $body
            })*
            #[allow(unreachable_patterns)]
            other => unreachable!("no method offers this for {other}"),
        }
    };
}
pub(crate) use with_instance;

impl Dtype {
    /// The bytes in one element.
    pub fn size(self) -> usize {
        with_element!(self, T => size_of::<T>())
    }
}

impl fmt::Display for Dtype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(with_element!(self, T => std::any::type_name::<T>()))
    }
}
