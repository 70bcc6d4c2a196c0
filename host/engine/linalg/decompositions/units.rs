//! Scaling by powers of two, which keeps the decompositions clear of overflow and underflow.

use warpmat_kernels::linalg::decompositions::units::{self as kernels, change_units, find_units};
use warpmat_kernels::linalg::products::Sweep;
use warpmat_kernels::{Floating, Value};
use warpmat_std::GlobalMut;

use super::super::cholesky::as_lower;
use super::super::verdict::Check;
use super::super::{Part, Window, window};
use super::{Batch, Call, Matrices, sizes};
use crate::device::Scratch;
use crate::engine::Shipped;
use crate::{Field, Result, Triangle};

/// What has a unit of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Each {
    Matrix,
    /// The Hermitian matrix that this triangle stands for.
    Hermitian(Triangle),
    Column,
    /// A column of right-hand sides.
    Side,
}

impl Each {
    pub(super) fn window<T: Field>(self, a: &Batch<T>) -> Window<T> {
        match self {
            Self::Hermitian(triangle) => as_lower(a, triangle).only(Part::LOWER),
            _ => window(a),
        }
    }
}

pub(crate) struct Units {
    numbers: Scratch<u32>,
    matrices: usize,
    /// Unless all have the unit of their matrix.
    columns: Option<usize>,
}

impl Call {
    /// A copy in the units that it returns. What is not finite becomes zeros, and goes into the verdict.
    pub fn measure<T: Field>(&self, a: &Batch<T>, each: Each) -> Result<(Matrices<T>, Units)> {
        let ([matrices, _, columns], source) = (sizes(a), each.window(a));
        let columns = matches!(each, Each::Column | Each::Side).then_some(columns);
        let numbers = Scratch::filled(&self.device, matrices * columns.unwrap_or(1), 0)?;
        let (units, sweep) = (Units { numbers, matrices, columns }, Sweep::over(source));
        let status =
            self.status(if each == Each::Side { Check::FiniteSides } else { Check::Finite });
        let arguments = (source, sweep, for_kernel(Some(&units), source), status);
        // SAFETY: the sweep and the units were made for these matrices.
        unsafe { self.device.launch(find_units::<T>::kernel(), sweep.blocks(), arguments) }?;
        Ok((self.copy(a, each, [None, Some(&units)], Value::ZERO)?, units))
    }

    /// A copy of what is in the units `from`, in the units `to`. Where there are none, they are one, and where one is
    /// not finite, the copy is NaN.
    pub fn convert<T: Field>(
        &self,
        a: &Batch<T>,
        each: Each,
        from: Option<&Units>,
        to: Option<&Units>,
    ) -> Result<Matrices<T>> {
        self.copy(a, each, [from, to], Floating::NAN)
    }

    fn copy<T: Field>(
        &self,
        a: &Batch<T>,
        each: Each,
        units: [Option<&Units>; 2],
        stand_in: T::Modulus,
    ) -> Result<Matrices<T>> {
        let (source, sweep) = (each.window(a), Sweep::over(window(a)));
        assert_eq!([source.rows, source.columns].map(|len| len as usize), sizes(a)[1..]);
        let [from, to] = units.map(|units| for_kernel(units, source));
        // SAFETY: the launch writes every element, and the units fit.
        unsafe {
            let copy = self.uninit(sizes(a))?;
            let arguments = (window(&copy), source, sweep, from, to, stand_in);
            self.device.launch(change_units::<T>::kernel(), sweep.blocks(), arguments)?;
            Ok(copy)
        }
    }
}

fn for_kernel<T>(units: Option<&Units>, a: Window<T>) -> kernels::Units {
    let Some(&Units { ref numbers, matrices, columns }) = units else {
        return kernels::Units {
            numbers: GlobalMut::from_address(0),
            matrix_stride: 0,
            column_stride: 0,
        };
    };
    assert!(matrices == a.count as usize && columns.is_none_or(|len| len == a.columns as usize));
    let (matrix_stride, column_stride) = columns.map_or((1, 0), |len| (len as i64, 1));
    kernels::Units { numbers: numbers.ptr_mut(), matrix_stride, column_stride }
}
