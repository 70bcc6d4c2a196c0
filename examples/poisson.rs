//! Solves Poisson's equation on a periodic grid in two ways, and checks that they agree.
//!
//! `cargo run --release --example poisson --features fft,sparse,cuda -- 1024` takes a grid of that side.

use std::error::Error;
use std::f64::consts::TAU;

use warpmat::{Axis, Csr, Device, Iterative, Matrix, Result, Vector, ix};

/// Quick even on the simulator.
const DEFAULT_SIDE: usize = 12;

fn main() -> Result<(), Box<dyn Error>> {
    let side = std::env::args().nth(1).map_or(Ok(DEFAULT_SIDE), |side| side.parse())?;
    if side < 2 {
        return Err("two charges need a side of 2 or more".into());
    }
    let dev = Device::from_env()?;
    let mut charges: Matrix<f64> = dev.zeros([side, side])?;
    charges.slice_mut(ix![0, 0])?.fill(1.0)?;
    charges.slice_mut(ix![side / 2, side / 3])?.fill(-1.0)?;

    let by_fft = by_fft(&charges)?;
    let solved = Iterative::new(&charges.reshape([side * side])?)
        .tolerance(1e-10)
        .cg(&laplacian(&dev, side)?)?;
    let difference = (solved.solution.reshape([side, side])? - &by_fft).abs()?.amax()?;

    println!("On {dev}, the potential peaks at {:.6}.", by_fft.amax()?);
    println!(
        "After {} steps, conjugate gradients are within {difference:.1e} of the FFT.",
        solved.steps
    );
    if difference < 1e-7 { Ok(()) } else { Err("the two ways disagree".into()) }
}

/// Each wave is an eigenvector of the Laplacian, so it is only divided by its eigenvalue.
fn by_fft(charges: &Matrix<f64>) -> Result<Matrix<f64>> {
    let (dev, side) = (charges.device(), charges.shape()[0]);
    let curvatures =
        |frequencies: Vector<f64>| Ok::<_, warpmat::Error>(2.0 - 2.0 * (frequencies * TAU).cos()?);
    let (down, across) =
        (curvatures(dev.fftfreq(side, 1.0)?)?, curvatures(dev.rfftfreq(side, 1.0)?)?);
    let mut eigenvalues = down.expand_dims(Axis(1))? + &across;
    eigenvalues.slice_mut(ix![0, 0])?.fill(f64::INFINITY)?; // This makes the mean zero.
    (charges.rfftn()? / eigenvalues.cast()?).irfftn(side)
}

/// Four times each cell, less its four neighbours.
fn laplacian(dev: &Device, side: usize) -> Result<Csr<f64>> {
    let cells = dev.arange(0, (side * side) as i64, 1)?.into_shape([side, side])?;
    let neighbours =
        [(0, 0), (1, 0), (-1, 0), (1, 1), (-1, 1)].map(|(step, axis)| cells.roll(step, Axis(axis)));
    let [own, up, down, left, right] = neighbours;
    let columns = dev
        .stack(&[&own?, &up?, &down?, &left?, &right?], Axis(0))?
        .into_shape([5 * side * side])?;
    let rows = cells.reshape([side * side])?.tile([5])?;
    let weights = dev.vector(&[4.0, -1.0, -1.0, -1.0, -1.0])?.repeat(side * side, Axis(0))?;
    Csr::from_coo([side * side; 2], &rows, &columns, &weights)
}
