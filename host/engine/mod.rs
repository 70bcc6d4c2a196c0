//! Plans and launches each algorithm, for any instance of it: the library's or a user's.
//!
//! The public calls validate what users give them, and then come here. Beside the device, this is the
//! only place with `unsafe` code. Its safe functions assert whatever a kernel's bounds rest on.

pub(crate) mod closure;
pub(crate) mod copy;
pub(crate) mod custom;
mod erased;
#[cfg(feature = "fft")]
pub(crate) mod fft;
mod header;
pub(crate) mod histogram;
pub(crate) mod index;
mod instances;
pub(crate) mod interop;
pub(crate) mod linalg;
pub(crate) mod lines;
pub(crate) mod map;
mod memory;
pub(crate) mod random;
pub(crate) mod reduce;
pub(crate) mod scan;
pub(crate) mod segments;
pub(crate) mod softmax;
pub(crate) mod sort;
#[cfg(feature = "sparse")]
pub(crate) mod sparse;
mod transpose;
pub(crate) mod windows;
mod words;

pub(crate) use header::{Header, IndexBound};

use erased::Erased;
use instances::Shipped;

/// The least that is read from global memory, or written to it, at a time.
const SECTOR_BYTES: usize = 32;
