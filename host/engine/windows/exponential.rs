//! Launches an exponentially weighted statistic.

use warpmat_kernels::Format;
use warpmat_kernels::algorithms::windows::exponential::{Series, Smoothing, TILE, smooth};

use super::{any_array, data_or_null};
use crate::device::Grid;
use crate::engine::Shipped;
use crate::engine::lines::Division;
use crate::engine::reduce::Results;
use crate::engine::scan::LookBackMemory;
use crate::engine::sort::format;
use crate::{Array, ArrayRef, Element, Rank, Result, Vector};

/// Of the values that are not NaN, and are `present` if that is given. Does not wait.
pub(crate) fn smoothed<T: Element>(
    op: &'static str,
    values: &ArrayRef<T, Rank<1>>,
    present: Option<&ArrayRef<bool, Rank<1>>>,
    division: &Division,
    smoothing: Smoothing,
) -> Result<Vector<T::Real>> {
    division.assert_holds(values);
    present.inspect(|present| division.assert_holds(present));
    let (device, tiles) = (values.device(), values.size().div_ceil(TILE as usize));
    if values.is_empty() {
        return device.zeros([0]);
    }
    let (bounds, _directory) = division.searchable_bounds(device)?;
    // Any float is widened to `f64`.
    let format = if T::IS_FLOAT { Format::Float } else { format::<T>() };
    let series =
        Series { values: any_array(values), format, present: data_or_null(present), bounds };
    let (of_latest, of_states) =
        (LookBackMemory::new(device, tiles)?, LookBackMemory::new(device, tiles)?);
    let grid = Grid::from(tiles).knowing(smoothing.variant().0);
    // SAFETY: each array has a place for each element, and the kernel writes every result.
    unsafe {
        let mut results = Array::uninit(op, device, values.shape())?;
        let target = Results::of(&mut results).target();
        let arguments = (smoothing, series, of_latest.tree(), of_states.tree(), target);
        device.launch(smooth::kernel(), grid, arguments).map(|()| results)
    }
}
