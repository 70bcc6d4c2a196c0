//! The types that an array can hold.

use std::fmt;

use bytemuck::{CheckedBitPattern, NoUninit, Zeroable};
use warpmat_kernels::elementwise::bits::Word;
use warpmat_kernels::instances::{Accumulated, Numeric, Ordered};
use warpmat_kernels::sort::Key;
use warpmat_kernels::{Real, Scalar};
use warpmat_std::random::RandomFloat;

/// `f32`, `f64`, an integer of 8 to 64 bits or `bool`. Only this crate implements it.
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

    // The types of the same bits by which kernels are chosen, named for their sets in the table.
    #[doc(hidden)]
    type Word: Number + Key + Word;
    #[doc(hidden)]
    type Numeric: Number + Numeric;
    #[doc(hidden)]
    type Signless: Number + Ordered;

    #[cfg(feature = "arrow")]
    #[doc(hidden)]
    type Arrow: arrow_array::ArrowPrimitiveType<Native: bytemuck::Pod>;
    #[cfg(feature = "mpi")]
    #[doc(hidden)]
    type Mpi: Number + mpi::datatype::Equivalence;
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
pub trait Float: Number + Element<Sum = Self, Real = Self> + Real + sealed::Kernels {}
/// An integer of 8 to 64 bits, signed or not.
pub trait Integer: Number + Logical + Into<i128> {}
/// An [`Integer`] or `bool`: what has bit operations.
pub trait Logical: Element {}
/// An element of an index array: `i32`, `i64`, `u32` or `u64`.
pub trait IndexElement: Integer {}

impl Logical for bool {}
impl IndexElement for i32 {}
impl IndexElement for i64 {}
impl IndexElement for u32 {}
impl IndexElement for u64 {}

mod sealed {
    use super::{Accumulated, RandomFloat};

    pub trait Sealed {}

    /// What the instances for `floats` ask of their type.
    pub trait Kernels: Accumulated + RandomFloat {}

    impl<T: Accumulated + RandomFloat> Kernels for T {}
}

macro_rules! element {
    ($element:ty: $dtype:ident, $arrow:ident, [$sum:ty, $real:ty, $signed:ty], [$word:ty, $numeric:ty, $signless:ty]) => {
        impl sealed::Sealed for $element {}
        impl Element for $element {
            const DTYPE: Dtype = Dtype::$dtype;
            type Sum = $sum;
            type Real = $real;
            type Signed = $signed;
            type Word = $word;
            type Numeric = $numeric;
            type Signless = $signless;
            #[cfg(feature = "arrow")]
            type Arrow = arrow_array::types::$arrow;
            #[cfg(feature = "mpi")]
            type Mpi = $numeric;
        }
    };
}

macro_rules! numbers {
    (@floats $type:ty { $dtype:ident, $word:ty, $arrow:ident }) => {
        element!($type: $dtype, $arrow, [Self, Self, Self], [$word, Self, Self]);
        impl Float for $type {}
    };
    (@signed $type:ty { $dtype:ident, $word:ty, $arrow:ident }) => {
        element!($type: $dtype, $arrow, [i64, f64, Self], [$word, Self, $word]);
        impl Integer for $type {}
        impl Logical for $type {}
    };
    (@unsigned $type:ty { $dtype:ident, $word:ty, $arrow:ident }) => {
        element!($type: $dtype, $arrow, [u64, f64, i64], [Self, Self, Self]);
        impl Integer for $type {}
        impl Logical for $type {}
    };
    (@kind floats) => { Kind::Float };
    (@kind signed) => { Kind::Signed };
    (@kind unsigned) => { Kind::Unsigned };
    ($($kind:ident [$($type:ident { $dtype:ident, $word:ty, $arrow:ident, $($rest:tt)* })*])*) => {
        $($(
            numbers!(@$kind $type { $dtype, $word, $arrow });
            impl Number for $type {}
        )*)*

        /// An element type, as a value.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "each is named for its type")]
        pub enum Dtype {
            $($($dtype,)*)*
            Bool,
        }

        impl Dtype {
            const fn parts(self) -> (&'static str, Kind, usize) {
                match self {
                    $($(Self::$dtype => (stringify!($type), numbers!(@kind $kind), size_of::<$type>()),)*)*
                    Self::Bool => ("bool", Kind::Bool, size_of::<bool>()),
                }
            }
        }
    };
}

warpmat_kernels::element_types!(numbers);
element!(bool: Bool, UInt8Type, [u64, f64, i64], [u8, u8, u8]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Bool,
    Signed,
    Unsigned,
    Float,
}

impl Dtype {
    /// The bytes in one element.
    pub const fn size(self) -> usize {
        self.parts().2
    }

    pub(crate) const fn kind(self) -> Kind {
        self.parts().1
    }
}

impl fmt::Display for Dtype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.parts().0)
    }
}
