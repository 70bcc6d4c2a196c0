//! Sparse matrices of `f64`, times a vector or 16 columns.

use std::time::Duration;

use warpmat::{Csr, Device, Float, Random, Result, Vector};

use crate::harness::{Suite, Timer, check, data};

type Pattern = fn(&Device, usize) -> Result<Csr<f64>>;

pub fn add_cases(suite: &mut Suite) {
    let patterns: [(&str, Pattern, usize); 2] =
        [("stencil", stencil, 160), ("powerlaw", power_law, 1 << 22)];
    for (pattern, make, size) in patterns {
        for (product, width) in [("spmv", 1), ("spmm16", 16)] {
            for (variant, size) in [("", size), ("/odd", size - 1)] {
                suite.case(format!("{product}_{pattern}{variant}"), move |dev, timer| {
                    multiply(&make(dev, size)?, width, timer)
                });
            }
        }
    }
}

fn with_random_values<T: Float>(a: &Csr<T>) -> Result<Csr<T>> {
    a.with_values(Random::new(a.device(), 1)?.uniform(T::ZERO..T::ONE, [a.nnz()])?)
}

/// Each cell of a periodic cube, and the 26 around it.
fn stencil(dev: &Device, side: usize) -> Result<Csr<f64>> {
    const POINTS: usize = 27;
    let cells = side.pow(3);
    let columns = data::tabulate(POINTS * cells, |entry| {
        let moved = |axis: u32| {
            (entry / POINTS / side.pow(axis) + entry / 3usize.pow(axis) % 3 + side - 1) % side
        };
        (0..3).map(|axis| moved(axis) * side.pow(axis)).sum::<usize>() as i32
    });
    let offsets = dev.arange(0, columns.len() as i64 + 1, POINTS as i64)?;
    with_random_values(&Csr::from_offsets(
        [cells; 2],
        &offsets,
        &dev.vector(&columns)?,
        &dev.ones([columns.len()])?,
    )?)
}

/// Rows of Pareto lengths, from 4 on, whose columns are uniform.
pub fn power_law<T: Float>(dev: &Device, side: usize) -> Result<Csr<T>> {
    let length = |draw: f64| ((4.0 * (1.0 - draw).powf(-1.0 / 1.2)) as i64).min(side as i64 / 4);
    let lengths =
        dev.vector(&Vec::from_iter(data::uniform_f64(side, 0).into_iter().map(length)))?;
    let rows = dev.arange(0, side as i32, 1)?.repeat_by(&lengths, warpmat::Axis(0))?;
    let columns: Vector<i32> = Random::new(dev, 2)?.integers(0..side as i32, [rows.size()])?;
    with_random_values(&Csr::from_coo([side; 2], &rows, &columns, &dev.ones([rows.size()])?)?)
}

/// One column is a vector.
pub fn multiply<T: Float>(a: &Csr<T>, width: usize, timer: Timer) -> Result<Duration> {
    let shape = [a.shape()[1], width];
    let x = Random::new(a.device(), 3)?
        .uniform(T::ZERO..T::ONE, &shape[..1 + usize::from(width > 1)])?;
    let (offsets, columns, values) =
        (a.offsets().to_vec()?, a.columns().to_vec()?, a.values().cast::<f64>()?.to_vec()?);
    let (dense, found) = (x.cast::<f64>()?.to_vec()?, a.matmul(&x)?.cast::<f64>()?.to_vec()?);
    let tolerance = T::EPSILON.cast::<f64>().sqrt() / 10.0;
    check::close(&found, a.shape()[0] * width, tolerance, |at| {
        let entries = offsets[at / width] as usize..offsets[at / width + 1] as usize;
        entries
            .map(|entry| values[entry] * dense[columns[entry] as usize * width + at % width])
            .sum()
    });
    timer.time(|| a.matmul(&x))
}
