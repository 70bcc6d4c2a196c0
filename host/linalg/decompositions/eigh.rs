//! Eigenvalues and eigenvectors of symmetric and Hermitian matrices.

use super::unscaled;
use crate::engine::linalg::cholesky::{judge, new_factor, unwhiten, whiten};
use crate::engine::linalg::decompositions::householder::{self, Product};
use crate::engine::linalg::decompositions::units::Each;
use crate::engine::linalg::decompositions::{
    Batch, Call, Matrices, Values, sizes, small, tridiagonal,
};
use crate::engine::linalg::square::Square;
use crate::error::ensure;
use crate::{Array, ArrayRef, Deferred, Field, Rank, RankMarker, Result, Triangle, ix};

/// A = V diag(λ) Vᴴ, for a matrix or for each in a batch.
#[derive(Debug)]
#[non_exhaustive]
pub struct Eigh<T: Field, R: RankMarker = Rank<2>> {
    /// The eigenvalues, ascending.
    pub values: Array<T::Modulus, R::Smaller>,
    /// Their orthonormal eigenvectors, as columns. The sign of each is arbitrary.
    pub vectors: Array<T, R>,
}

impl<T: Field, R: RankMarker> ArrayRef<T, R> {
    /// The eigenvalues and eigenvectors of a symmetric or Hermitian matrix, or of each in a batch of rank 3. Only the named
    /// triangle counts, and of its diagonal the real parts. Waits.
    ///
    /// # Errors
    /// If the matrices are not square, or an element that counts is not finite.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let eigh = dev.matrix([2, 2], &[3.0, 0.0, 0.0, -1.0])?.eigh(warpmat::Triangle::Lower)?;
    /// assert_eq!(eigh.values.to_vec()?, [-1.0, 3.0]);
    /// assert_eq!(eigh.vectors.to_vec()?, [0.0, 1.0, 1.0, 0.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn eigh(&self, triangle: Triangle) -> Result<Eigh<T, R>> {
        self.eigh_deferred(triangle)?.wait()
    }

    /// As [`eigh`](Self::eigh), but does not wait.
    ///
    /// # Errors
    /// If the matrices are not square. Whether they are finite is the verdict, and one that is not gets NaN as its values.
    pub fn eigh_deferred(&self, triangle: Triangle) -> Result<Deferred<Eigh<T, R>>> {
        Eigh::of("eigh", self, None, triangle, true)
    }

    /// The values of [`eigh`](Self::eigh), to the bit, without the cost of the vectors. Waits.
    ///
    /// # Errors
    /// As `eigh`.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let a = dev.matrix([2, 2], &[2.0, 1.0, 1.0, 2.0])?;
    /// let values: Vec<f64> = a.eigvalsh(warpmat::Triangle::Lower)?.to_vec()?;
    /// assert!((values[0] - 1.0).abs() < 1e-14 && (values[1] - 3.0).abs() < 1e-14);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn eigvalsh(&self, triangle: Triangle) -> Result<Array<T::Modulus, R::Smaller>> {
        self.eigvalsh_deferred(triangle)?.wait()
    }

    /// As [`eigvalsh`](Self::eigvalsh), but does not wait.
    ///
    /// # Errors
    /// As [`eigh_deferred`](Self::eigh_deferred).
    pub fn eigvalsh_deferred(
        &self,
        triangle: Triangle,
    ) -> Result<Deferred<Array<T::Modulus, R::Smaller>>> {
        Ok(Eigh::of("eigvalsh", self, None, triangle, false)?.map(|eigh| eigh.values))
    }

    /// Solves A x = λ B x, for a positive definite B of the same shape. The vectors have Vᴴ B V = I. Only the named triangle
    /// of each counts. Waits.
    ///
    /// # Errors
    /// As [`eigh`](Self::eigh); if the shapes differ; [`NotPositiveDefinite`](crate::Error::NotPositiveDefinite) if B is not, or
    /// is not finite; [`Singular`](crate::Error::Singular) if B is so to working precision.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let stiffness = dev.matrix([2, 2], &[8.0, 0.0, 0.0, 3.0])?;
    /// let mass = dev.matrix([2, 2], &[4.0, 0.0, 0.0, 1.0])?;
    /// let modes = stiffness.eigh_generalised(&mass, warpmat::Triangle::Lower)?;
    /// assert_eq!(modes.values.to_vec()?, [2.0, 3.0]);
    /// assert_eq!(modes.vectors.to_vec()?, [0.5, 0.0, 0.0, 1.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "eigh_generalized")]
    pub fn eigh_generalised<Q>(
        &self,
        b: &ArrayRef<T, Q>,
        triangle: Triangle,
    ) -> Result<Eigh<T, R>> {
        self.eigh_generalised_deferred(b, triangle)?.wait()
    }

    /// As [`eigh_generalised`](Self::eigh_generalised), but does not wait.
    ///
    /// # Errors
    /// If the shapes do not fit. The rest is the verdict.
    pub fn eigh_generalised_deferred<Q>(
        &self,
        b: &ArrayRef<T, Q>,
        triangle: Triangle,
    ) -> Result<Deferred<Eigh<T, R>>> {
        Eigh::of("eigh_generalised", self, Some(b.any_rank()), triangle, true)
    }

    /// The values of [`eigh_generalised`](Self::eigh_generalised) alone. Waits.
    ///
    /// # Errors
    /// As `eigh_generalised`.
    #[doc(alias = "eigvalsh_generalized")]
    pub fn eigvalsh_generalised<Q>(
        &self,
        b: &ArrayRef<T, Q>,
        triangle: Triangle,
    ) -> Result<Array<T::Modulus, R::Smaller>> {
        Ok(Eigh::of("eigvalsh_generalised", self, Some(b.any_rank()), triangle, false)?
            .wait()?
            .values)
    }
}

