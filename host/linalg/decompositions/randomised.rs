//! The leading singular values and vectors, by the subspace iteration of Halko, Martinsson and Tropp.

use super::basis::Basis;
use super::singular::Singular;
use super::svd::Svd;
use crate::engine::linalg::decompositions::{Batch, Call, sizes};
use crate::error::ensure;
use crate::{ArrayRef, Float, Random, RankMarker, Result, ix};

/// The directions that are followed beside the wanted ones.
const SPARE_COLUMNS: usize = 10;

impl<T: Float, R: RankMarker> ArrayRef<T, R> {
    /// An approximation to the `k` leading values and vectors of [`svd`](Self::svd), which reads the matrix
    /// `2 * iterations + 2` times. Waits.
    ///
    /// It is exact if the rank is at most `k + 10`. Otherwise the error of a vector shrinks in each iteration by the square of
    /// value `k + 11` over its own. Two iterations suit values that fall quickly, and seven those that fall slowly.
    ///
    /// # Errors
    /// As `svd`; if there are fewer than `k` rows or columns.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut random = warpmat::Random::new(&dev, 1)?;
    /// let leading = dev.full([40, 40], 0.5f64)?.svd_randomised(1, 2, &mut random)?;
    /// assert!((leading.s.item()? - 20.0).abs() < 1e-12);
    /// assert_eq!([leading.u.shape(), leading.vt.shape()], [[40, 1], [1, 40]]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "randomized_svd", alias = "svd_lowrank")]
    pub fn svd_randomised(
        &self,
        k: usize,
        iterations: usize,
        random: &mut Random,
    ) -> Result<Svd<T, R>> {
        let (call, a) = Call::on("svd_randomised", self)?;
        let (call, [count, m, n], transposed) =
            (call.waiting(true), sizes(&a), a.matrix_transpose()?);
        ensure!(
            k <= m.min(n),
            Argument,
            call.op,
            "shape {:?} has fewer than {k} singular values",
            self.shape()
        );
        // Probes shorter than one make nothing overflow.
        let sd = T::from_f64(0.125 / (n.max(1) as f64).sqrt());
        let probes = random.normal(T::ZERO, sd, [count, n, (k + SPARE_COLUMNS).min(m.min(n))])?;
        call.device.require_same(call.op, probes.device())?;

        let range = |a: &Batch<T>, x: &Batch<T>| Basis::of(&call, &*a.matmul(x)?)?.0.columns(&call);
        let mut q = range(&a, &probes)?;
        for _ in 0..iterations {
            q = range(&a, &range(&transposed, &q)?)?;
        }
        let Singular { u, s, vt } =
            Singular::of(&call, &*q.matrix_transpose()?.matmul(&*a)?, true)?;
        let u = q.matmul(&*u.slice(ix![.., .., ..k])?)?;
        let (s, vt) = (s.slice(ix![.., ..k])?.try_clone()?, vt.slice(ix![.., ..k])?.try_clone()?);
        Svd::new(&call, Singular { u, s, vt })?.wait()
    }
}
