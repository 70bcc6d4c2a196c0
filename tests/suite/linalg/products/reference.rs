//! Matrices on the host, plain loops over them, and LAPACK's test ratio.

use std::fmt::Debug;

use warpmat::{ArrayRef, Device, Float, Matrix, Result, Triangle};

use crate::common::{Sample, Stored, in_every_layout, values};

/// What LAPACK's tests allow a ratio to be.
const RATIO_LIMIT: f64 = 30.0;

pub trait Real: Float + Sample {}
impl<T: Float + Sample> Real for T {}

/// A row-major matrix on the host.
#[derive(Clone)]
pub struct Dense {
    pub rows: usize,
    pub columns: usize,
    pub values: Vec<f64>,
}

impl Dense {
    pub fn from_fn(rows: usize, columns: usize, value: impl Fn(usize, usize) -> f64) -> Self {
        let values = (0..rows * columns).map(|i| value(i / columns, i % columns)).collect();
        Self { rows, columns, values }
    }

    pub fn new<T: Real>(rows: usize, columns: usize, values: &[T]) -> Self {
        assert_eq!(values.len(), rows * columns);
        Self { rows, columns, values: values.iter().map(|value| value.to_f64()).collect() }
    }

    /// Of values that `T` holds exactly.
    pub fn random<T: Real>(rows: usize, columns: usize, seed: u64) -> Self {
        Self::new(rows, columns, &values::<T>(rows * columns, seed))
    }

    pub fn download<T: Real, R>(matrix: &ArrayRef<T, R>) -> Result<Self> {
        Ok(Self::new(matrix.shape()[0], matrix.shape()[1], &matrix.to_vec()?))
    }

    pub fn elements<T: Real>(&self) -> Vec<T> {
        self.values.iter().map(|&value| T::from_f64(value)).collect()
    }

    pub fn upload<T: Real>(&self, dev: &Device) -> Result<Matrix<T>> {
        dev.matrix([self.rows, self.columns], &self.elements())
    }

    /// With NaN between the elements.
    pub fn in_every_layout<T: Real>(&self, dev: &Device) -> Result<Vec<Stored<T>>> {
        in_every_layout(dev, &[self.rows, self.columns], &self.elements(), T::NAN)
    }

    pub fn at(&self, row: usize, column: usize) -> f64 {
        self.values[row * self.columns + column]
    }

    pub fn map(&self, value: impl Fn(usize, usize, f64) -> f64) -> Self {
        Self::from_fn(self.rows, self.columns, |i, j| value(i, j, self.at(i, j)))
    }

    pub fn t(&self) -> Self {
        Self::from_fn(self.columns, self.rows, |i, j| self.at(j, i))
    }

    pub fn times(&self, other: &Self) -> Self {
        let sum = |i, j| (0..self.columns).map(|k| self.at(i, k) * other.at(k, j)).sum();
        Self::from_fn(self.rows, other.columns, sum)
    }

    pub fn abs(&self) -> Self {
        self.map(|_, _, value| value.abs())
    }

    /// With `filler` outside the triangle.
    pub fn triangle(&self, triangle: Triangle, filler: f64) -> Self {
        self.map(|i, j, value| if is_in(triangle, i, j) { value } else { filler })
    }
}

pub fn is_in(triangle: Triangle, row: usize, column: usize) -> bool {
    if triangle == Triangle::Lower { column <= row } else { row <= column }
}

/// Asserts that each error is within LAPACK's limit of epsilon times `scale`, the sum of the
/// magnitudes of that element's terms. This is the test of BLAS, stricter than one of norms.
#[track_caller]
pub fn assert_small_ratio<T: Real>(
    found: &Dense,
    expected: &Dense,
    scale: &Dense,
    context: impl Debug,
) {
    assert_eq!((found.rows, found.columns), (expected.rows, expected.columns), "{context:?}");
    for (i, ((found, expected), scale)) in
        found.values.iter().zip(&expected.values).zip(&scale.values).enumerate()
    {
        let limit = RATIO_LIMIT * T::EPSILON.to_f64() * scale;
        assert!(
            (found - expected).abs() <= limit,
            "element {i} is {found:e}, not within {limit:e} of {expected:e}, in {} {context:?}",
            T::DTYPE
        );
    }
}

/// Asserts that `found` is `a b`.
#[track_caller]
pub fn assert_product<T: Real>(found: &Dense, a: &Dense, b: &Dense, context: impl Debug) {
    assert_small_ratio::<T>(found, &a.times(b), &a.abs().times(&b.abs()), context);
}

/// A triangle whose solutions stay of moderate size, with zeros in the other half.
pub fn tame_triangle<T: Real>(n: usize, triangle: Triangle) -> Dense {
    let shrink = 4.0 / n.next_power_of_two().max(4) as f64;
    let mut matrix = Dense::random::<T>(n, n, 7);
    for (i, row) in matrix.values.chunks_mut(n.max(1)).enumerate() {
        let pivot = T::from_f64(row[i] + 2.0 * row[i].signum()).to_f64();
        for (j, value) in row.iter_mut().enumerate() {
            *value *= if is_in(triangle, i, j) { shrink } else { 0.0 };
        }
        row[i] = pivot;
    }
    matrix
}
