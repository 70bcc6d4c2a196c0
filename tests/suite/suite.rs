//! The tests. Each is written once and runs on the device that `WARPMAT_DEVICE` names: the checked
//! simulator, or a GPU.

mod api;
mod cards;
mod closure;
mod common;
mod copy;
mod custom;
mod device;
mod elementwise;
#[cfg(feature = "fft")]
mod fft;
mod index;
mod interop;
mod inversion;
mod io;
mod linalg;
mod misuse;
mod order;
mod random;
mod recording;
mod reduce;
mod scan;
mod segments;
mod sort;
#[cfg(feature = "sparse")]
mod sparse;
mod types;
mod views;
mod windows;
