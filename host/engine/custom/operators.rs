//! Reductions and scans with a user's operator, by the planners of the built-in ones.

use warpmat_kernels::custom::{CompiledOperator, Kernels};
use warpmat_kernels::ops::Adapter;

use crate::engine::reduce::{Companion, Task};
use crate::engine::scan::scan_with;
use crate::engine::segments::Segments;
use crate::{Array, ArrayRef, Axes, Device, Element, Rank, Result, Vector};

/// The operator's kernels, if they are the ones that `device` would run.
fn kernels<O: CompiledOperator>(device: &Device) -> Result<Kernels<O>> {
    let kernels = O::kernels();
    device.safe_entry(kernels.witness).map(|_| kernels)
}

impl<T: Element, R> ArrayRef<T, R> {
    pub(crate) fn reduce_by<O: CompiledOperator<Value = T>, Q>(
        &self,
        axes: &impl Axes,
    ) -> Result<Array<T, Q>> {
        let task = Task::new("reduce_axis", self, axes)?;
        let kernel = kernels::<O>(self.device())?.reduce;
        // SAFETY: the kernel reads this task's input, and writes all of its output.
        unsafe {
            let mut results = task.new_output()?;
            let output = task.output(&mut results)?;
            let arguments = (Adapter::NEW, self.data(), output.ptr_mut());
            task.launch((kernel, None), arguments, &Companion::Nothing, [&output; 2])
                .map(|()| results)
        }
    }

    pub(crate) fn scan_by<O: CompiledOperator<Value = T>, Q>(
        &self,
        op: &'static str,
        axis: Option<usize>,
    ) -> Result<Array<T, Q>> {
        // SAFETY: that is the body of an operator's kernel.
        unsafe { scan_with(op, kernels::<O>(self.device())?.scan, self.any_rank(), axis) }
    }
}

impl Segments {
    pub fn reduce_by<O: CompiledOperator<Value: Element>>(
        &self,
        values: &ArrayRef<O::Value, Rank<1>>,
    ) -> Result<Vector<O::Value>> {
        self.assert_holds(values);
        let kernel = kernels::<O>(self.device())?.reduce_segments;
        // SAFETY: the kernel is launched as planned, and writes a result for each segment.
        unsafe {
            let mut results = self.per_segment("reduce")?;
            self.reduce(|blocks, job| {
                let arguments = (values.data(), results.data_mut(), job);
                self.device().launch(kernel, blocks, arguments)
            })?;
            Ok(results)
        }
    }
}
