//! Sparse matrices by compressed rows. A row is a segment, so products take the
//! [tiles](crate::algorithms::segments::balance) that jagged arrays do, and any skew costs the same.

pub mod cg;
pub mod iteration;
pub mod lsqr;
pub mod matrix;
pub mod vector;

use warpmat_std::Global;

/// Those of all rows, end to end.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Entries<T> {
    pub columns: Global<u32>,
    pub values: Global<T>,
}
