//! Masks on the device, packed into bits and counted.

use warpmat_kernels::algorithms::index::THREADS;
use warpmat_kernels::algorithms::index::mask::{
    Bits, MAX_SUMMED_TILES, Mask, Side, TILE, list_offsets, move_masked, pack_mask,
};
use warpmat_std::{GlobalMut, Pack};

use crate::device::Scratch;
use crate::engine::scan::offsets_from_counts;
use crate::engine::words::Width;
use crate::engine::{Erased, Shipped};
use crate::error::ensure;
use crate::layout::Walk;
use crate::{Array, ArrayRef, Result, Vector, ix};

pub(crate) fn positions(mask: &ArrayRef<bool>) -> Result<Vec<Vector<i64>>> {
    ensure!(mask.rank() > 0, Shape, "nonzero", "an array with no axes has no positions");
    let packed = PackedMask::new(mask)?;
    let along = |axis: usize| {
        let axes = mask.shape().iter().enumerate();
        let places =
            packed.offsets(0, axes.map(|(other, &len)| (len, isize::from(other == axis))))?;
        Ok(places.into_indices_for(mask.shape()[axis]))
    };
    (0..mask.rank()).map(along).collect()
}

/// A mask's elements, in row-major order.
pub(super) struct PackedMask {
    words: Scratch<u32>,
    /// The true elements before each tile, and last those of all.
    before: Vector<i64>,
    skew: usize,
    /// The true elements.
    pub count: usize,
}

impl PackedMask {
    /// Waits.
    pub fn new(mask: &ArrayRef<bool>) -> Result<Self> {
        Self::repeated(mask, 1, 1)
    }

    /// Of the mask `outer` times over, with each element `inner` times over. Waits.
    pub fn repeated(mask: &ArrayRef<bool>, outer: usize, inner: usize) -> Result<Self> {
        let (device, data) = (mask.device(), mask.data().cast::<u8>());
        let axes = [(outer, 0)].into_iter().chain(mask.layout().axes()).chain([(inner, 0)]);
        let walk = walk_of(axes);
        let is_contiguous =
            walk.axes().all(|(_, strides)| strides == [1]) && walk.axes().len() == 1;
        let skew = if is_contiguous { data.address() as usize % size_of::<Pack<u8>>() } else { 0 };
        let (len, tiles) = (walk.size() as u64, (skew + walk.size()).div_ceil(TILE as usize));
        let plan = Mask { data, indexer: walk.indexer(), len, skew: skew as u64, is_contiguous };

        let words = Scratch::new(device, tiles * THREADS as usize)?;
        // SAFETY: the walk is over the mask. Each block writes its words and its count, and the last any sums.
        let before = unsafe {
            let mut counts: Vector<u32> = Array::uninit("indexing", device, &[tiles])?;
            let are_few = (1..=MAX_SUMMED_TILES).contains(&tiles);
            let mut sums =
                are_few.then(|| Array::uninit("indexing", device, &[tiles + 1])).transpose()?;
            let before = sums
                .as_mut()
                .map_or(GlobalMut::from_address(0), |it: &mut Vector<i64>| it.data_mut());
            let arguments = (plan, words.ptr_mut(), counts.data_mut(), before, device.counters());
            device.launch(pack_mask::kernel(), tiles, arguments)?;
            sums.map_or_else(|| offsets_from_counts(&counts), Ok)?
        };
        let count = before.slice(ix![-1])?.item()? as usize;
        Ok(Self { words, before, skew, count })
    }

    fn bits(&self) -> Bits {
        Bits { words: self.words.ptr(), before: self.before.data(), skew: self.skew as u64 }
    }

    fn tiles(&self) -> usize {
        if self.count == 0 { 0 } else { self.before.size() - 1 }
    }

    /// For each true element, `base` plus its offset under these lengths and strides.
    pub fn offsets(
        &self,
        base: isize,
        axes: impl Iterator<Item = (usize, isize)>,
    ) -> Result<Vector<i64>> {
        let device = self.before.device();
        // SAFETY: the kernel writes an offset for each true element.
        unsafe {
            let mut out: Vector<i64> = Array::uninit("indexing", device, &[self.count])?;
            let arguments = (self.bits(), out.data_mut(), walk_of(axes).indexer(), base as i64);
            device.launch(list_offsets::kernel(), self.tiles(), arguments).map(|()| out)
        }
    }

    /// Copies the elements of `full` where the mask is true into `packed`.
    ///
    /// # Safety
    /// `full` has an element for each of the mask, and `packed` for each true one. Both are alive
    /// on the mask's device, and nothing else reaches the one that is written.
    pub unsafe fn pack(&self, packed: Erased, full: Erased) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { self.transfer(side(packed, true), side(full, false), full.bytes()) }
    }

    /// Copies the other way.
    ///
    /// # Safety
    /// As [`pack`](Self::pack).
    pub unsafe fn unpack(&self, full: Erased, packed: Erased) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { self.transfer(side(full, false), side(packed, true), full.bytes()) }
    }

    /// # Safety
    /// Both sides must have elements of `bytes` bytes, and cover the mask or, if packed, its true
    /// elements. They must not overlap.
    unsafe fn transfer(&self, target: Side, source: Side, bytes: usize) -> Result<()> {
        let kernel = match Width::of(bytes) {
            Width::One => move_masked::<u8>::kernel(),
            Width::Two => move_masked::<u16>::kernel(),
            Width::Four => move_masked::<u32>::kernel(),
            Width::Eight => move_masked::<u64>::kernel(),
            Width::Sixteen => unreachable!("no element is so wide"),
        };
        // SAFETY: as the caller promises.
        unsafe { self.before.device().launch(kernel, self.tiles(), (self.bits(), target, source)) }
    }
}

fn side(array: Erased, is_packed: bool) -> Side {
    Side { data: array.ptr_mut(), indexer: Walk::new([&array.layout]).indexer(), is_packed }
}

fn walk_of(axes: impl Iterator<Item = (usize, isize)>) -> Walk<1> {
    Walk::from_axes(axes.map(|(len, stride)| (len, [stride])))
}
