//! Division. That of integers can fail, and so has a verdict.

use warpmat_kernels::Value;
use warpmat_kernels::algorithms::map::divide::{BY_ZERO, OVERFLOW, Written};
use warpmat_kernels::ops::arithmetic::Arithmetic;
use warpmat_kernels::ops::division::Division;
use warpmat_kernels::ops::maths::Rare;

use super::methods::{compute, new_output};
use crate::engine::map::{Argument, apply, divide};
use crate::error::ensure;
use crate::{Array, ArrayRef, Deferred, Element, Number, Numeric, Operand, RankMarker, Result};

/// Defines a division with its forms in place and deferred. `$order` makes the dividend and the
/// divisor of the array and the operand. Each row ends in an example.
macro_rules! divisions {
    ($($(#[$doc:meta])* $name:ident, $deferred:ident, $in_place:ident, $in_place_deferred:ident = $division:ident, $order:expr, $other:literal => $output:tt;)*) => {$(
        $(#[$doc])*
        ///
        /// # Errors
        /// If the shapes do not broadcast together; [`Arithmetic`](crate::Error::Arithmetic) if an
        /// integer is divided by zero, or a quotient is past the range of its type.
        #[doc = $crate::example::example!(
            ["let v = dev.vector(&[7, -7])?;"]
            [$crate::example::check!("v.", stringify!($name), "(", stringify!($other), ")?" => $output)]
        )]
        pub fn $name<O: Operand<T>>(&self, other: O) -> Result<Array<T, R::Max<O::Rank>>> {
            self.$deferred(other)?.wait()
        }

        #[doc = concat!("As [`", stringify!($name), "`](Self::", stringify!($name), "), but does not wait. A result that does not exist is 0.")]
        ///
        /// # Errors
        /// If the shapes do not broadcast together, or the divisor is an integer scalar 0. The rest is
        /// the verdict.
        #[doc = $crate::example::example!(
            ["let v = dev.vector(&[7, -7])?;"]
            [$crate::example::check!("v.", stringify!($deferred), "(", stringify!($other), ")?.wait()?" => $output)]
        )]
        pub fn $deferred<O: Operand<T>>(&self, other: O) -> Result<Deferred<Array<T, R::Max<O::Rank>>>> {
            let (op, pair) = (stringify!($name), $order(Argument::of(self), other.argument()));
            let mut verdict = Deferred::sure(());
            let quotients = new_output(op, self.device(), &pair.map(Argument::shape), |output| {
                quotients(op, Division::$division, output, pair).map(|found| verdict = found)
            })?;
            Ok(verdict.map(|()| quotients))
        }

        #[doc = concat!("As [`", stringify!($name), "`](Self::", stringify!($name), "), in place.")]
        ///
        /// # Errors
        /// As that, or if `other` does not broadcast to this array's shape. Nothing is then written.
        #[doc = $crate::example::example!(
            ["let mut v = dev.vector(&[7, -7])?;"]
            ["v.", stringify!($in_place), "(", stringify!($other), ")?;"]
            [$crate::example::check!("v" => $output)]
        )]
        pub fn $in_place(&mut self, other: impl Operand<T>) -> Result<()> {
            let pair = $order(Argument::Output, other.argument());
            quotients_if_all_exist(stringify!($in_place), Division::$division, self.any_rank_mut(), pair)
        }

        #[doc = concat!("As [`", stringify!($deferred), "`](Self::", stringify!($deferred), "), in place.")]
        ///
        /// # Errors
        /// As that, or if `other` does not broadcast to this array's shape.
        #[doc = $crate::example::example!(
            ["let mut v = dev.vector(&[7, -7])?;"]
            ["v.", stringify!($in_place_deferred), "(", stringify!($other), ")?.check()?;"]
            [$crate::example::check!("v" => $output)]
        )]
        pub fn $in_place_deferred(&mut self, other: impl Operand<T>) -> Result<Deferred<()>> {
            quotients(stringify!($in_place), Division::$division, self.any_rank_mut(), $order(Argument::Output, other.argument()))
        }
    )*};
}

