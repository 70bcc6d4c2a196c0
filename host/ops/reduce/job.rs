//! A reduction that has its input and its targets, and lacks only a reducer.

use warpmat_kernels::Scalar;
use warpmat_kernels::reduce::{Form, Outcome, Reducer, Target};

use crate::Result;
use crate::array::Erased;
use crate::element::Kind;

/// A reducer of the library's own.
pub(crate) trait BuiltIn: Reducer<Item: Scalar, Output: Outcome> {}

impl<R: Reducer<Item: Scalar, Output: Outcome>> BuiltIn for R {}

/// Proof that a job was run, and so that its targets will be written.
pub(crate) struct Queued {
    /// Whether the first target became a [`Form::CheckedTotal`].
    pub(super) is_checked: bool,
    /// Whether the results are positions along the axes of an array.
    pub(super) are_positions: bool,
}

impl Queued {
    /// # Safety
    /// A kernel that writes the job's targets must be in the queue.
    pub unsafe fn new() -> Self {
        Self { is_checked: false, are_positions: false }
    }
}

pub(crate) trait Job: Sized {
    /// Queues whichever suits this job of two reducers that give the same results.
    ///
    /// # Panics
    /// If it does not fit the types of the input and the targets.
    fn run_apart(self, for_axes: impl BuiltIn, for_segments: impl BuiltIn) -> Result<Queued>;

    fn run(self, reducer: impl BuiltIn) -> Result<Queued> {
        self.run_apart(reducer, reducer)
    }
}

pub(crate) fn target(array: &Erased) -> Target {
    let form = match (array.dtype.kind(), array.bytes()) {
        (Kind::Float, 4) => Form::F32,
        (Kind::Float, 8) => Form::F64,
        (Kind::Float, _) => unreachable!("no reducer stores {}", array.dtype),
        (Kind::Bool | Kind::Signed | Kind::Unsigned, _) => Form::Integers,
    };
    Target { array: array.ptr_mut(), form, bytes: array.bytes() as u32 }
}

/// The targets of results, and of means if they are wanted beside.
pub(crate) fn targets_for<V: Outcome>(results: &Erased, means: Option<&Erased>) -> [Target; 2] {
    let targets = [target(results), means.map_or(Target::unwanted(), target)];
    assert!(V::fits(targets[0]), "a reducer does not fit results of {}", results.dtype);
    targets
}
