//! The forms that the results of a [`Task`] take: a value on the host, a new array or an existing one.

use warpmat_kernels::algorithms::reduce::{
    Form, Joined, Outcome, Pairs, Source, Targets, reduce_axes, reduce_pairs, reduce_short_axes,
};
use warpmat_kernels::instances::catalogue::{BuiltIn, Job};
use warpmat_kernels::ops::reducers::Reducer;

use super::job::{Queued, Results};
use super::task::{Companion, Kernels, Task};
use crate::engine::{Erased, Shipped};
use crate::error::ensure;
use crate::{Array, ArrayRef, Primitive, Result, Vector, ix};

/// A task with its outputs, which are checked and borrowed for as long.
pub(crate) struct OverAxes<'a> {
    pub(in crate::engine) task: &'a Task<'a>,
    pub(in crate::engine) results: Results,
    means: Option<Results>,
    /// Whether there is room for a [`Form::CheckedTotal`].
    pub(in crate::engine) may_check: bool,
}

impl Task<'_> {
    fn results<U: Primitive, Q>(&self, array: &mut ArrayRef<U, Q>) -> Result<Results> {
        self.output(array).map(|_| Results::of(array))
    }

    /// Waits for the result of a task that keeps no axis. Refuses a total that has wrapped.
    pub(crate) fn value<U: Primitive>(
        &self,
        run: impl FnOnce(OverAxes<'_>) -> Result<Queued>,
    ) -> Result<U> {
        // SAFETY: only what the job writes is read.
        let mut pair: Vector<U> = unsafe { self.new_array(&[2]) }?;
        let results = self.results(&mut *pair.slice_mut(ix![0])?)?;
        let job = OverAxes {
            task: self,
            results,
            means: None,
            may_check: !U::IS_FLOAT && !U::IS_COMPLEX,
        };
        let is_checked = run(job)?.is_checked;
        self.first_of(&pair, is_checked)
    }

    /// If it `is_checked`, the second tells whether it is in range.
    fn first_of<U: Primitive>(&self, pair: &Vector<U>, is_checked: bool) -> Result<U> {
        if !is_checked {
            return pair.slice(ix![0])?.item();
        }
        let (pair, op, dtype) = (pair.to_vec()?, self.op, U::TYPE);
        ensure!(
            pair[1] == U::ONE,
            Arithmetic,
            op,
            "the result is past the range of {dtype}; cast to f64 first, or call `{op}_axis`, which wraps"
        );
        Ok(pair[0])
    }

    /// `Q` is the rank that is left.
    pub(crate) fn array<U: Primitive, Q>(
        &self,
        run: impl FnOnce(OverAxes<'_>) -> Result<Queued>,
    ) -> Result<Array<U, Q>> {
        // SAFETY: the job writes every element.
        let mut results = unsafe { self.new_output() }?;
        let job = OverAxes {
            task: self,
            results: self.results(&mut results)?,
            means: None,
            may_check: false,
        };
        Ok(if run(job)?.are_positions {
            results.into_indices_for(self.reduced_size())
        } else {
            results
        })
    }

    /// Two new arrays, of which `write` must [`write`](Self::write) both.
    pub fn pair_written_by<U: Primitive, Q>(
        &self,
        write: impl FnOnce([&mut ArrayRef<U, Q>; 2]) -> Result<()>,
    ) -> Result<(Array<U, Q>, Array<U, Q>)> {
        // SAFETY: they are dropped unless `write` succeeds.
        let (mut first, mut second) = unsafe { (self.new_output()?, self.new_output()?) };
        write([&mut first, &mut second]).map(|()| (first, second))
    }

    pub(crate) fn write<U: Primitive, Q>(
        &self,
        results: &mut ArrayRef<U, Q>,
        means: Option<&mut ArrayRef<U, Q>>,
        run: impl FnOnce(OverAxes<'_>) -> Result<Queued>,
    ) -> Result<()> {
        let means = means.map(|means| self.results(means)).transpose()?;
        run(OverAxes { task: self, results: self.results(results)?, means, may_check: false })
            .map(drop)
    }
}

impl OverAxes<'_> {
    /// Reduces the input paired with `second`, which is broadcast to its shape.
    pub fn run_on_pairs<
        T: Primitive,
        R: Reducer<Item: Joined<T>, Output: Outcome> + Send + Sync + 'static,
    >(
        self,
        second: &ArrayRef<T>,
        reducer: R,
    ) -> Result<Queued> {
        let Task { op, device, input, .. } = *self.task;
        device.require_same(op, second.device())?;
        let second = Erased::of(second).with(second.layout().broadcast(op, input.layout.shape())?);
        let source = Pairs::new([self.task.input.ptr(), second.ptr()]);
        self.launch(
            (reduce_pairs::<T, R>::kernel(), None),
            reducer,
            source,
            Companion::Array(second),
        )
    }

    fn run_on_elements<R: BuiltIn>(self, reducer: R) -> Result<Queued> {
        let companion =
            if R::Output::IS_POSITION { Companion::Position } else { Companion::Nothing };
        let source = self.task.input.ptr();
        let kernels = (reduce_axes::<R>::kernel(), Some(reduce_short_axes::<R>::kernel()));
        self.launch(kernels, reducer, source, companion)
    }

    /// `source` points to the input, and to its companion.
    fn launch<
        R: Reducer<Output: Outcome> + Send + Sync + 'static,
        S: Source<Item = R::Item> + Send + Sync + 'static,
    >(
        self,
        kernels: Kernels<(R, S, Targets, warpmat_kernels::algorithms::reduce::Job)>,
        reducer: R,
        source: S,
        companion: Companion,
    ) -> Result<Queued> {
        let Self { task, results, means, may_check } = self;
        assert_eq!(S::BYTES, task.input.bytes(), "a reducer does not fit its input");
        let mut targets = results.targets::<R::Output>(means.as_ref());
        let is_checked = may_check && R::Output::MAY_WRAP;
        if is_checked {
            targets[0].form = Form::CheckedTotal;
        }
        let outputs = [&results.array, &means.as_ref().unwrap_or(&results).array];
        // SAFETY: the reducer fits the input and the outputs, which are checked and borrowed.
        unsafe { task.launch(kernels, (reducer, source, targets), &companion, outputs) }?;
        Ok(Queued { is_checked, are_positions: R::Output::IS_POSITION })
    }
}

impl Job for OverAxes<'_> {
    type Done = Result<Queued>;

    fn run_apart(self, for_axes: impl BuiltIn, _: impl BuiltIn) -> Result<Queued> {
        self.run_on_elements(for_axes)
    }
}
