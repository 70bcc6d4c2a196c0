//! Kernels of your own.
