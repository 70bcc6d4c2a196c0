//! The arguments of element-wise operations.

use crate::engine::map::Argument;
use crate::{Array, ArrayRef, ArrayView, ArrayViewMut, Rank, RankMarker, Storable};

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

impl<T: Storable> Operand<T> for T {
    type Rank = Rank<0>;
    fn argument(&self) -> Argument<'_, T> {
        Argument::Scalar(*self)
    }
}

macro_rules! arrays {
    ($($array:ty),*) => {$(
        impl<T: Storable, R: RankMarker> Operand<T> for $array {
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
