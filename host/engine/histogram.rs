//! Counts or labels elements by their bins.

use warpmat_kernels::Real;
use warpmat_kernels::algorithms::histogram::{
    BATCH, Edges, Elements, Spacing, THREADS, Tally, Way, find_bins,
};
use warpmat_std::warp::WARP_SIZE;
use warpmat_std::{Global, GlobalMut};

use super::Shipped;
use super::sort::format;
use crate::device::Grid;
use crate::{Array, ArrayRef, Device, Element, Rank, Result, Vector};

// Tuned on an H100.
const BLOCKS_PER_MULTIPROCESSOR: usize = 6;
/// Bins are copied until a block has about so many counts.
const ENOUGH_COUNTS: usize = 9 << 10;
/// What a block's counts and its table of edges may take together.
const SHARED_BYTES: usize = 60 << 10;
/// The roundings that can add up in the estimate of a bin.
const ROUNDINGS: f64 = 4.0;
/// A block's counts have 32 bits.
const MOST_BATCHES: usize = (u32::MAX / BATCH) as usize;

/// At least one bin, and fewer than 2^32 - 1.
pub(crate) struct Binning {
    pub bins: usize,
    kind: Kind,
    /// No finite edge is further from zero.
    reach: f64,
}

enum Kind {
    Numbers,
    /// The launch writes these edges.
    Even(Spacing, Vector<f64>),
    Given(Vector<f64>),
}

impl Binning {
    /// A bin for each unsigned integer below `bins`.
    pub fn of_numbers(bins: usize) -> Self {
        Self { bins, kind: Kind::Numbers, reach: 0.0 }
    }

    /// Of a finite range that is not empty. If `is_narrow`, edges are rounded to `f32` where they can be.
    pub fn even(
        device: &Device,
        bins: usize,
        [low, high]: [f64; 2],
        is_narrow: bool,
    ) -> Result<Self> {
        let scale = if (high - low).is_finite() { 1.0 } else { 2.0 };
        let is_narrow = is_narrow && (low as f32).is_finite() && (high as f32).is_finite();
        let step = (high / scale - low / scale) / bins as f64;
        let spacing = Spacing { low: low / scale, step, scale, high, is_narrow };
        // SAFETY: they are handed out only once a launch has written them.
        let edges = unsafe { Array::uninit("histogram", device, &[bins + 1]) }?;
        Ok(Self { bins, kind: Kind::Even(spacing, edges), reach: low.abs().max(high.abs()) })
    }

    /// The `edges` never fall.
    pub fn given(device: &Device, edges: &[f64]) -> Result<Self> {
        let reach = edges
            .iter()
            .filter(|edge| edge.is_finite())
            .fold(0.0, |reach, edge| edge.abs().max(reach));
        Ok(Self { bins: edges.len() - 1, kind: Kind::Given(device.vector(edges)?), reach })
    }

    /// How many of the `values` lie in each bin, and any edges. Does not wait.
    pub fn counts<T: Element>(
        self,
        values: &ArrayRef<T, Rank<1>>,
    ) -> Result<(Vector<i64>, Option<Vector<f64>>)> {
        let mut counts = values.device().zeros::<i64, _>([self.bins])?;
        // SAFETY: there is a count for each bin.
        let edges =
            unsafe { self.launch(values, counts.data_mut().cast(), GlobalMut::from_address(0)) }?;
        Ok((counts, edges))
    }

    /// The bin of each, or the number after the last, and any edges. Does not wait.
    pub fn labels<T: Element>(
        self,
        values: &ArrayRef<T, Rank<1>>,
    ) -> Result<(Vector<u32>, Option<Vector<f64>>)> {
        // SAFETY: the kernel writes every label.
        unsafe {
            let (mut labels, bins) =
                (Array::uninit("histogram", values.device(), values.shape())?, self.bins);
            let edges = self.launch(values, GlobalMut::from_address(0), labels.data_mut())?;
            Ok((labels.into_indices_for(bins + 1), edges))
        }
    }

