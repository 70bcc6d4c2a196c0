//! Functions of floats. The short ones share one kernel. The long ones share two, which hold each
//! one's code only once; the rarer have their own, so as not to slow the first use of the others.

use core::cmp::Ordering;

use warpmat_std::prelude::*;

use super::map::{Code, Input, MapPlan, THREADS, map};
use super::remainder::floored_division;
use crate::Real;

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

/// # Safety
/// As for [`map`].
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn short_function<T: Real>(
    plan: MapPlan,
    output: GlobalMut<T>,
    x: Input<T>,
    function: Short,
) {
    map::<T, _, _, _, _>(&plan, output, (x, (), ()), Code::Unrolled, |x, (), ()| match function {
        Short::Exp => x.exp(),
        Short::Sqrt => x.sqrt(),
        Short::Floor => x.floor(),
        Short::Ceil => x.ceil(),
        Short::Round => x.round_ties_even(),
        Short::Trunc => x.trunc(),
    });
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

/// # Safety
/// As for [`map`].
#[kernel(unlisted, threads = THREADS, min_blocks = 2)]
pub unsafe fn long_function<T: Real>(
    plan: MapPlan,
    output: GlobalMut<T>,
    x: Input<T>,
    y: Input<T>,
    function: Long,
) {
    map::<T, _, _, _, _>(&plan, output, (x, y, ()), Code::Rolled, |x, y, ()| match function {
        Long::Ln => x.ln(),
        Long::Ln1p => x.ln_1p(),
        Long::Log2 => x.log2(),
        Long::Log10 => x.log10(),
        Long::ExpM1 => x.exp_m1(),
        Long::Sin => x.sin(),
        Long::Cos => x.cos(),
        Long::Tan => x.tan(),
        Long::Asin => x.asin(),
        Long::Acos => x.acos(),
        Long::Atan => x.atan(),
        Long::Sinh => x.sinh(),
        Long::Cosh => x.cosh(),
        Long::Tanh => x.tanh(),
        Long::Pow => x.powf(y),
        Long::Atan2 => x.atan2(y),
        Long::Hypot => x.hypot(y),
    });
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

/// # Safety
/// As for [`map`].
#[kernel(unlisted, threads = THREADS, min_blocks = 2)]
pub unsafe fn rare_function<T: Real>(
    plan: MapPlan,
    output: GlobalMut<T>,
    x: Input<T>,
    y: Input<T>,
    function: Rare,
) {
    map::<T, _, _, _, _>(&plan, output, (x, y, ()), Code::Rolled, |x, y, ()| match function {
        Rare::Asinh => x.asinh(),
        Rare::Acosh if x < T::ONE => T::NAN,
        Rare::Acosh => x.acosh(),
        Rare::Atanh => x.atanh(),
        Rare::LogAddExp => log_add_exp(x, y),
        Rare::CopySign => T::from_f64(x.cast::<f64>().copysign(y.cast())),
        Rare::NextAfter => next_after(x, y),
        Rare::FloorDivide | Rare::Remainder => {
            let (floor, remainder) = floored_division(x, y);
            if function == Rare::Remainder { remainder } else { floor }
        }
    });
}

fn log_add_exp<T: Real>(x: T, y: T) -> T {
    // Equal infinities have no difference.
    let gap = if x == y { T::ZERO } else { (x - y).abs() };
    x.greatest(y) + (-gap).exp().ln_1p()
}

fn next_after<T: Real>(x: T, toward: T) -> T {
    match x.partial_cmp(&toward) {
        Some(Ordering::Less) => -(-x).next_down(),
        Some(Ordering::Equal) => toward,
        Some(Ordering::Greater) => x.next_down(),
        None => T::NAN,
    }
}
