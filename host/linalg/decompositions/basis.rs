//! The two ways to the QR of matrices that are not wide, and the Q that each leaves.

use std::sync::OnceLock;

use crate::engine::linalg::decompositions::householder::{self, PanelPlan, Product};
use crate::engine::linalg::decompositions::units::Each;
use crate::engine::linalg::decompositions::{Batch, Call, Matrices, sizes};
use crate::{Error, Float, Norm, Result, Side, Triangle, ix};

/// From so many rows for each column on, products of the whole matrix are quicker than reflections.
const TALL: usize = 4;
/// Up to so many columns, both triangles of their products cost no more than one.
const FEW_COLUMNS: usize = 64;
/// Columns whose products are within this of the identity's lose nothing in a second pass.
const NEARLY_ORTHONORMAL: f64 = 0.25;

/// Orthonormal columns.
pub(super) enum Basis<T> {
    Reflected(Reflections<T>),
    /// Columns that are nearly so, times the triangle that makes them so.
    Corrected {
        columns: Matrices<T>,
        correction: Matrices<T>,
        /// Found when it is first needed.
        square: OnceLock<Box<Reflections<T>>>,
    },
}

/// A square Q: the product of reflections, with its first columns multiplied by signs.
pub(super) struct Reflections<T> {
    reflectors: Matrices<T>,
    signs: Matrices<T>,
}

impl<T: Float> Reflections<T> {
    /// Also returns R.
    pub fn of(call: &Call, a: &Batch<T>) -> Result<(Self, Matrices<T>)> {
        let (mut reflectors, units) = call.measure(a, Each::Column)?;
        let (r, signs) = householder::factor(call, &mut reflectors)?;
        Ok((Self { reflectors, signs }, call.convert(&r, Each::Column, Some(&units), None)?))
    }

    /// The first of Q, which must be at least those of A.
    pub fn columns(&self, call: &Call, columns: usize) -> Result<Matrices<T>> {
        let [count, rows, _] = sizes(&self.reflectors);
        self.apply(Product::QTimesTriangle, call.identities([count, rows, columns])?)
    }

    pub fn apply(&self, product: Product, mut c: Matrices<T>) -> Result<Matrices<T>> {
        let turn = |c: &mut Matrices<T>| {
            c.slice_mut(ix![.., ..self.signs.shape()[1]])?.mul_in_place(&self.signs)
        };
        if product != Product::Adjoint {
            turn(&mut c)?;
        }
        householder::apply(&self.reflectors, product, &mut c)?;
        if product == Product::Adjoint {
            turn(&mut c)?;
        }
        Ok(c)
    }
}

impl<T: Float> Basis<T> {
    /// Also returns R.
    pub fn of(call: &Call, a: &Batch<T>) -> Result<(Self, Matrices<T>)> {
        match Self::by_cholesky(call, a)? {
            Some(factors) => Ok(factors),
            None => Self::by_reflections(call, a),
        }
    }

    pub fn by_reflections(call: &Call, a: &Batch<T>) -> Result<(Self, Matrices<T>)> {
        Reflections::of(call, a).map(|(reflections, r)| (Self::Reflected(reflections), r))
    }

    /// CholeskyQR2, if it is quicker and succeeds. However poor the first factor is, substitution leaves a small residual.
    /// So only the columns that it makes need a check, which NaN and overflow fail too.
    pub fn by_cholesky(call: &Call, a: &Batch<T>) -> Result<Option<(Self, Matrices<T>)>> {
        let [count, m, n] = sizes(a);
        let is_quicker =
            m >= TALL * n && PanelPlan::new(count, m, call.device.limits()).is_narrowed();
        if !call.may_wait || !is_quicker || a.is_empty() {
            return Ok(None);
        }
        let first = match upper_products(a)?.cholesky(Triangle::Upper) {
            Err(Error::NotPositiveDefinite { .. }) => return Ok(None),
            factor => factor?,
        };
        let divide = |a: &Batch<T>, r: &Batch<T>| {
            let mut quotient = a.try_clone()?;
            r.triangular(Triangle::Upper)?
                .substitute(Side::Right, quotient.any_rank_mut())
                .map(|()| quotient)
        };
        let (columns, identities) = (divide(a, &first)?, call.identities([count, n, n])?);
        let mut second = upper_products(&columns)?;
        let deviation = second.sub(&identities)?.norm(Norm::L2)?.cast::<f64>();
        if deviation.is_nan() || deviation > NEARLY_ORTHONORMAL {
            return Ok(None);
        }
        // It is definite, as it is so near the identity.
        drop(second.cholesky_in_place_deferred(Triangle::Upper)?);
        let correction = divide(&identities, &second)?;
        Ok(Some((
            Self::Corrected { columns, correction, square: OnceLock::new() },
            second.matmul(&first)?,
        )))
    }

    /// The matrices, the rows and the columns.
    pub fn sizes(&self) -> [usize; 3] {
        let (Self::Reflected(Reflections { reflectors: shaped, .. })
        | Self::Corrected { columns: shaped, .. }) = self;
        sizes(shaped)
    }

    pub fn columns(&self, call: &Call) -> Result<Matrices<T>> {
        match self {
            Self::Reflected(reflections) => reflections.columns(call, self.sizes()[2]),
            Self::Corrected { columns, correction, .. } => columns.matmul(correction),
        }
    }

    /// Q C, for a C with a row for each column.
    pub fn combine(&self, c: &Batch<T>) -> Result<Matrices<T>> {
        let [count, m, n] = self.sizes();
        match self {
            Self::Reflected(reflections) => {
                let mut padded = c.device().zeros([count, m, c.shape()[2]])?;
                padded.slice_mut(ix![.., ..n])?.copy_from(c)?;
                reflections.apply(Product::Q, padded)
            }
            Self::Corrected { columns, correction, .. } => columns.matmul(&*correction.matmul(c)?),
        }
    }

    /// Qᵀ B, with a row for each column.
    pub fn project(&self, b: &Batch<T>) -> Result<Matrices<T>> {
        match self {
            Self::Reflected(reflections) => {
                let whole = reflections.apply(Product::Adjoint, b.try_clone()?)?;
                whole.slice(ix![.., ..self.sizes()[2]])?.try_clone()
            }
            Self::Corrected { columns, correction, .. } => {
                correction.matrix_transpose()?.matmul(&*columns.matrix_transpose()?.matmul(b)?)
            }
        }
    }

    /// A square Q that starts with these columns.
    pub fn square(&self, call: &Call) -> Result<&Reflections<T>> {
        match self {
            Self::Reflected(reflections) => Ok(reflections),
            Self::Corrected { square, .. } => {
                if let Some(known) = square.get() {
                    return Ok(known);
                }
                let found =
                    call.device.unrecorded(|| Reflections::of(call, &*self.columns(call)?))?.0;
                Ok(square.get_or_init(|| found.into()))
            }
        }
    }
}

/// The upper triangle of Aᵀ A, with zeros below.
fn upper_products<T: Float>(a: &Batch<T>) -> Result<Matrices<T>> {
    let ([count, _, n], transposed) = (sizes(a), a.matrix_transpose()?);
    if n <= FEW_COLUMNS {
        return transposed.matmul(a)?.triu(0);
    }
    let mut products = a.device().zeros([count, n, n])?;
    products.rank_k_update(Triangle::Upper, T::ONE, &transposed, T::ZERO).map(|()| products)
}
