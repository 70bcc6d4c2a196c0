//! A reduction whose axes are checked, from its arrays to its launch.

use warpmat_kernels::algorithms::reduce::{Job, Sink, Source};
use warpmat_kernels::ops::reducers::Reducer;
use warpmat_std::launcher::Kernel;

use super::plan::{Needs, Problem};
use crate::device::Scratch;
use crate::engine::Erased;
use crate::layout::{AxisSet, Layout, Walk};
use crate::{Array, ArrayRef, Axes, Device, Error, Result, Storable};

/// What the second of each pair of offsets stands for.
#[derive(Clone, Copy)]
pub(crate) enum Companion {
    Nothing,
    /// The element's place in row-major order among those that it is reduced with.
    Position,
    /// An array of the input's shape and type.
    Array(Erased),
}

/// An array, and the axes to reduce it over.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub(super) op: &'static str,
    pub(super) device: &'a Device,
    pub(super) input: Erased,
    reduced: AxisSet,
    /// The axes of the input that are left.
    kept: Layout,
}

impl<'a> Task<'a> {
    pub fn new<T: Storable, R>(
        op: &'static str,
        array: &'a ArrayRef<T, R>,
        axes: &impl Axes,
    ) -> Result<Self> {
        let reduced = AxisSet::new(op, array.layout(), axes)?;
        Ok(Self::over(op, array.device(), Erased::of(array), reduced))
    }

    fn over(op: &'static str, device: &'a Device, input: Erased, reduced: AxisSet) -> Self {
        let kept = input.layout.without_axes(reduced);
        Self { op, device, input, reduced, kept }
    }

    /// A new array for the result.
    ///
    /// # Safety
    /// As [`Array::uninit`].
    pub(in crate::engine) unsafe fn new_output<U: Storable, Q>(&self) -> Result<Array<U, Q>> {
        // SAFETY: as the caller promises.
        unsafe { Array::uninit(self.op, self.device, self.kept.shape()) }
    }

    /// Checks that `output` can take the result.
    pub fn output<U: Storable, Q>(&self, output: &mut ArrayRef<U, Q>) -> Result<Erased> {
        output.require_output(self.op, self.device, self.kept.shape())?;
        Ok(Erased::of(output))
    }

    fn reduced_axes(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.input.layout.rank()).filter(|&axis| self.reduced.contains(axis))
    }

    /// The elements that make one result.
    pub(crate) fn reduced_size(&self) -> usize {
        self.reduced_axes().map(|axis| self.input.layout.shape()[axis]).product()
    }

    /// Refuses to reduce an empty axis.
    pub(crate) fn with_elements(self) -> Result<Self> {
        let shape = self.input.layout.shape();
        if self.reduced_axes().any(|axis| shape[axis] == 0) {
            return Err(Error::Empty { op: self.op, shape: shape.to_vec() });
        }
        Ok(self)
    }

    fn problem(&self, companion: &Companion, outputs: [&Erased; 2]) -> Problem {
        let (shape, strides) = (self.input.layout.shape(), self.input.layout.strides());
        let companion_stride = |axis: usize| match companion {
            Companion::Array(array) => array.layout.strides()[axis],
            Companion::Position if self.reduced.contains(axis) => {
                let inner = self.reduced_axes().filter(|&inner| inner > axis);
                inner.map(|inner| shape[inner] as isize).product()
            }
            _ => 0,
        };
        let kept = (0..shape.len()).filter(|&axis| !self.reduced.contains(axis));
        let kept = kept.enumerate().map(|(place, axis)| {
            let place = if self.reduced.stay { axis } else { place };
            let [first, second] = outputs.map(|output| output.layout.strides()[place]);
            (shape[axis], [strides[axis], companion_stride(axis), first, second])
        });
        let reduced = |axis: usize| (shape[axis], [strides[axis], companion_stride(axis)]);
        Problem {
            kept: Walk::from_axes(kept).in_memory_order(),
            reduced: Walk::from_axes(self.reduced_axes().map(reduced)),
            address: self.input.address(),
            second_address: match companion {
                Companion::Array(array) => Some(array.address()),
                _ => None,
            },
        }
    }

    /// Queues a kernel whose body is [`warpmat_kernels::algorithms::reduce::reduce`].
    ///
    /// # Safety
    /// `source` must read this task's input and `companion`, and `sink` write `outputs`, which have passed
    /// [`output`](Self::output) and are still borrowed. A sink of one array has it there twice.
    pub unsafe fn launch<R: Reducer, S: Source<Item = R::Item>, K: Sink<R::Output>>(
        &self,
        kernel: Kernel<(R, S, K, Job)>,
        (reducer, source, sink): (R, S, K),
        companion: &Companion,
        outputs: [&Erased; 2],
    ) -> Result<()> {
        let needs = Needs::of::<R, S>();
        let plan = self.problem(companion, outputs).plan(needs, self.device.limits());
        let splits = plan.splits as usize;
        let states = if splits > 1 { splits * plan.output_count as usize } else { 0 };
        let fits_workspace = states * size_of::<R::State>() <= Device::WORKSPACE_BYTES;
        let scratch =
            Scratch::<R::State>::new(self.device, if fits_workspace { 0 } else { states })?;
        let partials =
            if fits_workspace { self.device.workspace() } else { scratch.ptr_mut().cast() };
        let job = Job { plan, partials, counters: self.device.counters() };
        let blocks = if plan.output_count == 0 { 0 } else { plan.tiles.get() as usize * splits };
        // SAFETY: the plan is of these arrays, and the scratch and the grid are what it asks for.
        unsafe { self.device.launch(kernel, blocks, (reducer, source, sink, job)) }
    }
}
