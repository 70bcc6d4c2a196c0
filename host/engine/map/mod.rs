//! Element-wise operations.

mod argument;
mod convert;
mod divide;
mod plan;
mod sequence;

pub use argument::Argument;
pub(crate) use convert::convert;
pub(crate) use divide::divide;
pub(crate) use sequence::sequence;

use std::any::Any;

use warpmat_kernels::algorithms::map::{
    self as kernels, Input, MapPlan, PIECES, THREADS, piece_len,
};
use warpmat_kernels::ops::{Operation, Plain};
use warpmat_std::GlobalMut;
use warpmat_std::launcher::{Kernel, Parameters};

use super::{Erased, Shipped};
use crate::layout::{Layout, Walk};
use crate::{ArrayRef, Device, Result, Storable};

/// Writes the operation of the arguments, which are broadcast, to `output`. The instance for `T` may
/// take the same bits as another type, or each element as several words. What it gives must be valid as `U`.
pub(crate) fn apply<T: 'static, O: Operation<T>, U: Storable>(
    op: &'static str,
    operation: O,
    output: &mut ArrayRef<U>,
    (a, b, c): (
        Argument<'_, impl Storable>,
        Argument<'_, impl Storable>,
        Argument<'_, impl Storable>,
    ),
) -> Result<()> {
    let mut map = Map::new(op, output, size_of::<O::Output>())?;
    let (output, a, b, c) = (map.output(), map.input(a)?, map.input(b)?, map.input(c)?);
    let kernel = kernels::apply::<O, T>::kernel();
    // SAFETY: these are the map's output and inputs.
    unsafe { map.launch::<T, _>(kernel, |plan| (plan, output, a, b, c, operation)) }
}

/// An operation on its way to a launch: its output, and the inputs so far.
struct Map<'a> {
    op: &'static str,
    device: &'a Device,
    shape: &'a [usize],
    /// As the kernel takes it, with each element in so many parts.
    output: Erased,
    parts: usize,
    layouts: [Layout; 4],
    inputs: usize,
    /// The scalars of several parts, which a kernel takes as arrays.
    uploaded: Vec<Box<dyn Any>>,
}

impl<'a> Map<'a> {
    fn new<U: Storable>(
        op: &'static str,
        array: &'a mut ArrayRef<U>,
        part_bytes: usize,
    ) -> Result<Self> {
        assert!(size_of::<U>().is_multiple_of(part_bytes), "an operation does not fit its output");
        let (output, array) = (Erased::of(array).in_parts_of(op, part_bytes)?, &*array);
        let unused = Layout::from_axes(0, output.layout.shape().iter().map(|&len| (len, 0)));
        Ok(Self {
            op,
            device: array.device(),
            shape: array.shape(),
            output,
            parts: size_of::<U>() / part_bytes,
            layouts: [output.layout, unused, unused, unused],
            inputs: 0,
            uploaded: Vec::new(),
        })
    }

    fn output<W>(&self) -> GlobalMut<W> {
        assert_eq!(size_of::<W>(), self.output.bytes());
        self.output.ptr_mut()
    }

    /// Takes the next input, unless `W` has no size.
    fn input<W: Plain, T: Storable>(&mut self, argument: Argument<'_, T>) -> Result<Input<W>> {
        self.inputs += 1;
        if const { size_of::<W>() == 0 } {
            return Ok(Input::constant(W::default()));
        }
        let array = match argument {
            Argument::Scalar(value) if const { size_of::<T>() == size_of::<W>() } => {
                // SAFETY: the sizes agree, and an instance takes only bits that are valid for it.
                return Ok(Input::constant(unsafe { std::mem::transmute_copy(&value) }));
            }
            Argument::Scalar(value) => {
                let uploaded = self.device.array([], &[value])?;
                let array = Erased::of(&uploaded);
                self.uploaded.push(Box::new(uploaded));
                array
            }
            Argument::Array(array) => {
                self.device.require_same(self.op, array.device())?;
                Erased::of(array)
            }
            Argument::Output => {
                self.layouts[self.inputs] = self.output.layout;
                return Ok(Input::array(self.output().read_only()));
            }
        };
        self.place(array, size_of::<W>())?;
        Ok(Input::array(array.ptr()))
    }

    /// Notes the layout of the latest input. An element of one part goes with all those of the output's.
    fn place(&mut self, array: Erased, part_bytes: usize) -> Result<()> {
        let parts = array.bytes() / part_bytes;
        let fits = parts * part_bytes == array.bytes() && [1, self.parts].contains(&parts);
        assert!(fits, "an operation does not fit its input");
        let layout = array.layout.broadcast(self.op, self.shape)?.of_part(0, parts);
        self.layouts[self.inputs] =
            layout.with_last_axis(self.op, self.parts, (parts > 1).into())?;
        Ok(())
    }

    /// Launches a kernel that is built on `map::<Widest>`.
    ///
    /// # Safety
    /// `arguments` must give the kernel the plan, this output, and these inputs in their order.
    unsafe fn launch<Widest, P: Parameters>(
        self,
        kernel: Kernel<P>,
        arguments: impl FnOnce(MapPlan) -> P,
    ) -> Result<()> {
        let first_element = self.output.address() as usize / self.output.bytes();
        let plan =
            plan::plan(Walk::new(self.layouts.each_ref()), first_element, piece_len::<Widest>());
        let blocks = (plan.pieces() as usize).div_ceil(THREADS as usize * PIECES);
        // SAFETY: the plan is over the arrays' own layouts, and the borrow keeps the output apart.
        unsafe { self.device.launch(kernel, blocks, arguments(plan)) }
    }
}
