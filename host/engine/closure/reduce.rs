//! Reductions of a closure's values, by the planner of those of arrays.

use warpmat_kernels::algorithms::reduce::{Access, Form, THREADS, Target, Targets};
use warpmat_kernels::closure::reduce::{HAS_EDGES, LINE_LEN, Plan, needs};
use warpmat_kernels::closure::{Field, OfReducer, Options, Parameters, pairs};
use warpmat_std::GlobalMut;

use super::{Bound, Compiled};
use crate::device::{Grid, Scratch};
use crate::engine::Erased;
use crate::engine::reduce::{OverAxes, Queued, Task};
use crate::layout::AxisSet;
use crate::{Array, Axes, Result, Storable};

/// The programs of one reduction. That for all pairs exists where it may be of use.
pub struct Reducing<P, const W: usize>(
    pub Compiled<P, Plan<W>>,
    pub Option<Compiled<P, pairs::Plan<W>>>,
);

impl<P: Parameters, const W: usize> Reducing<P, W> {
    pub(crate) fn task<'a>(&self, bound: &'a Bound<'_, P>, axes: &impl Axes) -> Result<Task<'a>> {
        let reduced = AxisSet::new(bound.op, &bound.positions, axes)?;
        let task = Task::over(bound.op, &bound.device, Erased::nowhere(bound.positions), reduced);
        Ok(task.left_unwritten_if(self.may_panic(bound)))
    }

    fn may_panic(&self, bound: &Bound<'_, P>) -> bool {
        self.0.may_panic(&bound.device)
            || self.1.as_ref().is_some_and(|it| it.may_panic(&bound.device))
    }

    /// Runs a reduction of the catalogue on values `T`. The job must be of a [task](Self::task) of `bound`.
    pub(crate) fn reduce<T: 'static>(
        &self,
        bound: &Bound<'_, P>,
        job: OverAxes<'_>,
        options: Options,
    ) -> Result<Queued> {
        let (reducer, mut target) = (self.reducer::<T>(bound, options)?, job.results.target());
        assert!((reducer.fits)(target), "a reducer does not fit its results");
        let (is_checked, may_panic) = (job.may_check && reducer.may_wrap, self.may_panic(bound));
        if is_checked {
            target.form = Form::CheckedTotal;
        }
        // SAFETY: the reducer fits the results, which are checked and borrowed.
        unsafe { self.launch(bound, job.task, (reducer, options), target, job.results.array) }?;
        Ok(Queued { is_checked, are_positions: reducer.is_position && !may_panic })
    }

    /// Runs a user's fold of values `T`.
    pub(crate) fn fold<T: Storable, Q>(
        &self,
        bound: &Bound<'_, P>,
        axes: &impl Axes,
    ) -> Result<Array<T, Q>> {
        let (task, reducer) = (self.task(bound, axes)?, self.reducer::<T>(bound, Options::NONE)?);
        // SAFETY: the results are new, of the task's shape and the accumulator's type, and are all written.
        unsafe {
            let results = task.new_output::<T, Q>()?;
            let array = Erased::of(&results);
            self.launch(bound, &task, (reducer, Options::NONE), plain_target(&array), array)
                .map(|()| results)
        }
    }

    fn reducer<T: 'static>(&self, bound: &Bound<'_, P>, options: Options) -> Result<OfReducer> {
        Ok(self.0.facts::<T>(&bound.device, options)?.reducer.expect("the program is a reduction"))
    }

    /// # Safety
    /// The target must be that of `output`, fit the reducer, and have passed the task's checks.
    unsafe fn launch(
        &self,
        bound: &Bound<'_, P>,
        task: &Task<'_>,
        (reducer, options): (OfReducer, Options),
        target: Target,
        output: Erased,
    ) -> Result<()> {
        let (leader, targets): (_, Targets) = (bound.leader(), [target, Target::unwanted()]);
        let lanes = |lane| match bound.parameter(lane) {
            Some(parameter) => Some((parameter.layout, parameter.is_in_memory())),
            None if lane == 0 => Some((leader, true)),
            None => (lane == 1 && reducer.is_position).then(|| (task.positions(), false)),
        };
        let problem = task.problem::<W>(lanes, [&output; 2]);
        if let Some(pairs) = self.1.as_ref().filter(|_| super::pairs::suit(bound, &problem)) {
            // SAFETY: as the caller promises.
            return unsafe {
                pairs.reduce_pairs(bound, &problem, reducer.state_bytes, targets, options)
            };
        }
        let plan = problem.plan(needs::<P, W>(&reducer), bound.device.limits());
        let variant = (bound.variant(&plan.line.strides.map(|stride| stride as isize)))
            .with(
                Field::IS_PACKED,
                matches!(plan.line.access, Access::Packs | Access::PacksAndEdges),
            )
            .with(Field::DEPTH, plan.batches.depth())
            .with(HAS_EDGES, plan.line.access == Access::PacksAndEdges)
            .with(LINE_LEN, plan.short.line_len);
        let own = self.0.own_counters(bound, plan.counters())?;
        task.carry_out(plan, reducer.state_bytes, |blocks, mut job| {
            job.counters = own.as_ref().map_or(job.counters, Scratch::ptr_mut);
            let plan = Plan { job, targets, options, start: leader.offset() as i64 };
            // SAFETY: the plan is of these arrays, and the scratch and the grid are what it asks for.
            unsafe { self.0.launch(bound, Grid::of_blocks(blocks, THREADS), variant, plan) }
        })
    }
}

/// For accumulators, which are stored as they are.
pub(super) fn plain_target(array: &Erased) -> Target {
    let start: GlobalMut<u8> = array.ptr_mut();
    Target { array: start, form: Form::Unwanted, bytes: array.bytes() as u32 }
}

impl<P: Parameters, Plan: Copy + Send + Sync + 'static> Compiled<P, Plan> {
    /// A block that has panicked would not leave the device's counters at zero.
    pub(super) fn own_counters(
        &self,
        bound: &Bound<'_, P>,
        count: usize,
    ) -> Result<Option<Scratch<u32>>> {
        (count > 0 && self.may_panic(&bound.device))
            .then(|| Scratch::filled(&bound.device, count, 0))
            .transpose()
    }
}
