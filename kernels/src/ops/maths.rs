//! Functions of floats. The short ones share one kernel. The long ones share two, which hold each
//! one's code only once; the rarer have their own, so as not to slow the first use of the others.

use core::cmp::Ordering;

use warpmat_std::GpuFloat;

use super::Operation;
use super::remainder::floored_division;
use crate::{Floating, Real, Scalar, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Short {
    Exp,
    Sqrt,
    Floor,
    Ceil,
    Round,
    Trunc,
}

impl<T: Floating> Operation<T> for Short {
    type Inputs = (T, (), ());
    type Output = T;

    fn apply(self, (x, (), ()): Self::Inputs) -> T {
        let x = x.widened();
        Scalar::cast(match self {
            Self::Exp => x.exp(),
            Self::Sqrt => x.sqrt(),
            Self::Floor => x.floor(),
            Self::Ceil => x.ceil(),
            Self::Round => x.round_ties_even(),
            Self::Trunc => x.trunc(),
        })
    }
}

/// A function of `x`, or of `x` and `y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Long {
    Ln,
    Ln1p,
    Log2,
    Log10,
    ExpM1,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Pow,
    Atan2,
    Hypot,
}

impl<T: Floating> Operation<T> for Long {
    type Inputs = (T, T, ());
    type Output = T;
    const IS_LONG: bool = true;

    fn apply(self, (x, y, ()): Self::Inputs) -> T {
        let (x, y) = (x.widened(), y.widened());
        Scalar::cast(match self {
            Self::Ln => x.ln(),
            Self::Ln1p => x.ln_1p(),
            Self::Log2 => x.log2(),
            Self::Log10 => x.log10(),
            Self::ExpM1 => x.exp_m1(),
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Tan => x.tan(),
            Self::Asin => x.asin(),
            Self::Acos => x.acos(),
            Self::Atan => x.atan(),
            Self::Sinh => x.sinh(),
            Self::Cosh => x.cosh(),
            Self::Tanh => x.tanh(),
            Self::Pow => x.powf(y),
            Self::Atan2 => x.atan2(y),
            Self::Hypot => x.hypot(y),
        })
    }
}

/// A function of `x`, or of `x` and `y`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Rare {
    Asinh,
    Acosh,
    Atanh,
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
            Self::Asinh => x.asinh(),
            Self::Acosh if x < Value::ONE => Floating::NAN,
            Self::Acosh => x.acosh(),
            Self::Atanh => x.atanh(),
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
