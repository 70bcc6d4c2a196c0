//! Row-major matrices on the host, and plain loops on them.

use nalgebra::DMatrix;
use rayon::prelude::*;
use warpmat::{ArrayRef, Device, Float, Matrix, Result, Triangle};

use crate::common::{Sample, Stored, in_every_layout, values};

const ROWS_PER_CORE: usize = 150;

pub trait Real: Float + Sample {}
impl<T: Float + Sample> Real for T {}

#[derive(Clone)]
pub struct Dense {
    pub rows: usize,
    pub columns: usize,
    pub values: Vec<f64>,
}

impl Dense {
    /// On all cores, if it is large.
    fn from_rows([rows, columns]: [usize; 2], fill: &(dyn Fn(usize, &mut [f64]) + Sync)) -> Self {
        let mut values = vec![0.0; rows * columns];
        let lines = values.par_chunks_mut(columns.max(1)).with_min_len(ROWS_PER_CORE);
        lines.enumerate().for_each(|(i, row)| fill(i, row));
        Self { rows, columns, values }
    }

    pub fn from_fn(shape: [usize; 2], value: impl Fn(usize, usize) -> f64 + Sync) -> Self {
        Self::from_rows(shape, &|i, row| {
            row.iter_mut().enumerate().for_each(|(j, x)| *x = value(i, j))
        })
    }

    pub fn new<T: Real>([rows, columns]: [usize; 2], values: &[T]) -> Self {
        assert_eq!(values.len(), rows * columns);
        Self::from_fn([rows, columns], |i, j| values[i * columns + j].to_f64())
    }

    /// Its elements use all the digits of `T`.
    pub fn drawn<T: Real>(shape: [usize; 2], seed: u64) -> Self {
        Self::new(shape, &values::<T>(shape[0] * shape[1], seed))
    }

    /// Its elements are exact in either precision.
    pub fn random(shape: [usize; 2], seed: u64) -> Self {
        Self::from_rows(shape, &|i, row| {
            let mut rng = fastrand::Rng::with_seed(seed << 32 | i as u64);
            row.fill_with(|| f32::draw(&mut rng).into());
        })
    }

    pub fn identity(n: usize) -> Self {
        Self::from_fn([n, n], |i, j| f64::from(i == j))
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

    pub fn abs(&self) -> Self {
        self.map(|_, _, x| x.abs())
    }

    /// With `filler` outside the triangle.
    pub fn triangle(&self, triangle: Triangle, filler: f64) -> Self {
        self.map(|i, j, x| if is_in(triangle, i, j) { x } else { filler })
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.map(|i, j, x| x - other.at(i, j))
    }

    pub fn times(&self, other: &Self) -> Self {
        Self::from_rows([self.rows, other.columns], &|i, row| {
            for (k, terms) in other.values.chunks(other.columns.max(1)).enumerate() {
                let factor = self.at(i, k);
                row.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
            }
        })
    }

    /// The largest sum of magnitudes in a row, or NaN if there is one.
    pub fn norm(&self) -> f64 {
        let sums = Self::from_fn([self.rows, 1], |i, _| {
            (0..self.columns).map(|j| self.at(i, j).abs()).sum()
        });
        sums.values.into_iter().map(f64::abs).max_by(f64::total_cmp).unwrap_or(0.0)
    }

    pub fn to_nalgebra(&self) -> DMatrix<f64> {
        DMatrix::from_row_slice(self.rows, self.columns, &self.values)
    }

    pub fn from_nalgebra(a: &DMatrix<f64>) -> Self {
        Self::from_fn(a.shape().into(), |i, j| a[(i, j)])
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
        Ok(Self::new([rows, columns], &array.to_vec()?))
    }

    /// With NaN between the elements.
    pub fn in_every_layout<T: Real>(&self, dev: &Device) -> Result<Vec<Stored<T>>> {
        in_every_layout(dev, &[self.rows, self.columns], &self.cast(), T::NAN)
    }
}

pub fn is_in(triangle: Triangle, row: usize, column: usize) -> bool {
    if triangle == Triangle::Lower { column <= row } else { row <= column }
}
