//! The singular value decomposition, and the pseudo-inverse.

use super::basis::Reflections;
use super::singular::{Singular, tolerance};
use crate::engine::linalg::decompositions::units::Each;
use crate::engine::linalg::decompositions::{Call, sizes};
use crate::{Array, ArrayRef, Deferred, Float, Rank, RankMarker, Result};

/// A = U diag(s) Vᵀ, for a matrix or for each in a batch. The vectors are orthonormal, those of zero values too.
#[derive(Debug)]
#[non_exhaustive]
pub struct Svd<T: Float, R: RankMarker = Rank<2>> {
    /// The left singular vectors, as columns.
    pub u: Array<T, R>,
    /// The singular values, descending.
    pub s: Array<T, R::Smaller>,
    /// The right singular vectors, as rows.
    pub vt: Array<T, R>,
}

impl<T: Float, R: RankMarker> Svd<T, R> {
    pub(super) fn new(call: &Call, Singular { u, s, vt }: Singular<T>) -> Result<Deferred<Self>> {
        Ok(call.defer(Self { u: call.result(u)?, s: call.result(s)?, vt: call.result(vt)? }))
    }

    fn of(
        op: &'static str,
        a: &ArrayRef<T, R>,
        with_vectors: bool,
        may_wait: bool,
    ) -> Result<Deferred<Self>> {
        let (call, a) = Call::on(op, a)?;
        let call = call.waiting(may_wait);
        Self::new(&call, Singular::of(&call, &a, with_vectors)?)
    }
}

impl<T: Float, R: RankMarker> ArrayRef<T, R> {
    /// The thin [`Svd`] of an m x n matrix, or of each in a batch of rank 3. It has the smaller of m and n values, and as many
    /// vectors on each side. Waits.
    ///
    /// # Errors
    /// If this is no matrix or batch, or an element is not finite.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let svd = dev.matrix([3, 2], &[3.0, 0.0, 4.0, 0.0, 0.0, 0.0])?.svd()?;
    /// assert_eq!(svd.s.to_vec()?, [5.0, 0.0]);
    /// assert_eq!([svd.u.shape(), svd.vt.shape()], [[3, 2], [2, 2]]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn svd(&self) -> Result<Svd<T, R>> {
        Svd::of("svd", self, true, true)?.wait()
    }

    /// As [`svd`](Self::svd), but does not wait, and so is slower on tall matrices, as [`qr_deferred`](Self::qr_deferred) is.
    ///
    /// # Errors
    /// If this is no matrix or batch. Whether it is finite is the verdict, and a matrix that is not gets NaN as its values.
    pub fn svd_deferred(&self) -> Result<Deferred<Svd<T, R>>> {
        Svd::of("svd", self, true, false)
    }

    /// As [`svd`](Self::svd), with an m x m U and an n x n Vᵀ. Waits.
    ///
    /// # Errors
    /// As `svd`.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let svd = dev.matrix([1, 3], &[0.0, 2.0, 0.0])?.svd_full()?;
    /// assert_eq!([svd.u.shape(), svd.vt.shape()], [[1, 1], [3, 3]]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn svd_full(&self) -> Result<Svd<T, R>> {
        let (call, a) = Call::on("svd_full", self)?;
        let (call, [_, m, n]) = (call.waiting(true), sizes(&a));
        let mut found = Singular::of(&call, &a, true)?;
        if m > n {
            found.u = Reflections::of(&call, &found.u)?.0.columns(&call, m)?;
        } else if n > m {
            let v = Reflections::of(&call, &*found.vt.matrix_transpose()?)?.0.columns(&call, n)?;
            found.vt = v.matrix_transpose()?.try_clone()?;
        }
        Svd::new(&call, found)?.wait()
    }

    /// The values of [`svd`](Self::svd), to the bit, without the cost of the vectors. Waits.
    ///
    /// # Errors
    /// As `svd`.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.matrix([2, 2], &[1.0, 0.0, 0.0, -2.0])?.svdvals()?.to_vec()?, [2.0, 1.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn svdvals(&self) -> Result<Array<T, R::Smaller>> {
        Ok(Svd::of("svdvals", self, false, true)?.wait()?.s)
    }

    /// As [`svdvals`](Self::svdvals), but does not wait.
    ///
    /// # Errors
    /// As [`svd_deferred`](Self::svd_deferred).
    pub fn svdvals_deferred(&self) -> Result<Deferred<Array<T, R::Smaller>>> {
        Ok(Svd::of("svdvals", self, false, false)?.map(|svd| svd.s))
    }

    /// The pseudo-inverse of a matrix, or of each in a batch. Singular values count as zero as in
    /// [`matrix_rank`](Self::matrix_rank). To apply it, [`lstsq`](Self::lstsq) is quicker. Waits.
    ///
    /// # Errors
    /// As [`svd`](Self::svd).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[2.0, 0.0, 0.0, 0.0])?;
    /// assert_eq!(a.pinv()?.to_vec()?, [0.5, 0.0, 0.0, 0.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn pinv(&self) -> Result<Array<T, R>> {
        self.pseudo_inverse(None, true)?.wait()
    }

    /// As [`pinv`](Self::pinv), with singular values up to `tolerance` times the largest as zero.
    ///
    /// # Errors
    /// As `pinv`; if `tolerance` is not from 0 to 1.
    pub fn pinv_with(&self, tolerance: T) -> Result<Array<T, R>> {
        self.pseudo_inverse(Some(tolerance), true)?.wait()
    }

    /// As [`pinv`](Self::pinv), but does not wait.
    ///
    /// # Errors
    /// If this is no matrix or batch. Whether it is finite is the verdict.
    pub fn pinv_deferred(&self) -> Result<Deferred<Array<T, R>>> {
        self.pseudo_inverse(None, false)
    }

    fn pseudo_inverse(&self, given: Option<T>, may_wait: bool) -> Result<Deferred<Array<T, R>>> {
        let (call, a) = Call::on("pinv", self)?;
        let (tolerance, call) = (tolerance(call.op, given, &a)?, call.waiting(may_wait));
        let (scaled, units) = call.measure(&a, Each::Matrix)?;
        let mut found = Singular::of(&call, &scaled, true)?;
        let reciprocals = found.reciprocals(&found.significant(tolerance)?)?;
        found.vt.mul_in_place(&reciprocals)?;
        let inverse = found.vt.matrix_transpose()?.matmul(&*found.u.matrix_transpose()?)?;
        Ok(call.defer(call.result(call.convert(&inverse, Each::Matrix, None, Some(&units))?)?))
    }
}
