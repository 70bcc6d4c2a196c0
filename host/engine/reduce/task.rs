//! A reduction whose axes are checked, from its arrays to its launch.

use warpmat_kernels::algorithms::reduce::{Job, LANES, Needs, ReducePlan, Sink, Source};
use warpmat_kernels::ops::reducers::Reducer;
use warpmat_std::launcher::Kernel;

use super::plan::Problem;
use crate::device::{Grid, Scratch};
use crate::engine::Erased;
use crate::layout::{AxisSet, Layout, Walk};
use crate::{Array, ArrayRef, Axes, Device, Error, Result, Storable};

/// What the second lane stands for.
#[derive(Clone, Copy)]
pub(crate) enum Companion {
    Nothing,
    /// The element's place in row-major order among those that it is reduced with.
    Position,
    /// An array of the input's shape and type.
    Array(Erased),
}

/// A reduction's kernel, and any that it has for short outputs.
pub(crate) type Kernels<P> = (Kernel<P>, Option<Kernel<P>>);

/// An array, and the axes to reduce it over.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub(in crate::engine) op: &'static str,
    pub(super) device: &'a Device,
    pub(super) input: Erased,
    reduced: AxisSet,
    /// The axes of the input that are left.
    kept: Layout,
    may_stay_unwritten: bool,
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

    pub(in crate::engine) fn over(
        op: &'static str,
        device: &'a Device,
        input: Erased,
        reduced: AxisSet,
    ) -> Self {
        let kept = input.layout.without_axes(reduced);
        Self { op, device, input, reduced, kept, may_stay_unwritten: false }
    }

    /// A new array for the result.
    ///
    /// # Safety
    /// As [`Array::uninit`].
    pub(in crate::engine) unsafe fn new_output<U: Storable, Q>(&self) -> Result<Array<U, Q>> {
        // SAFETY: as the caller promises.
        unsafe { self.new_array(self.kept.shape()) }
    }

    /// # Safety
    /// As [`Array::uninit`].
    pub(super) unsafe fn new_array<U: Storable, Q>(&self, shape: &[usize]) -> Result<Array<U, Q>> {
        // SAFETY: as the caller promises.
        unsafe { Array::uninit_unless(self.may_stay_unwritten, self.op, self.device, shape) }
    }

    /// For a kernel whose threads may stop early.
    pub(in crate::engine) fn left_unwritten_if(self, may_stay_unwritten: bool) -> Self {
        Self { may_stay_unwritten, ..self }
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

    /// The stride along each axis of an element's place among those that it is reduced with.
    pub(in crate::engine) fn positions(&self) -> Layout {
        let shape = self.input.layout.shape();
        let stride = |axis: usize| {
            let inner = self.reduced_axes().filter(|&inner| inner > axis);
            let span: isize = inner.map(|inner| shape[inner] as isize).product();
            (shape[axis], if self.reduced.contains(axis) { span } else { 0 })
        };
        Layout::from_axes(0, (0..shape.len()).map(stride))
    }

    /// `lanes` gives the layout of each lane that is in use, of the input's shape, and whether it is
    /// read from memory.
    pub(in crate::engine) fn problem<const W: usize>(
        &self,
        lanes: impl Fn(usize) -> Option<(Layout, bool)>,
        outputs: [&Erased; 2],
    ) -> Problem<W> {
        let (shape, lanes): (_, [_; W]) = (self.input.layout.shape(), std::array::from_fn(lanes));
        let of_axis = |axis: usize| {
            let stride =
                |lane: &Option<(Layout, _)>| lane.as_ref().map_or(0, |it| it.0.strides()[axis]);
            (shape[axis], lanes.each_ref().map(stride))
        };
        let kept = (0..shape.len()).filter(|&axis| !self.reduced.contains(axis));
        let kept = kept.enumerate().map(|(place, axis)| {
            let (place, (len, mut strides)) =
                (if self.reduced.stay { axis } else { place }, of_axis(axis));
            strides[W - 2..].copy_from_slice(&outputs.map(|output| output.layout.strides()[place]));
            (len, strides)
        });
        Problem {
            kept: Walk::from_axes(kept).in_memory_order(),
            reduced: Walk::from_axes(self.reduced_axes().map(of_axis)),
            starts: lanes.map(|lane| lane.filter(|&(_, is_read)| is_read).map(|it| it.0.offset())),
        }
    }

    /// Calls `launch` with the blocks and the job of a kernel that carries out `plan`.
    pub(in crate::engine) fn carry_out<const W: usize>(
        &self,
        plan: ReducePlan<W>,
        state_bytes: usize,
        launch: impl FnOnce(usize, Job<W>) -> Result<()>,
    ) -> Result<()> {
        let splits = plan.splits.count as usize;
        let bytes = if splits > 1 { splits * plan.output_count as usize * state_bytes } else { 0 };
        let fits_workspace = bytes <= Device::WORKSPACE_BYTES;
        let scratch = Scratch::<u8>::new(self.device, if fits_workspace { 0 } else { bytes })?;
        let partials = if fits_workspace { self.device.workspace() } else { scratch.ptr_mut() };
        let blocks = if plan.output_count == 0 { 0 } else { plan.tiles.get() as usize * splits };
        launch(blocks, Job { plan, partials, counters: self.device.counters() })
    }

    /// Queues a kernel whose body is [`warpmat_kernels::algorithms::reduce::reduce`], or its twin for short lines if there is one.
    ///
    /// # Safety
    /// `source` must read this task's input and `companion`, and `sink` write `outputs`, which have passed
    /// [`output`](Self::output) and are still borrowed. A sink of one array has it there twice.
    pub unsafe fn launch<
        R: Reducer + Send + Sync + 'static,
        S: Source<Item = R::Item> + Send + Sync + 'static,
        K: Sink<R::Output>,
    >(
        &self,
        (kernel, for_short): Kernels<(R, S, K, Job)>,
        (reducer, source, sink): (R, S, K),
        companion: &Companion,
        outputs: [&Erased; 2],
    ) -> Result<()> {
        let lanes = |lane| match (lane, companion) {
            (0, _) => Some((self.input.layout, true)),
            (1, Companion::Array(array)) => Some((array.layout, true)),
            (1, Companion::Position) => Some((self.positions(), false)),
            _ => None,
        };
        let needs = Needs::of::<R, S, LANES>();
        let plan = self.problem(lanes, outputs).plan(needs, self.device.limits());
        // SAFETY: the plan is of these arrays, and the scratch and the grid are what it asks for.
        self.carry_out(plan, needs.state_bytes, |blocks, job| unsafe {
            let (kernel, grid) = match for_short.filter(|_| plan.short.line_len > 0) {
                Some(kernel) => (kernel, Grid::from(blocks).knowing(plan.short.variant())),
                None => (kernel, blocks.into()),
            };
            self.device.launch(kernel, grid, (reducer, source, sink, job))
        })
    }
}
