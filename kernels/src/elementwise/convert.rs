//! Conversion between element types. The input's type is a run-time argument, which makes eight
//! kernels of sixty-four.

use warpmat_std::prelude::*;

use super::map::{Code, Piece, Plan, Source, THREADS, map};
use crate::Scalar;

/// An array of any element type. One of `bool` is one of `u8`.
#[derive(Clone, Copy)]
#[repr(C, u32)]
pub enum AnyArray {
    F32(GlobalMut<f32>),
    F64(GlobalMut<f64>),
    I32(GlobalMut<i32>),
    I64(GlobalMut<i64>),
    U32(GlobalMut<u32>),
    U64(GlobalMut<u64>),
    U8(GlobalMut<u8>),
}

#[derive(Clone, Copy)]
struct Converted<U>(AnyArray, core::marker::PhantomData<U>);

impl<U: Scalar> Source for Converted<U> {
    type Item = U;
    unsafe fn load<const LEN: usize>(self, piece: Piece) -> [U; LEN] {
        match self.0 {
            AnyArray::F32(array) => piece.load(array, Scalar::ZERO).map(Scalar::cast),
            AnyArray::F64(array) => piece.load(array, Scalar::ZERO).map(Scalar::cast),
            AnyArray::I32(array) => piece.load(array, Scalar::ZERO).map(Scalar::cast),
            AnyArray::I64(array) => piece.load(array, Scalar::ZERO).map(Scalar::cast),
            AnyArray::U32(array) => piece.load(array, Scalar::ZERO).map(Scalar::cast),
            AnyArray::U64(array) => piece.load(array, Scalar::ZERO).map(Scalar::cast),
            AnyArray::U8(array) => piece.load(array, Scalar::ZERO).map(Scalar::cast),
        }
    }
}

/// The type that sizes a conversion's pieces: a fair middle, as the input's is not known.
pub type Typical = f32;

/// # Safety
/// As for [`map`], with pieces sized for [`Typical`].
#[kernel(threads = THREADS, for U in [f32, f64, i32, i64, u32, u64, u8, bool])]
pub unsafe fn convert<U: Scalar>(plan: Plan, output: GlobalMut<U>, input: AnyArray) {
    let input = Converted(input, core::marker::PhantomData);
    map::<Typical, _, _, _, _>(&plan, output, (input, (), ()), Code::Unrolled, |value, (), ()| {
        value
    });
}
