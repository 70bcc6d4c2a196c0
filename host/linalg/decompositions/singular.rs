//! The ways to the singular values and vectors of a batch.

use super::basis::{Basis, Reflections};
use super::unscaled;
use crate::engine::linalg::decompositions::householder::{self, Product};
use crate::engine::linalg::decompositions::units::Each;
use crate::engine::linalg::decompositions::{
    Batch, Call, Matrices, Values, bidiagonal, sizes, small,
};
use crate::error::ensure;
use crate::{Array, Axis, Float, Rank, Result, ix};

/// The thin A = U diag(s) Vᵀ. U has no rows and Vᵀ no columns unless they are wanted.
pub(super) struct Singular<T> {
    pub u: Matrices<T>,
    pub s: Values<T>,
    pub vt: Matrices<T>,
}

impl<T: Float> Singular<T> {
    pub fn of(call: &Call, a: &Batch<T>, with_vectors: bool) -> Result<Self> {
        let [count, m, n] = sizes(a);
        let (k, is_wide, wanted) = (m.min(n), m < n, usize::from(with_vectors));
        let (u_shape, vt_shape) = ([count, wanted * m, k], [count, k, wanted * n]);
        let tall = if is_wide { a.matrix_transpose()? } else { a.view() };
        if a.is_empty() || small::suits_svd::<T>(call, [count, m.max(n), k]) {
            let (mut u, mut vt) = (call.device.zeros(u_shape)?, call.device.zeros(vt_shape)?);
            let mut v = vt.matrix_transpose_mut()?;
            let s = match is_wide {
                _ if a.is_empty() => call.device.zeros([count, k])?,
                true => small::svd(call, &tall, [&mut v, &mut u])?,
                false => small::svd(call, &tall, [&mut u, &mut v])?,
            };
            return Ok(Self { u, s, vt });
        }
        if m == n {
            return Self::of_square(call, a, with_vectors);
        }

        let (basis, r) = Basis::of(call, &tall)?;
        let core =
            Self::of(call, &*if is_wide { r.matrix_transpose()? } else { r.view() }, with_vectors)?;
        Ok(match is_wide {
            _ if !with_vectors => core,
            true => Self {
                vt: basis
                    .combine(&*core.vt.matrix_transpose()?)?
                    .matrix_transpose()?
                    .try_clone()?,
                ..core
            },
            false => Self { u: basis.combine(&core.u)?, ..core },
        })
    }

    /// The eigenvectors for σ and -σ mix by about ε ‖A‖ / σ, which spoils the orthogonality of the U and the V within them.
    /// QR, from the largest σ down, mends that, and as it moves a vector by that much it changes A by ε ‖A‖.
    fn of_square(call: &Call, a: &Batch<T>, with_vectors: bool) -> Result<Self> {
        let [count, n, _] = sizes(a);
        let (scaled, units) = call.measure(a, Each::Matrix)?;
        let (band, reflectors) = bidiagonal::reduce(call, scaled)?;
        let (values, mixed) = band.solve::<T>(call, n..2 * n, with_vectors)?;
        let s = unscaled(call, &values.flip(Axis(1))?.maximum(T::ZERO)?, &units)?;
        if !with_vectors {
            return Ok(Self {
                u: call.device.zeros([count, 0, n])?,
                s,
                vt: call.device.zeros([count, n, 0])?,
            });
        }

        let sides = [0, 1].map(|first| mixed.slice(ix![.., first..2 * n;2, ..;-1]));
        let [right, left] = sides;
        let both = call.device.concatenate(&[&*right?, &*left?], Axis(0))?;
        drop(mixed);
        let mut both = Reflections::of(call, &both)?.0.columns(call, n)?;
        householder::apply(&*reflectors.matrix_transpose()?, Product::Q, &mut both)?;
        let (v, u) = both.split_at(Axis(0), count)?;
        Ok(Self { u: u.try_clone()?, s, vt: v.matrix_transpose()?.try_clone()? })
    }

    /// Which values are above `tolerance` times the largest of their matrix.
    pub fn significant(&self, tolerance: T) -> Result<Array<bool, Rank<2>>> {
        self.s.greater(&self.s.slice(ix![.., ..self.s.shape()[1].min(1)])?.mul(tolerance)?)
    }

    /// The reciprocals of those, as a column, with zeros for the rest.
    pub fn reciprocals(&self, significant: &Array<bool, Rank<2>>) -> Result<Matrices<T>> {
        let shape = [self.s.shape()[0], self.s.shape()[1], 1];
        significant.select(&self.s.recip()?, T::ZERO)?.into_shape(shape)
    }
}

/// The share of the largest singular value up to which others count as zero: the `given` one, or else rounding's.
pub(super) fn tolerance<T: Float>(op: &'static str, given: Option<T>, a: &Batch<T>) -> Result<T> {
    let ([_, m, n], epsilon) = (sizes(a), T::EPSILON.cast::<f64>());
    let tolerance = given.unwrap_or(T::from_f64((m.max(n) as f64 * epsilon).min(epsilon.sqrt())));
    ensure!(
        tolerance >= T::ZERO && tolerance <= T::ONE,
        Argument,
        op,
        "the tolerance {tolerance} is not from 0 to 1"
    );
    // The reciprocals of smaller values could overflow.
    Ok(tolerance.greatest(T::MIN_POSITIVE / T::EPSILON))
}
