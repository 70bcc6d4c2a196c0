//! Kernels that need no `unsafe`.
//!
//! A `#[kernel]` that is a plain `fn` is called once for each position of a shape, which is its
//! first parameter, and returns the element that belongs there:
//!
//! ```
//! # use warpmat_std::kernel;
//! #[kernel]
//! pub fn saxpy(i: usize, a: f32, x: &[f32], y: &[f32]) -> f32 {
//!     a * x[i] + y[i]
//! }
//! # assert_eq!(saxpy(1, 2.0, &[1.0, 2.0], &[3.0, 4.0]), 8.0);
//! ```
//!
//! It cannot race, for it reads only what nothing writes and writes only what is its own, or
//! else uses atomics.
//!
//! | Parameter | The host passes | The call gets |
//! |---|---|---|
//! | a number, a `bool`, a `Pod` struct | the value | a copy |
//! | `&[T]` | an array or view | all elements, in row-major order |
//! | [`&View<T, N>`](View) | an array or view of `N` axes | all elements, by coordinates |
//! | [`&Segments<T>`](Segments) | a `Jagged` | every segment |
//! | [`&Items<T, N>`](Items) | a `Boxes` | every item |
//! | `&mut T` | `&mut` an array | its own element |
//! | `&mut [T]` | `&mut` a matrix or `Jagged` | its own row or segment |
//! | `&[AtomicU32]` and the like | `&mut` an array | all elements, to update atomically |
//!
//! With the option `tile`, the calls of one tile [`share`] values or [`tally`](tally()) counts, in
//! [`Phases`].

pub(crate) mod output;
mod phases;
mod position;
mod segments;
mod tally;
mod tile;
mod view;

pub use phases::{Phases, repeat, share, tally};
pub use position::Position;
pub use segments::{Item, Items, Segments};
pub use tally::Tally;
pub use tile::Tile;
pub use view::View;
