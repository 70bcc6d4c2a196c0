//! The types that an array can hold, by what can be done with them.

mod dtype;
mod portable;
mod table;

pub use dtype::Dtype;
pub(crate) use dtype::{Kind, type_name};
pub(crate) use portable::{from_portable, to_portable};

use std::fmt;

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};
use warpmat_kernels::algorithms::sort::Key;
use warpmat_kernels::instances::{Ranked, Reducible};
use warpmat_kernels::ops::arithmetic::Arithmetical;
use warpmat_kernels::ops::bits::Word;
use warpmat_kernels::ops::compare::Comparable;
use warpmat_kernels::ops::reducers::{Accumulated, Ordered};
use warpmat_kernels::{self as kernels, Real, Scalar};
use warpmat_std::mma::Narrow;

use crate::Complex;

/// What an array can hold: a [`Primitive`], or any [`Pod`] type of your own.
///
/// That is enough for all that only moves data: transfers, views, copies, indexing and joining, and the
/// same for jagged arrays, lead and lag. Where a call needs a filler, it has zero in every byte.
///
/// ```
/// use warpmat::bytemuck::{Pod, Zeroable};
///
/// #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
/// #[bytemuck(crate = "warpmat::bytemuck")]
/// #[repr(C)]
/// struct Hit {
///     place: [f32; 2],
///     layer: u32,
/// }
///
/// let hits = [Hit { place: [0.5, 1.0], layer: 7 }, Hit { place: [2.0, 3.0], layer: 8 }];
/// let on_device = warpmat::Device::from_env()?.vector(&hits)?;
/// assert_eq!(on_device.gather(warpmat::ix![&[1]])?.item()?, hits[1]);
/// # Ok::<(), warpmat::Error>(())
/// ```
pub trait Storable: NoUninit + Zeroable + CheckedBitPattern + Send + Sync {}

impl<T: NoUninit + Zeroable + CheckedBitPattern + Send + Sync> Storable for T {}

/// A type that has a [`Dtype`]: an [`Element`] or a [`Complex`] number of `f32` or `f64`. Only this crate implements it.
///
/// Generic code may rely on `Default`, `PartialEq` and `Debug`, and on `T::ZERO`, `T::ONE` and
/// `T::from_f64(x)`. What else the hidden supertraits of these traits have is no API.
pub trait Primitive: sealed::Sealed + Storable + Comparable + Reducible + fmt::Debug {
    /// What sums and products come as: an element's [`Sum`](Element::Sum), or the complex type itself.
    type Total: Numeric;

    #[doc(hidden)]
    const TYPE: Dtype;
    /// The type itself, or that of each part of a complex number.
    #[doc(hidden)]
    type Component: Element;
    // The component, by which kernels are chosen, if it is of that kind. If not, any type that is.
    #[doc(hidden)]
    type AsFloat: Floating + Accumulated<Wide: Accumulated> + Ordered;
    #[doc(hidden)]
    type AsInteger: Integer + kernels::ops::division::Whole;
    #[doc(hidden)]
    type AsReal: Float + Ordered;
}

/// A float, an integer of 8 to 64 bits or `bool`: a type that has an order.
///
/// Beside what a [`Primitive`] has, generic code may rely on `PartialOrd` and `Display`, and on `x.cast::<U>()`, which
/// converts as [`ArrayRef::cast`](crate::ArrayRef::cast) does.
pub trait Element:
    Primitive<Total = <Self as Element>::Sum> + Scalar + Ranked + fmt::Display
{
    /// This type, as a value.
    const DTYPE: Dtype = Self::TYPE;
    /// What sums and products come as: a float's own type, else `i64` or `u64`.
    type Sum: Number;
    /// What means come as: `f32` for `f32` and narrower floats, else `f64`.
    type Real: Float;
    /// What differences come as: `i64` for an unsigned type or `bool`, else the type itself.
    type Signed: Number;

    // The types of the same bits by which kernels are chosen, named for their sets in the table.
    #[doc(hidden)]
    type Word: Number + Key + Word;
    #[doc(hidden)]
    type AsNumber: Number + sealed::NumberKernels;
    #[doc(hidden)]
    type Signless: Number + Ordered;

    #[cfg(feature = "arrow")]
    #[doc(hidden)]
    type Arrow: arrow_array::ArrowPrimitiveType<Native: Pod>;
    /// It holds every value, and MPI adds it up.
    #[cfg(feature = "mpi")]
    #[doc(hidden)]
    type Mpi: Number + mpi::datatype::Equivalence;
}

/// A [`Number`] or a complex number: what has arithmetic.
pub trait Numeric: Primitive + Pod + Arithmetical {}

/// An element other than `bool`.
pub trait Number: Element + Numeric {}

/// A float of any size or a complex number: what has matrix products.
pub trait Inexact: Numeric {
    /// The type itself, or `f32` for a narrow float.
    #[doc(hidden)]
    type AsField: Field;
    #[doc(hidden)]
    type AsNarrow: Floating + Narrow;
}

/// [`f16`](crate::f16), [`bf16`](crate::bf16), `f32` or `f64`.
///
/// The first two are only stored narrow: each call computes in `f32` or better, and rounds its result once.
pub trait Floating: Number + Inexact + Element<Sum = Self> + kernels::Floating {}

/// A [`Float`] or a complex number: what has solutions, inverses and determinants.
pub trait Field: Inexact + kernels::Field<Part = <Self as Field>::Modulus> {
    /// The type of an absolute value: the float itself, or that of each part.
    type Modulus: Float;
}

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
pub trait Float:
    Floating + Element<Real = Self> + Field<Modulus = Self> + Real + sealed::FloatKernels
{
}

/// What can be cast to `U`: an [`Element`] to any [`Primitive`], and a complex number to another.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be cast to `{U}`",
    note = "of complex numbers, take the `real()`, `imag()` or `abs()` first"
)]
pub trait CastTo<U>: Primitive {}

impl<T: Element, U: Primitive> CastTo<U> for T {}
impl<F: Float, G: Float> CastTo<Complex<G>> for Complex<F> {}

/// An integer of 8 to 64 bits, signed or not.
pub trait Integer: Number + Logical + Into<i128> {}
/// An [`Integer`] or `bool`: what has bit operations.
pub trait Logical: Element {}
/// An element of an index array: `i32`, `i64`, `u32` or `u64`.
pub trait IndexElement: Integer {}

pub(crate) const fn components<T: Primitive>() -> usize {
    size_of::<T>() / size_of::<T::Component>()
}

mod sealed {
    use warpmat_kernels::algorithms::map::convert::Convertible;
    use warpmat_kernels::ops::reducers::{Accumulated, Measured};
    use warpmat_kernels::ops::scanners::Summand;
    use warpmat_std::random::RandomFloat;

    pub trait Sealed {}

    /// What the instances for `numbers` ask of their type.
    pub trait NumberKernels: Convertible + Measured + Summand {}

    impl<T: Convertible + Measured + Summand> NumberKernels for T {}

    /// What those for `floats` ask.
    pub trait FloatKernels: Accumulated + RandomFloat {}

    impl<T: Accumulated + RandomFloat> FloatKernels for T {}
}
