//! A linear inverse problem `d = G m + noise`, with a zero-mean normal prior on `m`.

use std::error::Error;
use std::path::Path;

use warpmat::{Device, Matrix, Random, Result, Side, Triangle, Vector, io};

pub const PRIOR_SD: f64 = 0.5;

/// The problem after whitening, which makes the noise independent and of unit variance.
pub struct Problem {
    pub green: Matrix<f64>,
    pub data: Vector<f64>,
}

impl Problem {
    /// With `covariance = L L^T`, solving by `L` whitens the noise.
    pub fn new(green: &Matrix<f64>, data: &Vector<f64>, covariance: &Matrix<f64>) -> Result<Self> {
        let factor = covariance.cholesky(Triangle::Lower)?;
        let factor = factor.triangular(Triangle::Lower)?;
        Ok(Self { green: factor.solve(Side::Left, green)?, data: factor.solve(Side::Left, data)? })
    }

    /// Reads G, d and the covariance of d from `green.txt`, `data.txt` and `cd.txt`.
    pub fn read(dev: &Device, folder: &Path) -> Result<Self, Box<dyn Error>> {
        /// What printing a symmetric matrix with few digits can do to it.
        const ASYMMETRY: f64 = 1e-6;
        let read = |name| io::read_table(dev, folder.join(name)).map(|table| table.values);
        let (green, data, covariance) = (read("green.txt")?, read("data.txt")?, read("cd.txt")?);
        let (rows, len, shape) = (green.shape()[0], data.size(), covariance.shape());
        if rows != len || shape != [len, len] {
            return Err(format!(
                "green.txt has {rows} rows, data.txt {len} values and cd.txt shape {shape:?}"
            )
            .into());
        }
        if covariance.sub(&covariance.t())?.amax()? > ASYMMETRY * covariance.amax()? {
            return Err("cd.txt is not symmetric: it must hold both triangles".into());
        }
        Ok(Self::new(&green, &data.into_shape([len])?, &covariance)?)
    }

    /// Sources under a line of stations, whose errors are correlated with their neighbours'.
    pub fn made(dev: &Device) -> Result<Self> {
        const SOURCES: usize = 4;
        const STATIONS: usize = 12;
        const NOISE_SD: f64 = 0.1;
        let places = |count: usize| dev.arange(0.5, count as f64, 1.0)?.div(count as f64);
        let stations = places(STATIONS)?.into_shape([STATIONS, 1])?;
        let nearness =
            |others: &Vector<f64>, reach: f64| stations.sub(others)?.abs()?.div(-reach)?.exp();
        let green = nearness(&places(SOURCES)?, 0.3)?;
        let covariance = nearness(&places(STATIONS)?, 0.2)?.mul(NOISE_SD * NOISE_SD)?;

        let mut random = Random::new(dev, 1)?;
        let noise = covariance.cholesky(Triangle::Lower)?.matmul(&random.normal(
            0.0,
            1.0,
            [STATIONS],
        )?)?;
        let data = green.matmul(&random.normal(0.0, PRIOR_SD, [SOURCES])?)?.add(&noise)?;
        Self::new(&green, &data, &covariance)
    }

    pub fn parameters(&self) -> usize {
        self.green.shape()[1]
    }

    /// The means and standard deviations of the posterior, which is normal.
    pub fn exact(&self) -> Result<(Vec<f64>, Vec<f64>)> {
        let mut precision = self.green.t().matmul(&self.green)?;
        precision.diagonal_mut(0)?.add_in_place(PRIOR_SD.powi(-2))?;
        let covariance = precision.inverse_cholesky(Triangle::Lower)?;
        let means = covariance.matmul(&self.green.t().matmul(&self.data)?)?;
        Ok((means.to_vec()?, covariance.diagonal(0)?.sqrt()?.to_vec()?))
    }
}