    fn edges<F: Real>(&self) -> Edges<F> {
        let (given, spacing) = match &self.kind {
            Kind::Numbers => (Global::from_address(0), Spacing::default()),
            Kind::Even(spacing, _) => (Global::from_address(0), *spacing),
            Kind::Given(edges) => (edges.data(), Spacing::default()),
        };
        let (bins, low, high) = (self.bins as f64, spacing.low * spacing.scale, spacing.high);
        let (scale, size) = (bins / (high - low), low.abs().max(high.abs()));
        let least_step = F::MIN_POSITIVE.cast::<f64>() * scale;
        let error = ROUNDINGS * F::EPSILON.cast::<f64>() * (size * scale + bins + least_step);
        let is_in_range = |value: f64| (F::MIN_POSITIVE..F::MAX).contains(&F::from_f64(value));
        let tells = is_in_range(scale) && is_in_range(4.0 * size) && error < 0.5;
        let [low, scale] = [low, if tells { scale } else { 0.0 }].map(F::from_f64);
        Edges { bins: self.bins as u32, given, spacing, low, scale }
    }

    /// Whether an `F` holds every element that lies near an edge.
    fn are_exact<T: Element, F: Real>(&self) -> bool {
        T::IS_FLOAT
            || size_of::<T>() < size_of::<F>()
            || self.reach * F::EPSILON.cast::<f64>() < 1.0
    }

    /// # Safety
    /// There must be a count for each bin, or else a label for each value.
    unsafe fn launch<T: Element>(
        self,
        values: &ArrayRef<T, Rank<1>>,
        counts: GlobalMut<u64>,
        labels: GlobalMut<u32>,
    ) -> Result<Option<Vector<f64>>> {
        // SAFETY: as the caller promises.
        unsafe {
            if const { size_of::<T>() > size_of::<f32>() } {
                self.launch_with::<T, f64>(values, counts, labels)
            } else if const { T::IS_FLOAT || size_of::<T>() < size_of::<f32>() }
                || self.are_exact::<T, f32>()
            {
                self.launch_with::<T, f32>(values, counts, labels)
            } else {
                self.launch_with::<T, f64>(values, counts, labels)
            }
        }
    }

    /// # Safety
    /// The same.
    unsafe fn launch_with<T: Element, F: Real>(
        mut self,
        values: &ArrayRef<T, Rank<1>>,
        counts: GlobalMut<u64>,
        labels: GlobalMut<u32>,
    ) -> Result<Option<Vector<f64>>> {
        assert!((1..u32::MAX as usize).contains(&self.bins));
        let (device, len) = (values.device(), values.size());
        let batches = len.max(self.bins).div_ceil(BATCH as usize);
        let blocks = batches.min(BLOCKS_PER_MULTIPROCESSOR * device.limits().multiprocessors);
        let blocks = blocks.max(batches.div_ceil(MOST_BATCHES));
        // A block prepares no more than it has elements for.
        let worthwhile = (len / blocks).max(THREADS as usize);
        let tally = tally(counts, if counts.address() == 0 { 0 } else { self.bins }, worthwhile);
        let counted_bytes = tally.words() as usize * size_of::<u32>();
        let with_table = counted_bytes + (self.bins + 1) * size_of::<F>();
        let (way, shared_bytes) = match self.kind {
            Kind::Numbers => (Way::Numbered, counted_bytes),
            _ if with_table <= SHARED_BYTES
                && self.bins <= worthwhile
                && self.are_exact::<T, F>() =>
            {
                (Way::Tabulated, with_table)
            }
            _ => (Way::Searched, counted_bytes),
        };
        let elements = Elements {
            keys: values.data().cast(),
            step: values.strides()[0] as i64,
            len: len as u64,
            format: format::<T>(),
            way,
        };
        let spaced = if let Kind::Even(_, edges) = &mut self.kind {
            edges.data_mut()
        } else {
            GlobalMut::from_address(0)
        };
        let (grid, arguments) = (
            Grid::from(blocks).shared_bytes(shared_bytes),
            (elements, self.edges(), tally, labels, spaced),
        );
        // SAFETY: as the caller promises, and the block has the memory for its way.
        unsafe { device.launch(find_bins::<T::Word, F>::kernel(), grid, arguments) }?;
        Ok(match self.kind {
            Kind::Numbers => None,
            Kind::Even(_, edges) | Kind::Given(edges) => Some(edges),
        })
    }
}

fn tally(counts: GlobalMut<u64>, bins: usize, worthwhile: usize) -> Tally {
    let copies = (ENOUGH_COUNTS.min(worthwhile) / (bins + 1)).clamp(1, WARP_SIZE as usize);
    let has_slots =
        bins + 2 > (SHARED_BYTES / size_of::<u32>()).min(worthwhile.max(BATCH as usize));
    Tally { counts, bins: bins as u32, has_slots, copy_bits: copies.ilog2() }
}
