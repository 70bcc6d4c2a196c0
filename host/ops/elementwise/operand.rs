//! The arguments of element-wise operations.

use crate::{Array, ArrayRef, ArrayView, ArrayViewMut, Element, Rank, RankMarker};

/// An argument of an element-wise operation: a `T`, an array of them, or a reference to an array or
/// view.
/// Only this crate implements it.
#[diagnostic::on_unimplemented(
    message = "expected a `{T}`, or a reference to an array of `{T}`",
    note = "if this is the `Result` of a call, add `?`",
    note = "element types never mix: use `cast`"
)]
pub trait Operand<T> {
    /// Its rank marker. A scalar has no axes.
    type Rank: RankMarker;
    #[doc(hidden)]
    fn argument(&self) -> Argument<'_, T>;
}

#[derive(Clone, Copy)]
pub enum Argument<'a, T> {
    Array(&'a ArrayRef<T>),
    Scalar(T),
    /// The output, before the operation.
    Output,
}

impl<'a, T: Element> Argument<'a, T> {
    pub(crate) fn of<R>(array: &'a ArrayRef<T, R>) -> Self {
        Self::Array(array.any_rank())
    }

    pub(crate) fn array(self) -> Option<&'a ArrayRef<T>> {
        if let Self::Array(array) = self { Some(array) } else { None }
    }

    pub(crate) fn shape(self) -> &'a [usize] {
        self.array().map_or(&[], ArrayRef::shape)
    }

    /// The same bits as `U`: `T` itself, or its `Word`.
    pub(crate) fn retyped<U: Element>(self) -> Argument<'a, U> {
        match self {
            Self::Array(array) => Argument::Array(array.retyped()),
            Self::Scalar(value) => Argument::Scalar(bytemuck::checked::cast(value)),
            Self::Output => Argument::Output,
        }
    }
}

impl<T: Element> Operand<T> for T {
    type Rank = Rank<0>;
    fn argument(&self) -> Argument<'_, T> {
        Argument::Scalar(*self)
    }
}

macro_rules! arrays {
    ($($array:ty),*) => {$(
        impl<T: Element, R: RankMarker> Operand<T> for $array {
            type Rank = R;
            fn argument(&self) -> Argument<'_, T> {
                Argument::Array(self.any_rank())
            }
        }
    )*};
}
arrays!(&ArrayRef<T, R>, &Array<T, R>, &ArrayView<'_, T, R>, &ArrayViewMut<'_, T, R>);
// Not a view by value: clippy would then call every `&view` needless.
arrays!(Array<T, R>);
