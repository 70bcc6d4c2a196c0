//! Matrices on the host: the kinds that are tested, and plain loops on them.

use rayon::prelude::*;
use warpmat::{ArrayRef, Device, Float, Matrix, Result};

use crate::common::Sample;

const ROWS_PER_CORE: usize = 150;

pub trait Real: Float + Sample {}
impl<T: Float + Sample> Real for T {}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Random,
    /// Rows and columns differ by many orders of magnitude.
    BadlyScaled,
    /// The condition number is about a thousandth of 1 / epsilon.
    IllConditioned,
    /// The diagonal is zero and many magnitudes tie. If it must be positive definite: all but tiny.
    Awkward,
}

pub const KINDS: [Kind; 4] = [Kind::Random, Kind::BadlyScaled, Kind::IllConditioned, Kind::Awkward];

#[derive(Clone)]
pub struct Dense {
    pub rows: usize,
    pub columns: usize,
    pub values: Vec<f64>,
}

impl Dense {
    /// On all cores, if it is large.
    fn from_rows([rows, columns]: [usize; 2], fill: impl Fn(usize, &mut [f64]) + Sync) -> Self {
        let mut values = vec![0.0; rows * columns];
        let lines = values.par_chunks_mut(columns.max(1)).with_min_len(ROWS_PER_CORE);
        lines.enumerate().for_each(|(i, row)| fill(i, row));
        Self { rows, columns, values }
    }

    pub fn from_fn(shape: [usize; 2], value: impl Fn(usize, usize) -> f64 + Sync) -> Self {
        Self::from_rows(shape, |i, row| {
            row.iter_mut().enumerate().for_each(|(j, x)| *x = value(i, j))
        })
    }

    /// Its elements are exact in either precision.
    pub fn random(shape: [usize; 2], seed: u64) -> Self {
        Self::from_rows(shape, |i, row| {
            let mut rng = fastrand::Rng::with_seed(seed << 32 | i as u64);
            row.fill_with(|| f32::draw(&mut rng).into());
        })
    }

    pub fn identity(n: usize) -> Self {
        Self::from_fn([n, n], |i, j| f64::from(i == j))
    }

    /// A matrix that is not singular, rounded to `T`.
    pub fn general<T: Real>(kind: Kind, n: usize) -> Self {
        let random = Self::random([n, n], n as u64);
        match kind {
            Kind::Random => random,
            Kind::BadlyScaled => random.map(|i, j, x| x * scale(i) * scale(j + 3)),
            Kind::IllConditioned => Self::graded::<T>(n).reflected(1).t().reflected(2),
            Kind::Awkward => random.map(|i, j, x| match (j + n - i) % n {
                step if step == 1 % n => 1.0,
                0 => 0.0,
                _ if j == 0 => x.signum(),
                _ => x,
            }),
        }
        .rounded::<T>()
    }

    /// A symmetric positive definite matrix, rounded to `T`.
    pub fn positive<T: Real>(kind: Kind, n: usize) -> Self {
        let random = Self::random([n, n], n as u64);
        // The spectrum of the random part ends near 1.15 sqrt(n).
        let shift = 1.0 + 2.0 * (n as f64).sqrt();
        let full = match kind {
            Kind::IllConditioned => Self::graded::<T>(n).reflected(1).t().reflected(1),
            _ => random.map(|i, j, x| if i == j { x.abs() + shift } else { x }),
        };
        let factor = |i, j| match kind {
            Kind::BadlyScaled => scale(i) * scale(j),
            Kind::Awkward => 1e-25,
            _ => 1.0,
        };
        full.map(|i, j, _| full.at(i.max(j), i.min(j)) * factor(i, j)).rounded::<T>()
    }

    /// A diagonal that falls from 1 to a thousand times epsilon.
    fn graded<T: Real>(n: usize) -> Self {
        let least = 1e3 * T::EPSILON.to_f64();
        Self::identity(n).map(|i, _, x| x * least.powf(i as f64 / n as f64))
    }

    /// After a random Householder reflection of each column.
    fn reflected(&self, seed: u64) -> Self {
        let v = Self::random([self.rows, 1], seed);
        let (weights, square) = (v.t().times(self), v.t().times(&v).values[0]);
        self.map(|i, j, x| x - 2.0 * v.values[i] * weights.values[j] / square)
    }

    fn rounded<T: Real>(&self) -> Self {
        self.map(|_, _, x| T::from_f64(x).to_f64())
    }

    pub fn at(&self, row: usize, column: usize) -> f64 {
        self.values[row * self.columns + column]
    }

    pub fn map(&self, change: impl Fn(usize, usize, f64) -> f64 + Sync) -> Self {
        Self::from_fn([self.rows, self.columns], |i, j| change(i, j, self.at(i, j)))
    }

    pub fn t(&self) -> Self {
        Self::from_fn([self.columns, self.rows], |i, j| self.at(j, i))
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.map(|i, j, x| x - other.at(i, j))
    }

    pub fn times(&self, other: &Self) -> Self {
        Self::from_fn([self.rows, other.columns], |i, j| {
            (0..self.columns).map(|k| self.at(i, k) * other.at(k, j)).sum()
        })
    }

    /// The largest sum of magnitudes in a row, or NaN if there is one.
    pub fn norm(&self) -> f64 {
        let sums = Self::from_fn([self.rows, 1], |i, _| {
            (0..self.columns).map(|j| self.at(i, j).abs()).sum()
        });
        sums.values.into_iter().map(f64::abs).max_by(f64::total_cmp).unwrap_or(0.0)
    }

    pub fn cast<T: Real>(&self) -> Vec<T> {
        self.values.par_iter().with_min_len(ROWS_PER_CORE.pow(2)).map(|&x| T::from_f64(x)).collect()
    }

    pub fn upload<T: Real>(&self, dev: &Device) -> Result<Matrix<T>> {
        dev.matrix([self.rows, self.columns], &self.cast())
    }

    /// A matrix, or a vector as a column.
    pub fn download<T: Real, R>(array: &ArrayRef<T, R>) -> Result<Self> {
        let (rows, columns) = (array.shape()[0], array.shape().get(1).copied().unwrap_or(1));
        let values = array.to_vec()?;
        Ok(Self::from_fn([rows, columns], |i, j| values[i * columns + j].to_f64()))
    }
}

fn scale(index: usize) -> f64 {
    10f64.powi((index * 5 % 11) as i32 - 5)
}
