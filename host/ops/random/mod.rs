//! Random numbers.

mod distribution;

use std::fmt;
use std::ops::{Range, RangeBounds};

use warpmat_kernels::random::{RandomPlan, THREADS};

use self::distribution::Distribution;
use crate::device::Scratch;
use crate::layout::Walk;
use crate::{Array, ArrayRef, Device, Float, Number, Result, Shape};

/// Enough that the last blocks to finish leave little of an H100 idle.
const BLOCKS_PER_MULTIPROCESSOR: usize = 32;
/// What the threads of a block draw at a stroke, at the least.
const NUMBERS_PER_BLOCK: usize = 2 * THREADS as usize;

/// A seeded source of random numbers on a device: Philox4x32-10.
///
/// The numbers depend only on the seed, the stream and the sizes of the calls so far, never on the
/// layout of an output. Normal numbers may differ in their last bits between devices.
///
/// No call waits. The generator keeps its position on the device, so a recorded call draws new
/// numbers at each replay.
///
/// ```
/// use warpmat::{Matrix, Random, Vector};
/// # let dev = warpmat::Device::from_env()?;
/// let mut random = Random::new(&dev, 42)?;
/// let noise: Matrix<f32> = random.normal(0.0, 1.0, [100, 3])?;
/// let dice: Vector<i32> = random.integers(1..=6, [10])?;
/// assert!(dice.to_vec()?.iter().all(|die| (1..=6).contains(die)));
/// # Ok::<(), warpmat::Error>(())
/// ```
///
/// To draw in a kernel of your own, give it a one-element array from `integers::<u64, _>(.., [1])`
/// as the seed of a [`Generator`](warpmat_std::random::Generator). That too is new at each replay.
pub struct Random {
    device: Device,
    seed: u64,
    stream: u32,
    position: Scratch<u64>,
}

impl Random {
    /// Stream 0 of `seed`.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn new(device: &Device, seed: u64) -> Result<Self> {
        Self::with_stream(device, seed, 0)
    }

    /// One of the independent streams of `seed`: give each process or task its own.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    pub fn with_stream(device: &Device, seed: u64, stream: u32) -> Result<Self> {
        Ok(Self { device: device.clone(), seed, stream, position: Scratch::filled(device, 1, 0)? })
    }

    /// An array of numbers spread evenly over `range`, whose end never comes up.
    ///
    /// # Errors
    /// If the range is empty or its width is not finite.
    pub fn uniform<T: Float, S: Shape>(
        &mut self,
        range: Range<T>,
        shape: S,
    ) -> Result<Array<T, S::Rank>> {
        self.draw("uniform", Distribution::uniform("uniform", range)?, shape.as_ref())
    }

    /// As [`uniform`](Self::uniform), into an existing array.
    ///
    /// # Errors
    /// The same.
    pub fn uniform_into<T: Float, R>(
        &mut self,
        range: Range<T>,
        out: &mut ArrayRef<T, R>,
    ) -> Result<()> {
        self.fill("uniform_into", Distribution::uniform("uniform_into", range)?, out)
    }

    /// An array of normal numbers with this mean and standard deviation.
    ///
    /// # Errors
    /// If either is not finite, or `sd` is negative.
    pub fn normal<T: Float, S: Shape>(
        &mut self,
        mean: T,
        sd: T,
        shape: S,
    ) -> Result<Array<T, S::Rank>> {
        self.draw("normal", Distribution::normal("normal", mean, sd)?, shape.as_ref())
    }

    /// As [`normal`](Self::normal), into an existing array.
    ///
    /// # Errors
    /// The same.
    pub fn normal_into<T: Float, R>(
        &mut self,
        mean: T,
        sd: T,
        out: &mut ArrayRef<T, R>,
    ) -> Result<()> {
        self.fill("normal_into", Distribution::normal("normal_into", mean, sd)?, out)
    }

    /// An array of integers in `range`, each exactly as likely: `0..n`, `1..=6`, or `..` for all.
    ///
    /// # Errors
    /// If the range is empty.
    pub fn integers<T: Number + Into<i128>, S: Shape>(
        &mut self,
        range: impl RangeBounds<T>,
        shape: S,
    ) -> Result<Array<T, S::Rank>> {
        self.draw("integers", Distribution::integers("integers", range)?, shape.as_ref())
    }

    /// As [`integers`](Self::integers), into an existing array.
    ///
    /// # Errors
    /// The same.
    pub fn integers_into<T: Number + Into<i128>, R>(
        &mut self,
        range: impl RangeBounds<T>,
        out: &mut ArrayRef<T, R>,
    ) -> Result<()> {
        self.fill("integers_into", Distribution::integers("integers_into", range)?, out)
    }

    fn draw<T: Number, R>(
        &mut self,
        op: &'static str,
        distribution: Distribution,
        shape: &[usize],
    ) -> Result<Array<T, R>> {
        // SAFETY: the fill writes every element.
        let mut array = unsafe { Array::uninit(op, &self.device, shape) }?;
        self.fill(op, distribution, &mut array).map(|()| array)
    }

    /// `distribution` must have been made for `T`.
    fn fill<T: Number, R>(
        &mut self,
        op: &'static str,
        distribution: Distribution,
        out: &mut ArrayRef<T, R>,
    ) -> Result<()> {
        self.device.require_same(op, out.device())?;
        let plan = RandomPlan {
            places: Walk::new([out.layout()]).indexer(),
            size: out.size() as u64,
            seed: self.seed,
            position: self.position.ptr_mut(),
            arrivals: self.device.counters(),
            stream: self.stream,
            is_contiguous: out.is_contiguous(),
        };
        let most_blocks = self.device.limits().multiprocessors * BLOCKS_PER_MULTIPROCESSOR;
        let blocks = out.size().div_ceil(NUMBERS_PER_BLOCK).min(most_blocks);
        // SAFETY: the plan is over `out`, whose elements are of this type.
        unsafe { distribution.launch(&self.device, blocks, out.data_mut(), plan) }
    }
}

impl fmt::Debug for Random {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "random stream {} of seed {} on {}", self.stream, self.seed, self.device)
    }
}
