//! Softmax.

use warpmat_kernels::closure::rows::{LogSoftmax, Normalisation, Softmax};

use crate::engine::softmax::{is_short, softmax};
use crate::{Array, ArrayRef, Axis, Floating, RankMarker, Result};

impl<T: Floating, R: RankMarker> ArrayRef<T, R> {
    /// `exp(x) / sum(exp(x))` along `axis`, with no overflow on the way. A line with NaN or infinity, or
    /// with nothing but minus infinity, gives NaN. A large transposed view is first copied. Does not wait.
    ///
    /// # Errors
    /// If there is no such axis.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let scores = dev.matrix([2, 2], &[1000.0, 1000.0, f32::NEG_INFINITY, 0.0])?;
    /// assert_eq!(scores.softmax(warpmat::Axis(1))?.to_vec()?, [0.5, 0.5, 0.0, 1.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn softmax(&self, axis: Axis) -> Result<Array<T, R>> {
        self.normalised::<Softmax>("softmax", axis)
    }

    /// The logarithm of [`softmax`](Self::softmax), which keeps its digits where that would be 0 or 1.
    ///
    /// # Errors
    /// The same.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let scores = dev.vector(&[0.0, -2000.0])?;
    /// assert_eq!(scores.log_softmax(warpmat::Axis(0))?.to_vec()?, [0.0, -2000.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn log_softmax(&self, axis: Axis) -> Result<Array<T, R>> {
        self.normalised::<LogSoftmax>("log_softmax", axis)
    }

    fn normalised<N: Normalisation>(&self, op: &'static str, axis: Axis) -> Result<Array<T, R>> {
        let (len, last) = (self.shape()[self.layout().axis(op, axis)?], Axis(self.rank() - 1));
        let copy = if is_short::<T>(len) { None } else { self.untransposed()? };
        let lines = copy.as_deref().unwrap_or(self.any_rank()).moveaxis(axis, last)?;
        Array::written_by(op, self.device(), self.shape(), |output| {
            softmax::<N, T>(op, &lines, &mut *output.any_rank_mut().moveaxis_mut(axis, last)?)
        })
    }
}
