//! What the reductions of arrays and of segments share.

use warpmat_kernels::algorithms::reduce::{Form, Outcome, Target};

use crate::element::Kind;
use crate::engine::Erased;
use crate::{ArrayRef, Dtype, Primitive};

/// Proof that a job was run, and so that its targets will be written.
pub(crate) struct Queued {
    /// Whether the first target became a [`Form::CheckedTotal`].
    pub(in crate::engine) is_checked: bool,
    /// Whether the results are positions along the axes of an array.
    pub(in crate::engine) are_positions: bool,
}

/// An array that a reducer writes.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Results {
    pub array: Erased,
    dtype: Dtype,
}

impl Results {
    pub fn of<U: Primitive, Q>(array: &mut ArrayRef<U, Q>) -> Self {
        Self { array: Erased::of(array), dtype: U::TYPE }
    }

    pub fn target(&self) -> Target {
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
    ///
    /// # Panics
    /// If `V` does not fit them.
    pub fn targets<V: Outcome>(&self, means: Option<&Self>) -> [Target; 2] {
        let targets = [self.target(), means.map_or(Target::unwanted(), Self::target)];
        assert!(V::fits(targets[0]), "a reducer does not fit results of {}", self.dtype);
        targets
    }
}
