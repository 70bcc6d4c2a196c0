//! A result for each segment.

use warpmat_kernels::algorithms::segments::reduce_each;
use warpmat_kernels::instances::catalogue::{BuiltIn, Job};
use warpmat_std::GlobalMut;

use super::job::{Queued, Results};
use crate::engine::segments::Segments;
use crate::engine::{Erased, Shipped};
use crate::{ArrayRef, Nullable, Primitive, Rank, Result, Vector};

/// Contiguous values, and new vectors with an element for each segment.
pub(crate) struct OverSegments<'a> {
    segments: &'a Segments,
    values: Erased,
    results: Results,
    means: Option<Results>,
    /// Null if no result can be missing.
    validity: GlobalMut<bool>,
}

impl OverSegments<'_> {
    fn launch<R: BuiltIn>(self, reducer: R) -> Result<Queued> {
        let Self { segments, values, results, means, validity } = self;
        assert_eq!(size_of::<R::Item>(), values.bytes(), "a reducer does not fit its input");
        let targets = results.targets::<R::Output>(means.as_ref());
        segments.reduce(|blocks, job| {
            let arguments = (reducer, values.ptr(), targets, validity, job);
            // SAFETY: the reducer fits the values and the results, and is launched as planned.
            unsafe { segments.device().launch(reduce_each::<R>::kernel(), blocks, arguments) }
        })?;
        Ok(Queued { is_checked: false, are_positions: false })
    }
}

impl Job for OverSegments<'_> {
    type Done = Result<Queued>;

    fn run_apart(self, _: impl BuiltIn, for_segments: impl BuiltIn) -> Result<Queued> {
        self.launch(for_segments)
    }
}

impl Segments {
    pub fn reduced<T: Primitive, U: Primitive>(
        &self,
        op: &'static str,
        values: &ArrayRef<T, Rank<1>>,
        run: impl FnOnce(OverSegments<'_>) -> Result<Queued>,
    ) -> Result<Vector<U>> {
        self.assert_holds(values);
        // SAFETY: the job writes every element.
        let mut results = unsafe { self.per_segment(op) }?;
        let job = OverSegments {
            segments: self,
            values: Erased::of(values),
            results: Results::of(&mut results),
            means: None,
            validity: GlobalMut::from_address(0),
        };
        run(job).map(|_| results)
    }

    pub fn reduced_unless_empty<T: Primitive, U: Primitive>(
        &self,
        op: &'static str,
        values: &ArrayRef<T, Rank<1>>,
        run: impl FnOnce(OverSegments<'_>) -> Result<Queued>,
    ) -> Result<Nullable<U>> {
        // SAFETY: the job writes every element.
        let mut validity = unsafe { self.per_segment(op) }?;
        let results = self.reduced(op, values, |job| {
            run(OverSegments { validity: validity.data_mut(), ..job })
        })?;
        Nullable::new(results, validity)
    }

    /// The means and the results, for a reducer that gives both.
    pub fn reduced_with_means<T: Primitive, U: Primitive>(
        &self,
        op: &'static str,
        values: &ArrayRef<T, Rank<1>>,
        run: impl FnOnce(OverSegments<'_>) -> Result<Queued>,
    ) -> Result<(Vector<U>, Vector<U>)> {
        // SAFETY: the job writes every element.
        let mut means = unsafe { self.per_segment(op) }?;
        let beside = Some(Results::of(&mut means));
        let results = self.reduced(op, values, |job| run(OverSegments { means: beside, ..job }))?;
        Ok((means, results))
    }
}
