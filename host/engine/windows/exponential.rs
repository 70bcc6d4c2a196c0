//! Launches an exponentially weighted statistic.

use warpmat_kernels::algorithms::windows::exponential::{Smoothing, TILE, smooth};

use super::any_array;
use crate::engine::Shipped;
use crate::engine::lines::Division;
use crate::engine::reduce::Results;
use crate::engine::scan::LookBackMemory;
use crate::{Array, ArrayRef, Element, Rank, Result, Vector};

/// Of the values that are `present`. Does not wait.
pub(crate) fn smoothed<T: Element>(
    op: &'static str,
    values: &ArrayRef<T, Rank<1>>,
    present: &ArrayRef<bool, Rank<1>>,
    division: &Division,
    smoothing: Smoothing,
) -> Result<Vector<T::Real>> {
    division.assert_holds(values);
    let (device, tiles) = (values.device(), values.size().div_ceil(TILE as usize));
    if values.is_empty() {
        return device.zeros([0]);
    }
    let (latest, _) =
        Division::whole(values.size()).segments(device)?.latest_present(op, present)?;
    let (bounds, _directory) = division.searchable_bounds(device)?;
    let memory = LookBackMemory::new(device, tiles)?;
    // SAFETY: each array has a place for each element, and the kernel writes every result.
    unsafe {
        let mut results = Array::uninit(op, device, values.shape())?;
        let target = Results::of(&mut results).target();
        let arguments =
            (smoothing, any_array(values), latest.data(), bounds, memory.tree(), target);
        device.launch(smooth::kernel(), tiles, arguments).map(|()| results)
    }
}
