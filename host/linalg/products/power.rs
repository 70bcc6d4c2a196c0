//! Powers of a square matrix.

use crate::engine::linalg::lu::factor_and_solve;
use crate::engine::linalg::product::Factors;
use crate::engine::linalg::square::Square;
use crate::{Array, ArrayRef, Field, RankMarker, Result};

impl<T: Field, R: RankMarker> ArrayRef<T, R> {
    /// A square matrix, or each in a batch, multiplied by itself, by repeated squaring. The power 0 is the identity, and a
    /// negative one is that of the [`inverse`](Self::inverse). Only those wait.
    ///
    /// # Errors
    /// If the matrices are not square; for a negative power, as `inverse`.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let fibonacci = dev.matrix([2, 2], &[1.0, 1.0, 1.0, 0.0])?;
    /// assert_eq!(fibonacci.matrix_power(10)?.to_vec()?, [89.0, 55.0, 55.0, 34.0]);
    /// assert_eq!(fibonacci.matrix_power(-1)?.to_vec()?, [0.0, 1.0, 1.0, -1.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn matrix_power(&self, power: i64) -> Result<Array<T, R>> {
        const OP: &str = "matrix_power";
        let square = Square::of(OP, self.shape())?;
        let Some(top_bit) = power.unsigned_abs().checked_ilog2() else {
            let mut identities = self.zeros_like()?;
            return identities.diagonal_mut(0)?.fill(T::ONE).map(|()| identities);
        };
        let inverse = (power < 0)
            .then(|| factor_and_solve(square, self.any_rank(), None)?.wait())
            .transpose()?;
        let base: &Self = inverse.as_deref().unwrap_or(self);
        let times =
            |a: &Self, b: &Self| Factors::new(OP, a.any_rank(), b.any_rank())?.product::<R>();
        (0..top_bit).rev().try_fold(base.try_clone()?, |lower, bit| {
            let squared = times(&lower, &lower)?;
            if power.unsigned_abs() >> bit & 1 == 1 { times(&squared, base) } else { Ok(squared) }
        })
    }
}
