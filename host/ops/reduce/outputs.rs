//! The forms that the results of a [`Task`] take: a value on the host, a new array or an existing one.

use warpmat_kernels::Scalar;
use warpmat_kernels::reduce::{
    Form, Joined, Outcome, Pairs, Reducer, Source, Targets, reduce_axes, reduce_pairs,
};
use warpmat_std::launcher::Kernel;

use super::job::{BuiltIn, Job, Queued, targets_for};
use super::task::{Companion, Task};
use crate::array::Erased;
use crate::error::ensure;
use crate::instances::Shipped;
use crate::{Array, ArrayRef, Element, Result, Vector, ix};

/// A task with its outputs, which are checked and borrowed for as long.
pub(super) struct OverAxes<'a> {
    task: &'a Task<'a>,
    results: Erased,
    means: Option<Erased>,
    /// Whether there is room for a [`Form::CheckedTotal`].
    may_check: bool,
}

impl Task<'_> {
    /// Waits for the result of a task that keeps no axis. Refuses a total that has wrapped.
    pub(super) fn value<U: Element>(
        &self,
        run: impl FnOnce(OverAxes<'_>) -> Result<Queued>,
    ) -> Result<U> {
        // SAFETY: only what the job writes is read.
        let mut pair: Vector<U> = unsafe { Array::uninit(self.op, self.device, &[2]) }?;
        let results = self.output(&mut *pair.slice_mut(ix![0])?)?;
        let job = OverAxes { task: self, results, means: None, may_check: !U::IS_FLOAT };
        if !run(job)?.is_checked {
            return pair.slice(ix![0])?.item();
        }
        let (pair, op, dtype) = (pair.to_vec()?, self.op, U::DTYPE);
        ensure!(
            pair[1] == U::ONE,
            Arithmetic,
            op,
            "the result is past the range of {dtype}; cast to f64 first, or call `{op}_axis`, which wraps"
        );
        Ok(pair[0])
    }

    /// `Q` is the rank that is left.
    pub(super) fn array<U: Element, Q>(
        &self,
        run: impl FnOnce(OverAxes<'_>) -> Result<Queued>,
    ) -> Result<Array<U, Q>> {
        // SAFETY: the job writes every element.
        let mut results = unsafe { self.new_output() }?;
        let job = OverAxes {
            task: self,
            results: self.output(&mut results)?,
            means: None,
            may_check: false,
        };
        Ok(if run(job)?.are_positions {
            results.into_indices_for(self.reduced_size())
        } else {
            results
        })
    }

    pub(super) fn write<U: Element, Q>(
        &self,
        results: &mut ArrayRef<U, Q>,
        means: Option<&mut ArrayRef<U, Q>>,
        run: impl FnOnce(OverAxes<'_>) -> Result<Queued>,
    ) -> Result<()> {
        let means = means.map(|means| self.output(means)).transpose()?;
        run(OverAxes { task: self, results: self.output(results)?, means, may_check: false })
            .map(drop)
    }
}

impl OverAxes<'_> {
    /// Reduces the input paired with `second`, which has its shape and type.
    pub fn run_on_pairs<T: Scalar, R: Reducer<Item: Joined<T>, Output: Outcome>>(
        self,
        second: Erased,
        reducer: R,
    ) -> Result<Queued> {
        let source = Pairs::new([self.task.input.ptr(), second.ptr()]);
        self.launch(reduce_pairs::<T, R>::kernel(), reducer, source, Companion::Array(second))
    }

    fn run_on_elements<R: BuiltIn>(self, reducer: R) -> Result<Queued> {
        let companion =
            if R::Output::IS_POSITION { Companion::Position } else { Companion::Nothing };
        let source = self.task.input.ptr();
        self.launch(reduce_axes::<R>::kernel(), reducer, source, companion)
    }

    /// `source` points to the input, and to its companion.
    fn launch<R: Reducer<Output: Outcome>, S: Source<Item = R::Item>>(
        self,
        kernel: Kernel<(R, S, Targets, warpmat_kernels::reduce::Job)>,
        reducer: R,
        source: S,
        companion: Companion,
    ) -> Result<Queued> {
        let Self { task, results, means, may_check } = self;
        assert_eq!(S::BYTES, task.input.bytes(), "a reducer does not fit its input");
        let mut targets = targets_for::<R::Output>(&results, means.as_ref());
        let is_checked = may_check && R::Output::MAY_WRAP;
        if is_checked {
            targets[0].form = Form::CheckedTotal;
        }
        let outputs = [&results, means.as_ref().unwrap_or(&results)];
        // SAFETY: the reducer fits the input and the outputs, which are checked and borrowed.
        unsafe { task.launch(kernel, (reducer, source, targets), &companion, outputs) }?;
        Ok(Queued { is_checked, are_positions: R::Output::IS_POSITION })
    }
}

impl Job for OverAxes<'_> {
    fn run_apart(self, for_axes: impl BuiltIn, _: impl BuiltIn) -> Result<Queued> {
        self.run_on_elements(for_axes)
    }
}