impl<T: Field, R: RankMarker> Eigh<T, R> {
    fn of(
        op: &'static str,
        a: &ArrayRef<T, R>,
        b: Option<&ArrayRef<T>>,
        triangle: Triangle,
        with_vectors: bool,
    ) -> Result<Deferred<Self>> {
        let (square, (call, batch)) = (Square::of(op, a.shape())?, Call::on(op, a)?);
        let finish = |(values, vectors)| {
            Ok(call.defer(Self { values: call.result(values)?, vectors: call.result(vectors)? }))
        };
        let Some(b) = b else { return finish(decompose(&call, &batch, triangle, with_vectors)?) };

        call.device.require_same(op, b.device())?;
        ensure!(
            a.shape() == b.shape(),
            Shape,
            op,
            "shapes {:?} and {:?} differ",
            a.shape(),
            b.shape()
        );
        let (factor, verdict) = new_factor(square, b, triangle)?;
        verdict.defer(op, factor).and_then(|factor| {
            let mut whole = call.convert(&batch, Each::Hermitian(triangle), None, None)?;
            whiten(&factor, triangle, whole.any_rank_mut())?;
            let (values, mut vectors) = decompose(&call, &whole, Triangle::Lower, with_vectors)?;
            if with_vectors {
                unwhiten(&factor, triangle, vectors.any_rank_mut())?;
            }
            judge(&factor, triangle)?.defer(op, (values, vectors)).and_then(finish)
        })
    }
}

/// The vectors have no rows unless they are wanted.
fn decompose<T: Field>(
    call: &Call,
    a: &Batch<T>,
    triangle: Triangle,
    with_vectors: bool,
) -> Result<(Values<T::Modulus>, Matrices<T>)> {
    let [count, n, _] = sizes(a);
    let zeros = || call.device.zeros([count, if with_vectors { n } else { 0 }, n]);
    if a.is_empty() {
        return Ok((call.device.zeros([count, n])?, zeros()?));
    }
    if let Some(found) = small::eigh(call, a, triangle, with_vectors)? {
        return Ok(found);
    }
    let (scaled, units) = call.measure(a, Each::Hermitian(triangle))?;
    let reduced = tridiagonal::reduce(call, scaled)?;
    let (values, real) = reduced.tridiagonal.solve::<T::Modulus>(call, 0..n, with_vectors)?;
    let mut vectors = zeros()?;
    if with_vectors {
        vectors.part_mut(0).copy_from(&*real.slice(ix![.., ..n])?)?;
        drop(real);
        if const { T::IS_COMPLEX } {
            vectors.mul_in_place(&reduced.phases)?;
        }
        let reflectors = reduced.reflectors.slice(ix![.., 1..])?.matrix_transpose()?;
        householder::apply(&reflectors, Product::Q, &mut vectors)?;
    }
    Ok((unscaled(call, &values, &units)?, vectors))
}
