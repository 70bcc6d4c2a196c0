//! The rows of a matrix, centred and scaled for a covariance.

use warpmat_kernels::linalg::products::Sweep;
use warpmat_kernels::linalg::products::deviations::{self as kernels, Centring};
use warpmat_std::Global;

use super::window;
use crate::engine::Shipped;
use crate::{Array, ArrayRef, Float, Matrix, Rank, Result, Storable, Vector};

/// What [`Centring`] has for each column.
pub(crate) struct Columns<'a, T> {
    pub centres: &'a Vector<T>,
    pub offsets: &'a Vector<T>,
    pub units: Option<&'a Vector<T>>,
}

pub(crate) fn deviations<T: Float>(
    op: &'static str,
    source: &ArrayRef<T, Rank<2>>,
    columns: Columns<'_, T>,
    row_factors: Option<&ArrayRef<f64, Rank<1>>>,
    scale: f64,
) -> Result<Matrix<T>> {
    let (dev, rows, width) = (source.device(), source.shape()[0], source.shape()[1]);
    let centring = Centring {
        centres: pointer(Some(columns.centres), width),
        offsets: pointer(Some(columns.offsets), width),
        units: pointer(columns.units.map(|units| &**units), width),
        factors: pointer(row_factors, rows),
        scale,
    };
    let sweep = Sweep::over(window(source));
    // SAFETY: the kernel writes every element, and the vectors fit the matrix.
    unsafe {
        let run: Matrix<T> = Array::uninit(op, dev, source.shape())?;
        let arguments = (window(&run), window(source), sweep, centring);
        dev.launch(kernels::deviations::<T>::kernel(), sweep.blocks(), arguments).map(|()| run)
    }
}

/// Null for none.
fn pointer<T: Storable>(vector: Option<&ArrayRef<T, Rank<1>>>, len: usize) -> Global<T> {
    assert!(vector.is_none_or(|vector| vector.is_contiguous() && vector.size() == len));
    vector.map_or(Global::from_address(0), ArrayRef::data)
}
