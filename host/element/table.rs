//! Each type's traits, from its row in the table of types.

use super::sealed::Sealed;
use super::{
    Dtype, Element, Field, Float, Floating, IndexElement, Inexact, Integer, Logical, Number,
    Numeric, Primitive,
};
use crate::{Complex, bf16, f16};

macro_rules! element {
    (
        $type:ty { $dtype:ident, $word:ty, $arrow:ident } results [$sum:ty, $real:ty, $signed:ty]
        kernels [$number:ty, $float:ty, $integer:ty, $signless:ty] mpi $mpi:ty
    ) => {
        impl Sealed for $type {}
        impl Primitive for $type {
            type Total = $sum;
            const TYPE: Dtype = Dtype::$dtype;
            type Component = Self;
            type AsFloat = $float;
            type AsInteger = $integer;
            type AsReal = $real;
        }
        impl Element for $type {
            type Sum = $sum;
            type Real = $real;
            type Signed = $signed;
            type Word = $word;
            type AsNumber = $number;
            type Signless = $signless;
            #[cfg(feature = "arrow")]
            type Arrow = arrow_array::types::$arrow;
            #[cfg(feature = "mpi")]
            type Mpi = $mpi;
        }
    };
}

macro_rules! numbers {
    (@floats $type:ty, $word:ty, $row:tt) => {
        element!($type $row results [Self, Self, Self] kernels [Self, Self, $word, Self] mpi Self);
        impl Floating for $type {}
        impl Inexact for $type {
            type AsField = Self;
            type AsNarrow = f16;
        }
        impl Float for $type {}
    };
    (@narrow $type:ty, $word:ty, $row:tt) => {
        element!($type $row results [Self, f32, Self] kernels [Self, Self, $word, Self] mpi f32);
        impl Floating for $type {}
        impl Inexact for $type {
            type AsField = f32;
            type AsNarrow = Self;
        }
    };
    (@signed $type:ty, $word:ty, $row:tt) => {
        element!($type $row results [i64, f64, Self] kernels [Self, f64, Self, $word] mpi Self);
        impl Integer for $type {}
        impl Logical for $type {}
    };
    (@unsigned $type:ty, $word:ty, $row:tt) => {
        element!($type $row results [u64, f64, i64] kernels [Self, f64, Self, Self] mpi Self);
        impl Integer for $type {}
        impl Logical for $type {}
    };
    ($($kind:ident [$($type:ident { $dtype:ident, $word:ty, $arrow:ident, $($rest:tt)* })*])*) => {
        $($(
            numbers!(@$kind $type, $word, { $dtype, $word, $arrow });
            impl Numeric for $type {}
            impl Number for $type {}
        )*)*
    };
}
warpmat_kernels::element_types!(numbers);

element!(bool { Bool, u8, UInt8Type } results [u64, f64, i64] kernels [u8, f64, u8, u8] mpi u8);
impl Logical for bool {}

impl IndexElement for i32 {}
impl IndexElement for i64 {}
impl IndexElement for u32 {}
impl IndexElement for u64 {}

impl<F: Float> Sealed for Complex<F> {}
impl<F: Float> Primitive for Complex<F> {
    type Total = Self;
    const TYPE: Dtype =
        if matches!(F::DTYPE, Dtype::F32) { Dtype::ComplexF32 } else { Dtype::ComplexF64 };
    type Component = F;
    type AsFloat = F::AsFloat;
    type AsInteger = F::AsInteger;
    type AsReal = F::AsReal;
}
impl<F: Float> Numeric for Complex<F> {}
impl<F: Float> Inexact for Complex<F> {
    type AsField = Self;
    type AsNarrow = f16;
}
// For all floats at once, so that the modulus of a literal's type is known before that type is.
impl<F: Float> Field for F {
    type Modulus = F;
}
impl<F: Float> Field for Complex<F> {
    type Modulus = F;
}
