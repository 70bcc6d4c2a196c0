//! Arrays and their views.
//!
//! As `Vec` derefs to a slice, an [`Array`] and its views deref to an [`ArrayRef`], which has the
//! methods. A view borrows its array, so the borrow checker rules out aliased writes.

mod borrowed;
mod create;
pub(crate) mod display;
pub(crate) mod ix;
pub(crate) mod number_text;
mod owned;
mod parts;
mod transfer;
mod view;
mod view_methods;

pub use borrowed::ArrayRef;
pub use ix::{Ellipsis, IndexItem, Ix, NewAxis};
pub use owned::{Array, Matrix, Vector};
pub use view::{ArrayView, ArrayViewMut};
