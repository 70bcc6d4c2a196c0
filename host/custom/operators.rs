//! Reductions and scans with a user's operator, by the planners of the built-in ones.

use std::ops::Deref;

use warpmat_kernels::custom::{Adapter, CompiledOperator, Kernels};

use crate::layout::Layout;
use crate::ops::reduce::{Companion, Task};
use crate::ops::scan::Lines;
use crate::{
    Array, ArrayRef, Axes, Axis, Device, Element, Jagged, Rank, RankMarker, Result, Vector,
};

/// The operator's kernels, if they are the ones that `device` would run.
fn kernels<O: CompiledOperator>(device: &Device) -> Result<Kernels<O>> {
    let kernels = O::kernels();
    device.safe_entry(kernels.witness).map(|_| kernels)
}

impl<T: Element, R: RankMarker> ArrayRef<T, R> {
    /// Combines all elements, in row-major order, with an [operator of your own](crate::custom).
    /// No elements give its identity. Waits.
    ///
    /// # Errors
    /// If the operator panics or, on a GPU, its crate has not built it: as for [`Device::run`].
    ///
    /// ```
    /// struct Or;
    ///
    /// impl warpmat_std::Operator for Or {
    ///     type Value = u32;
    ///     const IDENTITY: u32 = 0;
    ///
    ///     fn combine(earlier: u32, later: u32) -> u32 {
    ///         earlier | later
    ///     }
    /// }
    ///
    /// warpmat_kernels::operator_kernels!(Or);
    ///
    /// # fn main() -> warpmat::Result<()> {
    /// let flags = warpmat::Device::simulator().vector(&[1, 4, 1])?;
    /// assert_eq!(flags.reduce(Or)?, 5);
    /// assert_eq!(flags.scan(Or)?.to_vec()?, [1, 5, 5]);
    /// # Ok(())
    /// # }
    /// ```
    pub fn reduce<O: CompiledOperator<Value = T>>(&self, operator: O) -> Result<T> {
        self.reduce_axis(operator, ..)?.item()
    }

    /// [`reduce`](Self::reduce) over one axis, several or all: see [`Axes`]. Does not wait.
    ///
    /// # Errors
    /// If an axis does not exist or is named twice, and as [`reduce`](Self::reduce).
    pub fn reduce_axis<O: CompiledOperator<Value = T>, A: Axes>(
        &self,
        _operator: O,
        axes: A,
    ) -> Result<Array<T, A::Left<R>>> {
        let task = Task::new("reduce_axis", self, &axes)?;
        let kernel = kernels::<O>(self.device())?.reduce;
        // SAFETY: the kernel reads this task's input, and writes all of its output.
        unsafe {
            let mut results = task.new_output()?;
            let output = task.output(&mut results)?;
            let arguments = (Adapter::NEW, self.data(), output.ptr_mut());
            task.launch(kernel, arguments, &Companion::Nothing, [&output; 2]).map(|()| results)
        }
    }

    /// For each element in row-major order, what [`reduce`](Self::reduce) gives for it and those
    /// before it. Does not wait.
    ///
    /// # Errors
    /// As [`reduce`](Self::reduce).
    pub fn scan<O: CompiledOperator<Value = T>>(&self, _operator: O) -> Result<Vector<T>> {
        self.scan_lines::<O, _>("scan", &[self.size()], Lines::flattened)
    }

    /// [`scan`](Self::scan) along `axis`. Does not wait.
    ///
    /// # Errors
    /// If there is no such axis, and as [`reduce`](Self::reduce).
    pub fn scan_axis<O: CompiledOperator<Value = T>>(
        &self,
        _operator: O,
        axis: Axis,
    ) -> Result<Array<T, R>> {
        let axis = self.layout().axis("scan_axis", axis)?;
        self.scan_lines::<O, _>("scan_axis", self.shape(), |from, to| Lines::along(from, to, axis))
    }

    fn scan_lines<O: CompiledOperator<Value = T>, Q>(
        &self,
        op: &'static str,
        shape: &[usize],
        lines: impl FnOnce(&Layout, &Layout) -> Lines,
    ) -> Result<Array<T, Q>> {
        let device = self.device();
        let kernel = kernels::<O>(device)?.scan;
        // SAFETY: the lines are those of these two arrays, and cover every element.
        unsafe {
            let mut results = Array::uninit(op, device, shape)?;
            let launch = |blocks, arguments| device.launch(kernel, blocks, arguments);
            lines(self.layout(), results.layout()).scan(
                device,
                self.data(),
                results.data_mut(),
                launch,
            )?;
            Ok(results)
        }
    }
}

impl<T: Element, V: Deref<Target = ArrayRef<T, Rank<1>>>> Jagged<T, V> {
    /// Combines the elements of each segment, in order, with an
    /// [operator of your own](crate::custom). An empty segment gives its identity. Does not wait.
    ///
    /// # Errors
    /// As [`ArrayRef::reduce`].
    pub fn reduce<O: CompiledOperator<Value = T>>(&self, _operator: O) -> Result<Vector<T>> {
        let kernel = kernels::<O>(self.device())?.reduce_segments;
        // SAFETY: the kernel is launched as planned, and writes a result for each segment.
        unsafe {
            let mut results = self.segments().per_segment("reduce")?;
            self.segments().reduce(|blocks, job| {
                let arguments = (self.values().data(), results.data_mut(), job);
                self.device().launch(kernel, blocks, arguments)
            })?;
            Ok(results)
        }
    }
}