/// Element-wise division, with a scalar or with an array that broadcasts as in NumPy.
///
/// `div` rounds integers toward zero. They wait for the verdict, unless the divisor is a scalar other than
/// -1. Floats and complex numbers never wait, and overflow only where the quotient does.
impl<T: Numeric, R: RankMarker> ArrayRef<T, R> {
    divisions! {
        /// `self / other`.
        div, div_deferred, div_in_place, div_in_place_deferred = TowardZero, |own, other| [own, other],
            2 => [3, -3];
        /// `other / self`, for a scalar on the left.
        rdiv, rdiv_deferred, rdiv_in_place, rdiv_in_place_deferred = TowardZero, |own, other| [other, own],
            15 => [2, -2];
    }
}

/// Division that rounds down. It waits as [`div`](Self::div) does.
impl<T: Number, R: RankMarker> ArrayRef<T, R> {
    divisions! {
        /// The floor of `self / other`: Python's `//`.
        floor_divide, floor_divide_deferred, floor_divide_in_place, floor_divide_in_place_deferred =
            Floored, |own, other| [own, other], 2 => [3, -4];
        /// What [`floor_divide`](Self::floor_divide) leaves, which has the sign of `other`: Python's
        /// `%`, not Rust's. It is exact however large the quotient.
        #[doc(alias = "mod")]
        remainder, remainder_deferred, remainder_in_place, remainder_in_place_deferred =
            Remainder, |own, other| [own, other], 3 => [1, 2];
    }
}

/// The dividend and the divisor.
type Pair<'a, T> = [Argument<'a, T>; 2];

const fn is_integer<T: Value>() -> bool {
    !T::IS_FLOAT && !T::IS_COMPLEX
}

/// Whether only the elements can tell if all quotients of integers exist.
fn may_fail<T: Element>(op: &'static str, [_, divisor]: Pair<'_, T>) -> Result<bool> {
    match divisor {
        Argument::Scalar(divisor) => {
            ensure!(divisor != T::ZERO, Arithmetic, op, "{} cannot be divided by zero", T::DTYPE);
            Ok(divisor < T::ZERO && divisor.plus(T::ONE) == T::ZERO)
        }
        _ => Ok(true),
    }
}

fn quotients<T: Numeric>(
    op: &'static str,
    division: Division,
    output: &mut ArrayRef<T>,
    pair: Pair<'_, T>,
) -> Result<Deferred<()>> {
    if const { is_integer::<T>() } {
        let (output, pair) = (output.retyped_mut::<T::Component>(), pair.map(Argument::retyped));
        return divide_integers(op, division, output, pair, Written::Results);
    }
    let [a, b] = pair;
    let floored =
        |output, function| apply::<T::AsFloat, _, _>(op, function, output, (a, b, Argument::NONE));
    match division {
        Division::TowardZero => compute(op, Arithmetic::Divide, output, a, b),
        Division::Floored => floored(output, Rare::FloorDivide),
        Division::Remainder => floored(output, Rare::Remainder),
    }
    .map(Deferred::sure)
}

/// For a pair of which one is the output.
fn quotients_if_all_exist<T: Numeric>(
    op: &'static str,
    division: Division,
    output: &mut ArrayRef<T>,
    pair: Pair<'_, T>,
) -> Result<()> {
    if const { is_integer::<T>() } {
        let (output, pair) = (output.retyped_mut::<T::Component>(), pair.map(Argument::retyped));
        if may_fail(op, pair)? {
            let is_dividend = matches!(pair[0], Argument::Output);
            let unchanged = if is_dividend { Written::Dividends } else { Written::Divisors };
            divide_integers(op, division, output, pair, unchanged)?.wait()?;
        }
    }
    quotients(op, division, output, pair).map(drop)
}

fn divide_integers<T: Element>(
    op: &'static str,
    division: Division,
    output: &mut ArrayRef<T>,
    pair: Pair<'_, T>,
    written: Written,
) -> Result<Deferred<()>> {
    let verdict = divide(op, (division, written), output, pair, may_fail(op, pair)?)?;
    let Some(verdict) = verdict else { return Ok(Deferred::sure(())) };
    Ok(Deferred::new((), move || {
        let (faults, dtype) = (verdict.read(0..1)?[0], T::DTYPE);
        ensure!(faults & BY_ZERO == 0, Arithmetic, op, "{dtype} cannot be divided by zero");
        ensure!(
            faults & OVERFLOW == 0,
            Arithmetic,
            op,
            "{} / -1 is past the range of {dtype}",
            T::LOWEST
        );
        Ok(())
    }))
}
