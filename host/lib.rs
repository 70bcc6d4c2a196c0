//! GPU arrays and matrices, with every kernel written in Rust.
//!
//! ```no_run
//! use warpmat::{Device, ix};
//!
//! let dev = Device::cuda(0)?; // needs the feature `cuda`; Device::simulator() runs anywhere
//! let m = dev.matrix([2, 3], &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0])?;
//! assert_eq!(m.slice(ix![.., -1])?.to_vec()?, [3.0, 6.0]);
//! # Ok::<(), warpmat::Error>(())
//! ```
//!
//! A [`Device`] makes arrays. Nearly every method is on [`ArrayRef`], which an [`Array`] and its
//! views deref to. Calls are queued and return at once. One waits only if the host needs something from the
//! device: a value, the size of a result, or a *verdict*, which is the answer to a check such as whether
//! all indices are in range. Each such method says so, and `docs/waiting.md` lists them.
//!
//! | For | See |
//! |---|---|
//! | Views, and indexing by arrays and masks | [`ix!`], [`slice`](ArrayRef::slice), [`gather`](ArrayRef::gather), [`scatter`](ArrayRef::scatter) |
//! | Arithmetic and reductions | [`add`](ArrayRef::add), [`mean`](ArrayRef::mean), [`Axes`] |
//! | Linear algebra | [`matmul`](ArrayRef::matmul), [`solve`](ArrayRef::solve), [`Cholesky`], [`Lu`], [`Triangular`], [`Qr`], [`Lstsq`], [`Eigh`], [`Svd`] |
//! | Order, windows and counts | [`sort_axis`](ArrayRef::sort_axis), [`median`](ArrayRef::median), [`Rolling`], [`Ewm`], [`histogram`](ArrayRef::histogram), [`unique`](ArrayRef::unique) |
//! | Lead, lag and groups; lists of different lengths | [`Partitions`], [`Groups`], [`Jagged`], [`Boxes`] |
//! | Fourier transforms, convolution and sparse matrices | `Fourier` and `Csr`, with their [features](#features) |
//! | Inner loops that never wait | [`Deferred`], [`CheckedIndices`], [`Device::record`], [`Random`] |
//! | Closures and kernels of your own | [`gpu!`], [`custom`] |
//! | Files and `ndarray` | [`io`] |
//! | PyTorch, CuPy and `cust`, with no copy | [`interop`] |
//!
//! # Names
//!
//! | Form | Gives |
//! |---|---|
//! | `x()` | A new array, or a host value |
//! | `x_axis(axes)` | The same along some axes, left on the device |
//! | `x_into(.., out)` | The result in an existing array, which comes last |
//! | `x_in_place()` | The result over the input |
//! | `x_deferred()` | The result at once, and its verdict later |
//! | `x_mut()` | A view to write through |
//!
//! # Features
//!
//! None is on by default. `cuda` adds the GPU, `fft` Fourier transforms and convolution, `sparse` the matrix `Csr`
//! and iterative solvers, `arrow` conversions to and from Arrow and tables from its files and Parquet,
//! and `mpi` the module `mpi`.

#![cfg_attr(docsrs, feature(doc_cfg))]
#![deny(unsafe_code, reason = "it belongs to the engine and the device")]

mod array;
pub mod closure;
pub mod custom;
mod deferred;
#[allow(unsafe_code)]
mod device;
mod element;
#[allow(unsafe_code)]
mod engine;
mod error;
mod example;
#[cfg(feature = "fft")]
mod fft;
pub mod interop;
pub mod io;
mod layout;
mod linalg;
#[cfg(feature = "mpi")]
pub mod mpi;
mod ops;
mod segments;
#[cfg(feature = "sparse")]
mod sparse;
mod windows;

/// The manual's programs run as tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/jagged.md")]
#[doc = include_str!("../docs/linalg.md")]
#[doc = include_str!("../docs/order.md")]
#[doc = include_str!("../docs/partitions.md")]
#[doc = include_str!("../docs/types.md")]
#[cfg_attr(feature = "fft", doc = include_str!("../docs/fft.md"))]
#[cfg_attr(feature = "sparse", doc = include_str!("../docs/sparse.md"))]
struct Manual;

pub use array::{
    Array, ArrayRef, ArrayView, ArrayViewMut, Ellipsis, IndexItem, Ix, Matrix, NewAxis, Vector,
};
/// The version of `arrow-array` whose types the conversions take and give.
#[cfg(feature = "arrow")]
pub use arrow_array;
/// The version of `bytemuck` whose `Pod` makes a struct [`Storable`].
pub use bytemuck;
pub use deferred::Deferred;
pub use device::{Device, MemoryUse, Recording};
pub use element::{
    CastTo, Dtype, Element, Field, Float, Floating, IndexElement, Inexact, Integer, Logical,
    Number, Numeric, Primitive, Storable,
};
pub use error::{Error, Result};
#[cfg(feature = "fft")]
pub use fft::{ConvolveMethod, ConvolveMode, FftNorm, Fourier};
#[doc(no_inline)]
pub use half::{bf16, f16};
pub use layout::{
    AnyRank, Axes, Axis, KeepDims, MAX_RANK, Rank, RankMarker, Shape, Slice, Triangle,
};
pub use linalg::{Cholesky, Eigh, Lstsq, Lu, MatrixNorm, ProductRank, Qr, Side, Svd, Triangular};
#[doc(no_inline)]
pub use num_complex::Complex;
pub use ops::{
    Bins, CheckedIndices, Ddof, Direction, Norm, Operand, QuantileMethod, Random, Replacement,
    SearchSide, Ties,
};
#[cfg(feature = "arrow")]
pub use segments::ListValidity;
pub use segments::{Boxes, Column, Groups, Jagged, Keys, Nullable, Partitions, Unique, argsort_by};
#[cfg(feature = "sparse")]
pub use sparse::{Csr, Iterative, Solved};
/// Runs a closure on the device, inside one of the library's algorithms.
///
/// Write the arguments, a closure with a typed parameter for each, and what takes its results. The call
/// returns a [`Result`]. [`closure`] is the manual.
///
/// ```
/// # use warpmat::gpu;
/// # let dev = warpmat::Device::from_env()?;
/// let (x, y) = (dev.vector(&[1.0, 2.0])?, dev.vector(&[4.0, 6.0])?);
/// let (sums, gaps) = gpu!((&x, &y).map(|x: f32, y: f32| (x + y, x - y)))?;
/// assert_eq!((sums.to_vec()?, gaps.to_vec()?), (vec![5.0, 8.0], vec![-3.0, -4.0]));
/// assert_eq!(gpu!((&x, &y).map(|x: f32, y: f32| (x - y).powi(2)).sum())?, 25.0);
/// # Ok::<(), warpmat::Error>(())
/// ```
pub use warpmat_inline::gpu;
/// Marks a module whose functions, constants and types serve the closures of [`gpu!`] as well as the host.
///
/// It stands outside any function, and names nothing else of its crate.
///
/// ```standalone_crate
/// #[warpmat::gpu_module]
/// mod physics {
///     pub fn energy(mass: f32, speed: f32) -> f32 {
///         0.5 * mass * speed * speed
///     }
/// }
///
/// fn main() -> warpmat::Result<()> {
///     let speeds = warpmat::Device::from_env()?.vector(&[3.0])?;
///     let energies = warpmat::gpu!((&speeds).map(|v: f32| physics::energy(2.0, v)))?;
///     assert_eq!(energies.item()?, physics::energy(2.0, 3.0));
///     Ok(())
/// }
/// ```
pub use warpmat_inline::gpu_module;
pub use windows::{Ewm, Rolling};
