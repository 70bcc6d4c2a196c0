//! Checks the parameters of each distribution, and launches its kernel.

use std::ops::{Bound, Range, RangeBounds};

use warpmat_kernels::algorithms::permutation::{self, ROUNDS, permute_numbers};
use warpmat_kernels::algorithms::random::{
    RandomPlan, THREADS, fill_integers, fill_normal, fill_uniform,
};
use warpmat_kernels::closure::Draws;
use warpmat_kernels::{Floating, Value};
use warpmat_std::GlobalMut;

use crate::engine::Shipped;
use crate::error::ensure;
use crate::layout::Walk;
use crate::{Array, ArrayRef, Device, Float, Number, Rank, Result, Vector};

/// Enough that the last blocks to finish leave little of an H100 idle.
const BLOCKS_PER_MULTIPROCESSOR: usize = 32;
/// Beyond these, a block should draw `STROKES` times, as it ends in a fence and an atomic.
const BUSY_BLOCKS_PER_MULTIPROCESSOR: usize = 4;
const STROKES: usize = 8;
/// What the threads of a block draw at a stroke, at the least.
const NUMBERS_PER_BLOCK: usize = 2 * THREADS as usize;

/// A generator, which keeps its position on the device.
pub(crate) struct Stream {
    pub device: Device,
    pub seed: u64,
    pub stream: u32,
    position: Array<u64, Rank<0>>,
}

impl Stream {
    pub fn new(device: &Device, seed: u64, stream: u32) -> Result<Self> {
        Ok(Self { device: device.clone(), seed, stream, position: device.zeros([])? })
    }

    /// What a closure draws from. [`skip`](Self::skip) must follow its launch.
    pub fn draws(&self) -> Draws {
        Draws { seed: self.seed, position: self.position.data(), stream: self.stream }
    }

    pub fn skip(&mut self, items: usize) -> Result<()> {
        self.position.add_in_place(items as u64)
    }

    /// The first `count` numbers of a random order of those below `len`.
    pub fn permutation(&self, op: &'static str, len: usize, count: usize) -> Result<Vector<i64>> {
        assert!(count <= len);
        let any = Distribution::integers::<u64>(op, ..)?;
        let keys: Vector<u64> =
            Array::written_by(op, &self.device, &[ROUNDS], |keys| self.fill(op, any, keys))?;
        // SAFETY: there is a thread for each number.
        unsafe {
            let mut numbers = Array::<i64, _>::uninit(op, &self.device, &[count])?;
            let arguments =
                (numbers.data_mut().cast(), count as u64, len as u64, keys.data().cast());
            let blocks = count.div_ceil(permutation::THREADS as usize);
            self.device.launch(permute_numbers::kernel(), blocks, arguments)?;
            Ok(numbers.into_indices_for(len))
        }
    }

    /// `distribution` must have been made for `T`.
    pub fn fill<T: Number, R>(
        &self,
        op: &'static str,
        distribution: Distribution,
        out: &mut ArrayRef<T, R>,
    ) -> Result<()> {
        self.device.require_same(op, out.device())?;
        let plan = RandomPlan {
            places: Walk::new([out.layout()]).indexer(),
            size: out.size() as u64,
            seed: self.seed,
            position: GlobalMut::from_address(self.position.data().address()),
            arrivals: self.device.counters(),
            stream: self.stream,
            is_contiguous: out.is_contiguous(),
        };
        let [busy, most] = [BUSY_BLOCKS_PER_MULTIPROCESSOR, BLOCKS_PER_MULTIPROCESSOR]
            .map(|blocks| blocks * self.device.limits().multiprocessors);
        let strokes = out.size().div_ceil(NUMBERS_PER_BLOCK);
        let blocks = (strokes / STROKES).clamp(busy, most).min(strokes);
        // SAFETY: the plan is over `out`, whose elements are of this type.
        unsafe { distribution.launch(&self.device, blocks, out.data_mut(), plan) }
    }
}

/// Parameters that make sense, widened without loss from the element type.
#[derive(Clone, Copy)]
pub(crate) enum Distribution {
    Uniform { low: f64, high: f64 },
    Normal { mean: f64, sd: f64 },
    Integers { low: u64, span: u64 },
}

impl Distribution {
    pub fn uniform<T: Float>(op: &'static str, range: Range<T>) -> Result<Self> {
        let width: f64 = (range.end - range.start).cast();
        ensure!(width.is_finite(), Argument, op, "the range {range:?} has no finite width");
        ensure!(width > 0.0, Argument, op, "the range {range:?} is empty");
        Ok(Self::Uniform { low: range.start.cast(), high: range.end.cast() })
    }

    pub fn normal<T: Float>(op: &'static str, mean: T, sd: T) -> Result<Self> {
        let (wide_mean, wide_sd): (f64, f64) = (mean.cast(), sd.cast());
        ensure!(wide_mean.is_finite(), Argument, op, "the mean must be finite, not {mean}");
        let is_valid = wide_sd.is_finite() && wide_sd >= 0.0;
        ensure!(is_valid, Argument, op, "the sd must be finite and at least 0, not {sd}");
        Ok(Self::Normal { mean: wide_mean, sd: wide_sd })
    }

    pub fn integers<T: Number + Into<i128>>(
        op: &'static str,
        range: impl RangeBounds<T>,
    ) -> Result<Self> {
        let included = |bound: Bound<&T>, inwards: i128, end_of_type: T| match bound {
            Bound::Included(&value) => value.into(),
            Bound::Excluded(&value) => value.into() + inwards,
            Bound::Unbounded => end_of_type.into(),
        };
        let low = included(range.start_bound(), 1, T::LOWEST);
        let high = included(range.end_bound(), -1, T::HIGHEST);
        ensure!(low <= high, Argument, op, "the range {low}..{} is empty", high + 1);
        Ok(Self::Integers { low: low as u64, span: (high - low) as u64 })
    }

    /// # Safety
    /// `plan` must describe `out`, and `T` be the type that this was made for.
    unsafe fn launch<T: Number>(
        self,
        device: &Device,
        blocks: usize,
        out: GlobalMut<T>,
        plan: RandomPlan,
    ) -> Result<()> {
        let real = T::Real::from_f64;
        // SAFETY: as the caller promises. A float is its own `Real`.
        unsafe {
            match self {
                Self::Uniform { low, high } => {
                    let (low, high) = (real(low), real(high));
                    let arguments = (out.cast(), plan, low, high - low, high.next_down());
                    device.launch(fill_uniform::<T::Real>::kernel(), blocks, arguments)
                }
                Self::Normal { mean, sd } => {
                    let arguments = (out.cast(), plan, real(mean), real(sd));
                    device.launch(fill_normal::<T::Real>::kernel(), blocks, arguments)
                }
                Self::Integers { low, span } => {
                    let arguments = (out.cast(), plan, low, span);
                    device.launch(fill_integers::<T::Word>::kernel(), blocks, arguments)
                }
            }
        }
    }
}
