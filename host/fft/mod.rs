//! Fourier transforms and convolution: the feature `fft`.

mod convolve;
mod fourier;
mod frequencies;
mod methods;

pub use convolve::{ConvolveMethod, ConvolveMode};
pub use fourier::{FftNorm, Fourier};
