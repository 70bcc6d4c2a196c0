//! A reduction that has its input and its targets, and lacks only a reducer.

use warpmat_kernels::Value;
use warpmat_kernels::algorithms::reduce::{Form, Outcome, Target};
use warpmat_kernels::ops::reducers::Reducer;

use crate::element::Kind;
use crate::engine::Erased;
use crate::{ArrayRef, Dtype, Primitive, Result};

/// A reducer of the library's own.
pub(crate) trait BuiltIn: Reducer<Item: Value, Output: Outcome> {}

impl<R: Reducer<Item: Value, Output: Outcome>> BuiltIn for R {}

/// Proof that a job was run, and so that its targets will be written.
pub(crate) struct Queued {
    /// Whether the first target became a [`Form::CheckedTotal`].
    pub(super) is_checked: bool,
    /// Whether the results are positions along the axes of an array.
    pub(super) are_positions: bool,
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

/// An array that a reducer writes.
#[derive(Clone, Copy)]
pub(super) struct Results {
    pub array: Erased,
    dtype: Dtype,
}

impl Results {
    pub fn of<U: Primitive, Q>(array: &mut ArrayRef<U, Q>) -> Self {
        Self { array: Erased::of(array), dtype: U::TYPE }
    }

    fn target(&self) -> Target {
        let form = match self.dtype {
            Dtype::F32 => Form::F32,
            Dtype::F64 => Form::F64,
            Dtype::F16 => Form::F16,
            Dtype::Bf16 => Form::Bf16,
            other => match other.kind() {
                Kind::Bool | Kind::Signed | Kind::Unsigned => Form::Integers,
                Kind::Complex => Form::Complex,
                Kind::Float => unreachable!("no reducer stores {other}"),
            },
        };
        Target { array: self.array.ptr_mut(), form, bytes: self.array.bytes() as u32 }
    }

    /// The targets of these, and of means if they are wanted beside.
    pub fn targets<V: Outcome>(&self, means: Option<&Self>) -> [Target; 2] {
        let targets = [self.target(), means.map_or(Target::unwanted(), Self::target)];
        assert!(V::fits(targets[0]), "a reducer does not fit results of {}", self.dtype);
        targets
    }
}
