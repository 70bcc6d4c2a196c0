//! Where the elements of an argument come from.

use crate::{ArrayRef, Storable};

#[derive(Clone, Copy)]
pub enum Argument<'a, T> {
    Array(&'a ArrayRef<T>),
    Scalar(T),
    /// The output, before the operation.
    Output,
}

impl<'a, T: Storable> Argument<'a, T> {
    pub(crate) fn of<R>(array: &'a ArrayRef<T, R>) -> Self {
        Self::Array(array.any_rank())
    }

    pub(crate) fn array(self) -> Option<&'a ArrayRef<T>> {
        if let Self::Array(array) = self { Some(array) } else { None }
    }

    pub(crate) fn shape(self) -> &'a [usize] {
        self.array().map_or(&[], ArrayRef::shape)
    }

    /// The same bits as `U`, for which they must be valid.
    pub(crate) fn retyped<U: Storable>(self) -> Argument<'a, U> {
        match self {
            Self::Array(array) => Argument::Array(array.retyped()),
            Self::Scalar(value) => Argument::Scalar(bytemuck::checked::cast(value)),
            Self::Output => Argument::Output,
        }
    }
}

impl Argument<'_, ()> {
    /// For an argument that an operation has no use for.
    pub(crate) const NONE: Self = Self::Scalar(());
}
