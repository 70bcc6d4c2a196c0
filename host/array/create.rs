//! New arrays. None of these calls waits.

use crate::error::ensure;
use crate::layout::Layout;
use crate::{Array, ArrayRef, Device, Matrix, Primitive, Result, Shape, Storable, Vector};

impl Device {
    /// An array of this shape, with `values` in row-major order.
    ///
    /// # Errors
    /// If the shape has another number of elements than `values`, or more than 8 axes.
    pub fn array<T: Storable, S: Shape>(
        &self,
        shape: S,
        values: &[T],
    ) -> Result<Array<T, S::Rank>> {
        let shape = shape.as_ref();
        let size = Layout::row_major("array", shape)?.size();
        ensure!(
            size == values.len(),
            Shape,
            "array",
            "shape {shape:?} has {size} elements, but {} were given",
            values.len()
        );
        Array::written_by("array", self, shape, |array| array.copy_from_host(values))
    }

    /// A matrix of `[rows, columns]`, with `values` row by row.
    ///
    /// # Errors
    /// If the shape has another number of elements than `values`.
    pub fn matrix<T: Storable>(&self, shape: [usize; 2], values: &[T]) -> Result<Matrix<T>> {
        self.array(shape, values)
    }

    /// A vector of `values`.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn vector<T: Storable>(&self, values: &[T]) -> Result<Vector<T>> {
        self.array([values.len()], values)
    }

    /// An array of zeros.
    ///
    /// # Errors
    /// If the shape has more than 8 axes or 2^56 elements.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m: warpmat::Matrix<f32> = dev.zeros([2, 3])?;
    /// assert_eq!(m.to_vec()?, [0.0; 6]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn zeros<T: Storable, S: Shape>(&self, shape: S) -> Result<Array<T, S::Rank>> {
        Array::written_by("zeros", self, shape.as_ref(), |new| {
            new.buffer().fill(0, new.nbytes(), 0)
        })
    }

    /// An array with `value` in every element.
    ///
    /// # Errors
    /// As [`zeros`](Self::zeros).
    pub fn full<T: Storable, S: Shape>(&self, shape: S, value: T) -> Result<Array<T, S::Rank>> {
        Array::written_by("full", self, shape.as_ref(), |array| array.fill(value))
    }

    /// An array of ones.
    ///
    /// # Errors
    /// As [`zeros`](Self::zeros).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.ones::<i32, _>([3])?.to_vec()?, [1, 1, 1]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn ones<T: Primitive, S: Shape>(&self, shape: S) -> Result<Array<T, S::Rank>> {
        self.full(shape, T::ONE)
    }

    /// The identity matrix of `n` rows.
    ///
    /// # Errors
    /// As [`zeros`](Self::zeros).
    pub fn eye<T: Primitive>(&self, n: usize) -> Result<Matrix<T>> {
        let mut identity = self.zeros([n, n])?;
        identity.diagonal_mut(0)?.fill(T::ONE).map(|()| identity)
    }
}

/// New arrays of the same type, shape and device.
impl<T: Storable, R> ArrayRef<T, R> {
    /// One with `value` in every element.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[5, 6])?.full_like(7)?.to_vec()?, [7, 7]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn full_like(&self, value: T) -> Result<Array<T, R>> {
        Array::written_by("full_like", self.device(), self.shape(), |array| array.fill(value))
    }

    /// One of zeros.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[5, 6])?.zeros_like()?.to_vec()?, [0, 0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn zeros_like(&self) -> Result<Array<T, R>> {
        self.full_like(T::zeroed())
    }

    /// One of ones.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[5, 6])?.ones_like()?.to_vec()?, [1, 1]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn ones_like(&self) -> Result<Array<T, R>>
    where
        T: Primitive,
    {
        self.full_like(T::ONE)
    }
}
