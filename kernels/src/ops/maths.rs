//! Functions of floats. Kin share a kernel, which keeps both the number of kernels and the first
//! use of each small. The common ones are unrolled for `f32` and `f64`; the rest appear once, in a loop.

use core::cmp::Ordering;

use warpmat_std::GpuFloat;

use super::remainder::floored_division;
use super::{Operation, known_as};
use crate::{Floating, Real, Scalar};

/// Unrolled code for these would add more to the build than their users would gain.
const fn is_narrow<T: Floating>() -> bool {
    size_of::<T>() < size_of::<T::Wide>()
}

/// Defines operations whose variants are methods of `GpuFloat` with no further argument.
macro_rules! families {
    ($($family:ident, is long: $is_long:expr, $(blocks: $blocks:expr,)? { $($variant:ident = $method:ident),* $(,)? })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u32)]
        pub enum $family {
            $($variant),*
        }

        impl<T: Floating> Operation<T> for $family {
            type Inputs = (T, (), ());
            type Output = T;
            const IS_LONG: bool = $is_long;
            $(const MIN_BLOCKS: u32 = $blocks;)?

            fn apply(self, (x, (), ()): Self::Inputs) -> T {
                let x = x.widened();
                Scalar::cast(match self {
                    $(Self::$variant => x.$method()),*
                })
            }

            known_as!($($variant),*);
        }
    )*};
}

families! {
    Short, is long: false, {
        Exp = exp, Sqrt = sqrt, Rsqrt = rsqrt,
        Floor = floor, Ceil = ceil, Round = round_ties_even, Trunc = trunc,
    }
    Logarithm, is long: is_narrow::<T>(), { Ln = ln, Ln1p = ln_1p, Log2 = log2, Log10 = log10 }
    Circular, is long: is_narrow::<T>(), blocks: if size_of::<T>() == 4 { 5 } else { 0 }, { Sin = sin, Cos = cos }
    Tangent, is long: is_narrow::<T>(), { Tan = tan }
    Exponential, is long: is_narrow::<T>(), {
        Tanh = tanh, Sigmoid = sigmoid, ExpM1 = exp_m1, Sinh = sinh, Cosh = cosh,
    }
    Gaussian, is long: is_narrow::<T>(), { Erf = erf, Erfc = erfc, NormalCdf = normal_cdf }
    Long, is long: true, {
        Asin = asin, Acos = acos, Atan = atan, Asinh = asinh, Acosh = acosh, Atanh = atanh,
        Erfinv = erfinv, NormalQuantile = normal_quantile, Lgamma = lgamma, Digamma = digamma,
    }
}

/// `x` to the power `y`.
#[derive(Clone, Copy)]
pub struct Pow;

impl<T: Floating> Operation<T> for Pow {
    type Inputs = (T, T, ());
    type Output = T;
    const IS_LONG: bool = is_narrow::<T>();

    fn apply(self, (x, y, ()): Self::Inputs) -> T {
        x.widened().powf(y.widened()).cast()
    }
}

/// A function of `x` and `y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Rare {
    Atan2,
    Hypot,
    LogAddExp,
    CopySign,
    NextAfter,
    FloorDivide,
    Remainder,
}

impl<T: Floating> Operation<T> for Rare {
    type Inputs = (T, T, ());
    type Output = T;
    const IS_LONG: bool = true;

    fn apply(self, (x, y, ()): Self::Inputs) -> T {
        let (x, y) = (x.widened(), y.widened());
        Scalar::cast(match self {
            Self::Atan2 => x.atan2(y),
            Self::Hypot => x.hypot(y),
            Self::LogAddExp => log_add_exp(x, y),
            Self::CopySign => x.cast::<f64>().copysign(y.cast()).cast(),
            Self::NextAfter => next_after::<T>(x.cast(), y.cast()).widened(),
            Self::FloorDivide | Self::Remainder => {
                let (floor, remainder) = floored_division(x, y);
                if self == Self::Remainder { remainder } else { floor }
            }
        })
    }
}

fn log_add_exp<T: Real>(x: T, y: T) -> T {
    // Equal infinities have no difference.
    let gap = if x == y { T::ZERO } else { (x - y).abs() };
    x.greatest(y) + (-gap).exp().ln_1p()
}

fn next_after<T: Floating>(x: T, toward: T) -> T {
    match x.partial_cmp(&toward) {
        Some(Ordering::Less) => -(-x).next_down(),
        Some(Ordering::Equal) => toward,
        Some(Ordering::Greater) => x.next_down(),
        None => T::NAN,
    }
}
