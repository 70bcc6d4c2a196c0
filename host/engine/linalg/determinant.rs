//! Determinants, from the diagonals of factors.

use warpmat_kernels::Value;
use warpmat_kernels::linalg::factors::determinant::{self, THREADS, Teams, diagonal_product};
use warpmat_kernels::linalg::factors::lu_small::{Goal, MAX_ORDER};
use warpmat_kernels::linalg::factors::scaling::Units;
use warpmat_std::Global;

use super::balance::Balanced;
use super::cholesky::factor_in_place;
use super::elimination::factor_small;
use super::square::Square;
use super::verdict::{Check, Verdict};
use super::window;
use crate::device::Scratch;
use crate::engine::Shipped;
use crate::{Array, ArrayRef, Device, Field, Result, Triangle, Vector};

/// What a diagonal belongs to.
pub(crate) enum Diagonal<'a> {
    Plain,
    Cholesky,
    /// There are `units` if the factors are those of a balanced matrix.
    Lu {
        swaps: &'a ArrayRef<u32>,
        units: Option<&'a Scratch<Units>>,
    },
}

/// The forms of each matrix's determinant.
pub(crate) struct Determinants<T: Field> {
    pub values: Vector<T>,
    pub signs: Vector<T>,
    pub logs: Vector<T::Modulus>,
}

impl<T: Field> Determinants<T> {
    /// `write` must write all three forms for every matrix.
    fn written_by(
        square: Square,
        dev: &Device,
        write: impl FnOnce(determinant::Determinants<T>) -> Result<()>,
    ) -> Result<Self> {
        let (op, shape) = (square.op, [square.matrices()]);
        // SAFETY: `write` writes every element.
        let mut all = unsafe {
            let (values, signs) =
                (Array::uninit(op, dev, &shape)?, Array::uninit(op, dev, &shape)?);
            Self { values, signs, logs: Array::uninit(op, dev, &shape)? }
        };
        let (values, signs, logs) =
            (all.values.data_mut(), all.signs.data_mut(), all.logs.data_mut());
        write(determinant::Determinants { values, signs, logs }).map(|()| all)
    }

    pub fn of_diagonal(
        square: Square,
        factors: &ArrayRef<T>,
        diagonal: Diagonal<'_>,
    ) -> Result<Self> {
        let (dev, teams) = (factors.device(), Teams::new(square.matrices(), square.order));
        let (swaps, units) = match diagonal {
            Diagonal::Lu { swaps, units } => {
                (swaps.data(), units.map_or(Global::from_address(0), Scratch::ptr))
            }
            _ => (Global::from_address(0), Global::from_address(0)),
        };
        let is_squared = matches!(diagonal, Diagonal::Cholesky);
        Self::written_by(square, dev, |all| {
            let arguments = (all, window(factors), teams, swaps, units, is_squared);
            // SAFETY: there is a team, a result and a count of swaps, if any, for each matrix.
            unsafe { dev.launch(diagonal_product::<T>::kernel(), teams.blocks(THREADS), arguments) }
        })
    }

    pub fn by_lu(square: Square, a: &ArrayRef<T>) -> Result<Self> {
        if square.order > MAX_ORDER {
            let Balanced { factors, interchanges, units, .. } = Balanced::new(square, a)?;
            let diagonal = Diagonal::Lu { swaps: &interchanges.swaps, units: Some(&units) };
            return Self::of_diagonal(square, &factors, diagonal);
        }
        let unread = Verdict::new(a.device(), square)?;
        Self::written_by(square, a.device(), |all| {
            // SAFETY: the matrices are small, and there is a result for each.
            unsafe {
                factor_small(
                    a.device(),
                    window(a),
                    Goal::Determinants(all),
                    unread.status(Check::Pivots),
                )
            }
        })
    }

    pub fn by_cholesky(square: Square, a: &ArrayRef<T>) -> Result<Self> {
        // The mean of the two triangles has the determinant of A to first order, and neither alone does.
        let mut factor = a.matrix_transpose()?.conj()?;
        factor.sub_in_place(a)?;
        factor.parts_mut::<T::Modulus>(square.op)?.mul_in_place(T::Modulus::from_f64(0.5))?;
        factor.add_in_place(a)?;
        let verdict = factor_in_place(square, &mut factor, Triangle::Lower)?;
        verdict.require_symmetric(window(a))?;
        verdict.defer(square.op, Self::of_diagonal(square, &factor, Diagonal::Cholesky)?).wait()
    }

    pub fn sign_and_log(&self) -> Result<(T, T::Modulus)> {
        Ok((self.signs.item()?, self.logs.item()?))
    }
}
