//! Kernels of a user's own.
