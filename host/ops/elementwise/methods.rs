//! What the element-wise methods share.

use warpmat_kernels::ops::Operation;

use crate::engine::map::{Argument, apply};
use crate::layout::broadcast_shapes;
use crate::{Array, ArrayRef, Device, Result, Storable};

/// A new array of the shape that `shapes` broadcast to, which `write` must fill if it succeeds.
pub(super) fn new_output<U: Storable, R>(
    op: &'static str,
    device: &Device,
    shapes: &[&[usize]],
    write: impl FnOnce(&mut ArrayRef<U>) -> Result<()>,
) -> Result<Array<U, R>> {
    Array::written_by(op, device, &broadcast_shapes(op, shapes)?, |output| {
        write(output.any_rank_mut())
    })
}

/// Runs the instance of an operation for the very type of its arguments.
pub(super) fn compute<T: Storable, U: Storable>(
    op: &'static str,
    operation: impl Operation<T>,
    output: &mut ArrayRef<U>,
    a: Argument<'_, T>,
    b: Argument<'_, T>,
) -> Result<()> {
    apply(op, operation, output, (a, b, Argument::NONE))
}

/// Defines methods of one array, each with a twin that works in place.
/// `$run(op, operation, output, a, b)` does the work. Each row ends in an example.
macro_rules! unary_methods {
    ($run:ident for $element:ty: $($(#[$doc:meta])* $name:ident, $in_place:ident = $operation:expr, $input:tt => $output:tt;)*) => {$(
        $(#[$doc])*
        ///
        /// # Errors
        /// Only the [general ones](crate::Error#general-errors).
        #[doc = $crate::example::example!(
            ["let v = dev.vector(&", stringify!($input), ")?;"]
            [$crate::example::check!("v.", stringify!($name), "()?" => $output)]
        )]
        pub fn $name(&self) -> Result<Array<$element, R>> {
            let (op, a, b) = (stringify!($name), Argument::of(self), Argument::Scalar(<$element>::default()));
            new_output(op, self.device(), &[self.shape()], |output| $run(op, $operation, output, a, b))
        }

        #[doc = concat!("As [`", stringify!($name), "`](Self::", stringify!($name), "), in place.")]
        ///
        /// # Errors
        /// Only the [general ones](crate::Error#general-errors).
        #[doc = $crate::example::example!(
            ["let mut v = dev.vector(&", stringify!($input), ")?;"]
            ["v.", stringify!($in_place), "()?;"]
            [$crate::example::check!("v" => $output)]
        )]
        pub fn $in_place(&mut self) -> Result<()> {
            $run(stringify!($in_place), $operation, self.any_rank_mut(), Argument::Output, Argument::Scalar(<$element>::default()))
        }
    )*};
}

/// Defines methods of an array and an operand, as [`unary_methods`] does.
macro_rules! binary_methods {
    ($run:ident for $element:ty: $($(#[$doc:meta])* $name:ident $(, $in_place:ident)? -> $result:ty = $operation:expr, $input:tt, $other:expr => $output:tt;)*) => {$(
        $(#[$doc])*
        ///
        /// # Errors
        /// If the shapes do not broadcast together.
        #[doc = $crate::example::example!(
            ["let v = dev.vector(&", stringify!($input), ")?;"]
            [$crate::example::check!("v.", stringify!($name), "(", stringify!($other), ")?" => $output)]
        )]
        pub fn $name<O: Operand<$element>>(&self, other: O) -> Result<Array<$result, R::Max<O::Rank>>> {
            let (op, a, b) = (stringify!($name), Argument::of(self), other.argument());
            new_output(op, self.device(), &[a.shape(), b.shape()], |output| $run(op, $operation, output, a, b))
        }

        binary_methods!(@in_place $run, $element, $name, $operation, $input, $other, $output $(, $in_place)?);
    )*};
    (@in_place $run:ident, $element:ty, $name:ident, $operation:expr, $input:tt, $other:expr, $output:tt) => {};
    (@in_place $run:ident, $element:ty, $name:ident, $operation:expr, $input:tt, $other:expr, $output:tt, $in_place:ident) => {
        #[doc = concat!("As [`", stringify!($name), "`](Self::", stringify!($name), "), in place.")]
        ///
        /// # Errors
        /// If `other` does not broadcast to this array's shape.
        #[doc = $crate::example::example!(
            ["let mut v = dev.vector(&", stringify!($input), ")?;"]
            ["v.", stringify!($in_place), "(", stringify!($other), ")?;"]
            [$crate::example::check!("v" => $output)]
        )]
        pub fn $in_place(&mut self, other: impl Operand<$element>) -> Result<()> {
            $run(stringify!($in_place), $operation, self.any_rank_mut(), Argument::Output, other.argument())
        }
    };
}

pub(super) use {binary_methods, unary_methods};
