//! Validates and plans an element-wise operation.

use warpmat_kernels::elementwise::map::{Input, MapPlan, PIECES, THREADS, piece_len};
use warpmat_std::launcher::{Kernel, Parameters};
use warpmat_std::{Divisor, GlobalMut};

pub(crate) use super::operand::Argument;
use crate::layout::{Layout, Walk, broadcast_shapes};
use crate::{Array, ArrayRef, Device, Element, Result};

/// In shorter rows, the extra piece that aligning them costs is not worth it.
const MIN_PIECES_TO_ALIGN: usize = 4;

/// An operation on its way to a launch: its output, and the inputs so far.
pub(crate) struct Map<'a, U> {
    op: &'static str,
    output: &'a mut ArrayRef<U>,
    layouts: [Layout; 4],
    inputs: usize,
}

impl<'a, U: Element> Map<'a, U> {
    pub fn new(op: &'static str, output: &'a mut ArrayRef<U>) -> Self {
        let unused = Layout::from_axes(0, output.shape().iter().map(|&len| (len, 0)));
        Self { op, layouts: [*output.layout(), unused, unused, unused], output, inputs: 0 }
    }

    pub fn output(&mut self) -> GlobalMut<U> {
        self.output.data_mut()
    }

    /// Takes the next input, broadcast to the output's shape.
    pub fn input<T: Element>(&mut self, argument: Argument<'_, T>) -> Result<Input<T>> {
        self.inputs += 1;
        Ok(match argument {
            Argument::Scalar(value) => Input::constant(value),
            Argument::Array(array) => {
                self.output.device().require_same(self.op, array.device())?;
                self.layouts[self.inputs] =
                    array.layout().broadcast(self.op, self.output.shape())?;
                Input::array(array.data())
            }
            Argument::Output => {
                self.layouts[self.inputs] = self.layouts[0];
                Input::array(self.output.retyped().data())
            }
        })
    }

    /// Launches a kernel that is built on `map::<Widest>`.
    ///
    /// # Safety
    /// `arguments` must give the kernel the plan, this output, and these inputs in their order.
    pub unsafe fn launch<Widest, P: Parameters>(
        self,
        kernel: Kernel<P>,
        arguments: impl FnOnce(MapPlan) -> P,
    ) -> Result<()> {
        let first_element = self.output.data().address() as usize / size_of::<U>();
        let plan = plan(Walk::new(self.layouts.each_ref()), first_element, piece_len::<Widest>());
        let blocks = (plan.pieces as usize).div_ceil(THREADS as usize * PIECES);
        // SAFETY: the plan is over the arrays' own layouts, and the borrow keeps the output apart.
        unsafe { self.output.device().launch(kernel, blocks, arguments(plan)) }
    }
}

/// `first_element` is the output's address, counted in elements.
fn plan(walk: Walk<4>, first_element: usize, piece_len: usize) -> MapPlan {
    let (rows, (row_len, steps)) = walk.in_memory_order().split_inner();
    let is_aligned = first_element.is_multiple_of(piece_len)
        && rows.axes().all(|(_, strides)| strides[0].unsigned_abs().is_multiple_of(piece_len));
    let aligns_rows = !is_aligned && steps[0] == 1 && row_len >= MIN_PIECES_TO_ALIGN * piece_len;
    let pieces_per_row =
        (row_len + if aligns_rows { piece_len - 1 } else { 0 }).div_ceil(piece_len);
    MapPlan {
        rows: rows.indexer(),
        row_len: row_len as i64,
        steps: steps.map(|step| step as i64),
        pieces_per_row: Divisor::new(pieces_per_row as u64),
        pieces: (rows.size() * pieces_per_row) as u64,
        aligns_rows,
    }
}

/// A new array of the shape that `shapes` broadcast to, which `write` must fill if it succeeds.
pub(super) fn new_output<U: Element, R>(
    op: &'static str,
    device: &Device,
    shapes: &[&[usize]],
    write: impl FnOnce(&mut ArrayRef<U>) -> Result<()>,
) -> Result<Array<U, R>> {
    // SAFETY: every element-wise kernel writes its whole output.
    let mut output = unsafe { Array::uninit(op, device, &broadcast_shapes(op, shapes)?) }?;
    write(output.any_rank_mut()).map(|()| output)
}

/// Defines methods of one array, each with a twin that works in place.
/// `$run(op, operation, output, a, b)` does the work. Each row ends in an example.
macro_rules! unary_methods {
    ($run:ident: $($(#[$doc:meta])* $name:ident, $in_place:ident = $operation:expr, $input:tt => $output:tt;)*) => {$(
        $(#[$doc])*
        ///
        /// # Errors
        /// Only the [general ones](crate::Error#general-errors).
        #[doc = $crate::example::example!(
            ["let v = dev.vector(&", stringify!($input), ")?;"]
            [$crate::example::check!("v.", stringify!($name), "()?" => $output)]
        )]
        pub fn $name(&self) -> Result<Array<T, R>> {
            let (op, a, b) = (stringify!($name), Argument::of(self), Argument::Scalar(T::default()));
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
            $run(stringify!($in_place), $operation, self.any_rank_mut(), Argument::Output, Argument::Scalar(T::default()))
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
