//! Conversion between element types. The input's type is a run-time argument, so that there is one
//! kernel for each type and not for each pair.

use warpmat_std::prelude::*;
use warpmat_std::{bf16, f16};

use super::{MapPlan, PIECES, Piece, Source, THREADS, map, pieces};
use crate::array::from_fn;
use crate::{Scalar, Value};

/// A type that [`convert()`] reads.
pub trait Convertible: Scalar {
    fn any_array(array: GlobalMut<Self>) -> AnyArray;
}

/// A `u64` stands for signed integers too, as their bits.
const fn widens<T: Value, U: Value>() -> bool {
    let is_alike = T::IS_FLOAT == U::IS_FLOAT && (T::IS_SIGNED_INTEGER || !U::IS_SIGNED_INTEGER);
    is_alike && (size_of::<U>() == size_of::<u64>() || size_of::<U>() == size_of::<T>())
}

#[derive(Clone, Copy)]
struct Converted<U>(AnyArray, core::marker::PhantomData<U>);

macro_rules! sources {
    ($($kind:ident [$($number:ident { $dtype:ident, $($rest:tt)* })*])*) => {
        /// An array of any element type. One of `bool` is one of `u8`.
        #[derive(Clone, Copy)]
        #[repr(C, u32)]
        pub enum AnyArray {
            $($($dtype(GlobalMut<$number>),)*)*
        }

        $($(impl Convertible for $number {
            fn any_array(array: GlobalMut<Self>) -> AnyArray {
                AnyArray::$dtype(array)
            }
        })*)*

        impl AnyArray {
            /// An element, converted as by a cast.
            ///
            /// # Safety
            /// It must exist, and nothing write the array.
            #[inline(always)]
            pub unsafe fn load_any<U: Value>(self, index: u64) -> U {
                match self {
                    $($(Self::$dtype(array) => array.read_only().load(index).cast(),)*)*
                }
            }

            /// The same in less code, for an array of `U`, or of its kind if `U` has 64 bits.
            ///
            /// # Safety
            /// The same.
            #[inline(always)]
            pub unsafe fn load<U: Value>(self, index: u64) -> U {
                self.load_each([index])[0]
            }

            /// # Safety
            /// As for [`load`](Self::load).
            #[inline(always)]
            pub unsafe fn load_each<U: Value, const N: usize>(self, indices: [u64; N]) -> [U; N] {
                match self {
                    $($(Self::$dtype(array) if const { widens::<$number, U>() } => {
                        indices.map(|index| array.read_only().load(index)).map(Scalar::cast)
                    })*)*
                    _ => [U::ZERO; N],
                }
            }
        }

        impl<U: Value> Source for Converted<U> {
            type Item = U;
            unsafe fn load<const LEN: usize>(self, of_array: [Piece; PIECES]) -> [[U; LEN]; PIECES] {
                match self.0 {
                    $($(AnyArray::$dtype(array) => {
                        let loaded = pieces::load::<_, LEN>(of_array, array, Value::ZERO);
                        from_fn(|piece| from_fn(|i| loaded[piece][i].cast()))
                    })*)*
                }
            }
        }
    };
}
crate::element_types!(sources);

/// The type that sizes a conversion's pieces: a fair middle, as the input's is not known.
pub type Typical = f32;

/// # Safety
/// As for [`map`], with pieces sized for [`Typical`].
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn convert<U: Value>(plan: MapPlan, output: GlobalMut<U>, input: AnyArray) {
    let input = Converted(input, core::marker::PhantomData);
    map::<Typical, _, _, _, _>(&plan, output, (input, (), ()), |(value, (), ())| value);
}
