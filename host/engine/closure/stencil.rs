//! Finds an array that a map reads through several shifted views.
//!
//! Most loads of such a map repeat a neighbour's, so too few are in flight to keep the memory busy. Its blocks
//! make up for that by reading ahead.

use warpmat_kernels::closure::map::ReadAhead;
use warpmat_std::Global;

use super::Bound;
use super::bound::Lane;
use crate::layout::Layout;

// Tuned on an H100.
const MIN_VIEWS: usize = 3;
const BYTES_AHEAD_PER_MULTIPROCESSOR: usize = 24 << 10;

/// For so many `blocks`, which follow the `leader` through memory but for the order within each `band` of positions.
pub(super) fn read_ahead<P>(
    bound: &Bound<'_, P>,
    leader: &Layout,
    blocks: usize,
    band: usize,
) -> Option<ReadAhead> {
    let views_of = |lane: &Lane| bound.lanes.iter().filter(|it| it.storage == lane.storage).count();
    let shared = bound.lanes.iter().filter(|lane| views_of(lane) >= MIN_VIEWS);
    let Lane { layout, storage, .. } =
        shared.max_by_key(|lane| (lane.storage.is_some(), lane.layout.offset()))?;
    let (address, element_bytes) = (*storage)?;

    let last: isize = layout.axes().map(|(len, stride)| (len as isize - 1) * stride).sum();
    let is_dense = (layout.size()..2 * layout.size()).contains(&usize::try_from(last + 1).ok()?);
    let descends = |it: &Layout| it.strides().iter().chain(&[1]).is_sorted_by(|a, b| a >= b);
    let is_in_order = descends(layout) && descends(leader);
    let ahead = bound.device.limits().multiprocessors * BYTES_AHEAD_PER_MULTIPROCESSOR;
    let bytes = (last + 1) as usize * element_bytes;
    (is_dense && is_in_order && band * element_bytes <= ahead && ahead < bytes).then(|| ReadAhead {
        start: Global::from_address(
            address + (layout.offset() as usize * element_bytes + ahead) as u64,
        ),
        len: (bytes - ahead) as u64,
        per_block: (bytes / blocks) as u64,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::closure::{Binder, Kind};
    use crate::{ArrayRef, Device, Rank, Result, ix};

    fn of(views: &[&ArrayRef<u8, Rank<2>>]) -> Result<Option<ReadAhead>> {
        let mut binder = Binder::new("map");
        views.iter().try_for_each(|view| binder.add_array(Kind::Read, view))?;
        let bound = binder.finish((), None)?;
        Ok(read_ahead(&bound, &bound.positions, 100, 0))
    }

    #[test]
    fn only_a_shared_array_in_order_is_read_ahead_and_never_past_its_end() -> Result<()> {
        let grid = Device::simulator().zeros([2000, 2000])?;
        let [a, b, c] =
            [ix![..-1, 1..], ix![1.., 1..], ix![1.., ..-1]].map(|it| grid.slice(it).unwrap());
        let ahead = of(&[&a, &b, &c])?.unwrap();
        assert_eq!(ahead.start.address() + ahead.len, grid.data().address() + 2000 * 2000);
        assert!(of(&[&a, &b, &c.try_clone()?])?.is_none());
        assert!(of(&[&a.t(), &b.t(), &c.t()])?.is_none());
        Ok(())
    }
}
