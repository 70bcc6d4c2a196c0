//! Arrays with missing values.

use std::fmt;

use crate::array::display::write_with_gaps;
use crate::error::ensure;
use crate::{Array, ArrayRef, Device, Primitive, Rank, RankMarker, Result, Storable};

/// An array in which any element may be missing, like a column with `NULL`s in SQL. By default it
/// is a vector.
///
/// It is two arrays of one shape: the values, and a validity that is `false` at each gap. NaN is a
/// value, not a gap.
///
/// ```
/// # let dev = warpmat::Device::from_env()?;
/// let prices = warpmat::Nullable::from_options(&dev, &[Some(2.5), None])?;
/// assert_eq!(prices.to_vec()?, [Some(2.5), None]);
/// assert_eq!(prices.to_string(), "[2.5  --]");
/// assert_eq!(prices.fill_missing(0.0)?.to_vec()?, [2.5, 0.0]);
/// # Ok::<(), warpmat::Error>(())
/// ```
pub struct Nullable<T, R = Rank<1>> {
    values: Array<T, R>,
    validity: Array<bool, R>,
}

impl<T: Storable> Nullable<T> {
    /// A vector of `options`, in which `None` is missing. Does not wait.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn from_options(device: &Device, options: &[Option<T>]) -> Result<Self> {
        let (values, validity): (Vec<T>, Vec<bool>) = options
            .iter()
            .map(|option| (option.unwrap_or_else(T::zeroed), option.is_some()))
            .unzip();
        Self::new(device.vector(&values)?, device.vector(&validity)?)
    }
}

impl<T: Storable, R> Nullable<T, R> {
    /// `values`, missing wherever `validity` is `false`. Copies nothing.
    ///
    /// # Errors
    /// If the two differ in shape or device.
    pub fn new(values: Array<T, R>, validity: Array<bool, R>) -> Result<Self> {
        const OP: &str = "Nullable::new";
        values.device().require_same(OP, validity.device())?;
        ensure!(
            values.shape() == validity.shape(),
            Shape,
            OP,
            "the values have shape {:?}, but their validity has {:?}",
            values.shape(),
            validity.shape()
        );
        Ok(Self { values, validity })
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        self.values.shape()
    }

    /// The device that holds the elements.
    pub fn device(&self) -> &Device {
        self.values.device()
    }

    /// The values. What stands in a gap is unspecified, but safe to read.
    pub fn values(&self) -> &ArrayRef<T, R> {
        &self.values
    }

    /// Whether each element is present.
    pub fn validity(&self) -> &ArrayRef<bool, R> {
        &self.validity
    }

    /// The [`values`](Self::values) and the [`validity`](Self::validity), with no copy.
    pub fn into_parts(self) -> (Array<T, R>, Array<bool, R>) {
        (self.values, self.validity)
    }

    /// The values, with `fill` in each gap. Does not wait.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    #[doc(alias = "coalesce", alias = "fill_null")]
    pub fn fill_missing(&self, fill: T) -> Result<Array<T, R>>
    where
        R: RankMarker,
    {
        fill_gaps(&self.values, &self.validity, fill)
    }

    /// The elements in row-major order, with `None` for a missing one. Waits.
    ///
    /// # Errors
    /// As [`ArrayRef::to_vec`].
    pub fn to_vec(&self) -> Result<Vec<Option<T>>> {
        let (values, validity) = (self.values.to_vec()?, self.validity.to_vec()?);
        Ok(validity.into_iter().zip(values).map(|(valid, value)| valid.then_some(value)).collect())
    }
}

pub(super) fn fill_gaps<T: Storable, R: RankMarker>(
    values: &ArrayRef<T, R>,
    validity: &ArrayRef<bool, R>,
    fill: T,
) -> Result<Array<T, R>> {
    validity.select(values, fill)?.into_rank()
}

/// Says what the array is, without its elements, and so never waits.
impl<T: Storable, R> fmt::Debug for Nullable<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "nullable {:?}", self.values)
    }
}

/// As an array prints, with `--` for a missing element. Waits.
impl<T: Primitive, R> fmt::Display for Nullable<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_with_gaps(f, self.values.any_rank(), self.validity.any_rank())
    }
}
