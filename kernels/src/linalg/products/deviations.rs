//! The rows of a matrix as a covariance takes them: centred, and scaled by column and by row.

use warpmat_std::prelude::*;

use super::{Sweep, Window};
use crate::Real;

/// A mean is `centre + offset`, of which the first is near the data and the second small.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Centring<T> {
    /// One for each column.
    pub centres: Global<T>,
    pub offsets: Global<T>,
    /// What each column is divided by, or null.
    pub units: Global<T>,
    /// What each row is multiplied by, or null. A row whose factor is zero does not count.
    pub factors: Global<f64>,
    /// What everything is multiplied by.
    pub scale: f64,
}

/// # Safety
/// `sweep` must be over both matrices, and `centring` have what its fields name.
#[kernel(unlisted, threads = Sweep::THREADS)]
pub unsafe fn deviations<T: Real>(
    target: Window<T>,
    source: Window<T>,
    sweep: Sweep,
    centring: Centring<T>,
) {
    let Some(share) = sweep.share() else { return };
    let Centring { centres, offsets, units, factors, scale } = centring;
    // Halves cannot overflow when they are subtracted.
    let half = |value: T| value.cast::<f64>() * 0.5;
    let (centre, offset) = (half(centres.load(share.column)), half(offsets.load(share.column)));
    let per_unit = match units.address() {
        0 => 2.0,
        _ => 2.0 / units.load(share.column).greatest(T::MIN_POSITIVE).cast::<f64>(),
    };
    let factor = |row| if factors.address() == 0 { scale } else { scale * factors.load(row) };
    share.for_each(
        |row| (source.at(row, share.column).load(0), factor(row)),
        |row, (value, factor)| {
            let deviation = (half(value) - centre - offset) * factor * per_unit;
            let deviation = if factor == 0.0 { 0.0 } else { deviation };
            target.at(row, share.column).store(0, T::from_f64(deviation));
        },
    );
}
