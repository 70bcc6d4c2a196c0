//! QR, eigenvalues and singular values, and what follows from them.
//!
//! Each routine takes a matrix or a batch of them, and works on a batch.

mod basis;
mod eigh;
mod lstsq;
mod measures;
mod qr;
mod randomised;
mod singular;
mod svd;

pub use eigh::Eigh;
pub use lstsq::Lstsq;
pub use measures::MatrixNorm;
pub use qr::Qr;
pub use svd::Svd;

use crate::engine::linalg::decompositions::units::{Each, Units};
use crate::engine::linalg::decompositions::{Call, Values};
use crate::{Axis, Float, Result};

/// Values that are in the units of their matrices, as they really are.
fn unscaled<T: Float>(call: &Call, values: &Values<T>, units: &Units) -> Result<Values<T>> {
    let rows = call.convert(&*values.expand_dims(Axis(1))?, Each::Matrix, Some(units), None)?;
    rows.into_shape([values.shape()[0], values.shape()[1]])
}
