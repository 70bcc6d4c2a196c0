//! Kernels that only move data, and so go by element size.

pub mod strided;
pub mod transpose;
