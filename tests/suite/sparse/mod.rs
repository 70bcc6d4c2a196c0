//! Sparse matrices and iterative solvers.

mod build;
mod files;
mod products;
mod solvers;

use warpmat::{Csr, Device, Float, Result};

/// A row, a column and a value.
type Entry = (u32, u32, f64);

fn from_entries<T: Float>(dev: &Device, shape: [usize; 2], entries: &[Entry]) -> Result<Csr<T>> {
    let (rows, columns): (Vec<_>, Vec<_>) = entries.iter().map(|it| (it.0, it.1)).unzip();
    let values = Vec::from_iter(entries.iter().map(|it| T::from_f64(it.2)));
    Csr::from_coo(shape, &dev.vector(&rows)?, &dev.vector(&columns)?, &dev.vector(&values)?)
}

fn from_rows<const N: usize>(dev: &Device, rows: &[[f64; N]]) -> Result<Csr<f64>> {
    Csr::from_dense(&dev.matrix([rows.len(), N], rows.as_flattened())?)
}

/// Small whole numbers, whose sums are exact in any order.
fn random_entries([rows, columns]: [usize; 2], count: usize, seed: u64) -> Vec<Entry> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..count)
        .map(|_| (rng.u32(..rows as u32), rng.u32(..columns as u32), rng.i8(-3..=3).into()))
        .collect()
}
