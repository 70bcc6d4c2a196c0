//! The QR factorisation, as an object.

use std::fmt;
use std::marker::PhantomData;

use super::basis::Basis;
use crate::engine::linalg::decompositions::householder::Product;
use crate::engine::linalg::decompositions::units::Each;
use crate::engine::linalg::decompositions::{Call, Matrices, sizes};
use crate::{Array, ArrayRef, Axis, Deferred, Float, Rank, RankMarker, Result, ix};

/// A = Q R, for an m x n matrix or for each in a batch. The columns of Q are orthonormal, and R is upper triangular with
/// no negative number on its diagonal. Q is formed only when it is asked for. No method waits.
///
/// ```
/// # let dev = warpmat::Device::from_env()?;
/// let qr = dev.matrix([3, 2], &[0.0, 2.0, 3.0, 1.0, 0.0, 0.0])?.qr()?;
/// assert_eq!(qr.q()?.to_vec()?, [0.0, 1.0, 1.0, 0.0, 0.0, 0.0]);
/// assert_eq!(qr.r()?.to_vec()?, [3.0, 1.0, 0.0, 2.0]);
/// assert_eq!(qr.q_full()?.shape(), [3, 3]);
///
/// let turned = qr.apply_qt(&dev.vector(&[1.0, 2.0, 0.0])?)?;
/// assert_eq!(turned.to_vec()?, [2.0, 1.0, 0.0]);
/// assert_eq!(qr.apply_q(&turned)?.to_vec()?, [1.0, 2.0, 0.0]);
/// # Ok::<(), warpmat::Error>(())
/// ```
pub struct Qr<T, R = Rank<2>> {
    call: Call,
    basis: Basis<T>,
    r: Matrices<T>,
    rank: PhantomData<fn() -> R>,
}

impl<T: Float, R: RankMarker> ArrayRef<T, R> {
    /// The [`Qr`] of a matrix of any shape and rank, or of each in a batch of rank 3. Waits.
    ///
    /// # Errors
    /// If this is no matrix or batch, or an element is not finite.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let r = dev.matrix([2, 2], &[3.0, 6.0, 4.0, 8.0])?.qr()?.r()?;
    /// assert_eq!(r.to_vec()?, [5.0, 10.0, 0.0, 0.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn qr(&self) -> Result<Qr<T, R>> {
        Qr::of(self, true)?.wait()
    }

    /// As [`qr`](Self::qr), but does not wait. So it lacks the quicker way for tall matrices, which must check itself.
    ///
    /// # Errors
    /// If this is no matrix or batch. Whether it is finite is the verdict.
    pub fn qr_deferred(&self) -> Result<Deferred<Qr<T, R>>> {
        Qr::of(self, false)
    }
}

impl<T: Float, R: RankMarker> Qr<T, R> {
    fn of(a: &ArrayRef<T, R>, may_wait: bool) -> Result<Deferred<Self>> {
        let (call, a) = Call::on("qr", a)?;
        let (call, [_, m, n]) = (call.waiting(may_wait), sizes(&a));
        let (basis, mut r) = Basis::of(&call, &*a.slice(ix![.., .., ..m.min(n)])?)?;
        if n > m {
            let (rest, units) = call.measure(&*a.slice(ix![.., .., m..])?, Each::Column)?;
            let rest = call.convert(&*basis.project(&rest)?, Each::Column, Some(&units), None)?;
            r = call.device.concatenate(&[&*r, &*rest], Axis(2))?;
        }
        Ok(call.defer(Self { call: call.clone(), basis, r, rank: PhantomData }))
    }

    /// The thin Q, with the smaller of m and n columns.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn q(&self) -> Result<Array<T, R>> {
        self.call.result(self.basis.columns(&self.call)?)
    }

    /// The R that goes with [`q`](Self::q).
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn r(&self) -> Result<Array<T, R>> {
        self.call.result(self.r.try_clone()?)
    }

    /// The m x m Q, which starts with the thin one.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn q_full(&self) -> Result<Array<T, R>> {
        let (call, [_, m, _]) = (&self.call, self.basis.sizes());
        call.result(self.basis.square(call)?.columns(call, m)?)
    }

    /// The m x n R that goes with [`q_full`](Self::q_full).
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn r_full(&self) -> Result<Array<T, R>> {
        let [count, rows, n] = sizes(&self.r);
        let mut full = self.call.device.zeros([count, self.basis.sizes()[1], n])?;
        full.slice_mut(ix![.., ..rows])?.copy_from(&self.r)?;
        self.call.result(full)
    }

    /// Q B for the m x m Q, which is not formed. `b` has m rows, and is shaped as for [`solve`](ArrayRef::solve).
    ///
    /// # Errors
    /// If `b` does not fit.
    pub fn apply_q<Q: RankMarker>(&self, b: &ArrayRef<T, Q>) -> Result<Array<T, Q>> {
        self.apply("apply_q", Product::Q, b)
    }

    /// The same with the transpose of Q.
    ///
    /// # Errors
    /// If `b` does not fit.
    pub fn apply_qt<Q: RankMarker>(&self, b: &ArrayRef<T, Q>) -> Result<Array<T, Q>> {
        self.apply("apply_qt", Product::Adjoint, b)
    }

    fn apply<Q: RankMarker>(
        &self,
        op: &'static str,
        product: Product,
        b: &ArrayRef<T, Q>,
    ) -> Result<Array<T, Q>> {
        let call = self.call.next(op)?;
        let (scaled, units) = call.measure(&call.sides(b, self.basis.sizes()[1])?, Each::Side)?;
        let turned = self.basis.square(&call)?.apply(product, scaled)?;
        call.result_like(call.convert(&turned, Each::Side, Some(&units), None)?, b)
    }
}

impl<T: Float, R> fmt::Debug for Qr<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Qr").field("r", &self.r).finish_non_exhaustive()
    }
}
