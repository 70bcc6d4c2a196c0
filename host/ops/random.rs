//! Random numbers.

use std::fmt;
use std::ops::{Range, RangeBounds};

use crate::engine::random::{Distribution, Stream};
use crate::{Array, ArrayRef, Device, Float, Number, Result, Shape};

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
/// A closure of [`gpu!`](crate::gpu) draws from it as `&mut Generator`. To draw in a kernel of your own, give it a one-element array from `integers::<u64, _>(.., [1])`
/// as the seed of a [`Generator`](warpmat_std::random::Generator). That too is new at each replay.
pub struct Random(Stream);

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
        Stream::new(device, seed, stream).map(Self)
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
        self.0.fill("uniform_into", Distribution::uniform("uniform_into", range)?, out)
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
        self.0.fill("normal_into", Distribution::normal("normal_into", mean, sd)?, out)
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
        self.0.fill("integers_into", Distribution::integers("integers_into", range)?, out)
    }

    pub(crate) fn stream(&mut self) -> &mut Stream {
        &mut self.0
    }

    fn draw<T: Number, R>(
        &self,
        op: &'static str,
        distribution: Distribution,
        shape: &[usize],
    ) -> Result<Array<T, R>> {
        Array::written_by(op, &self.0.device, shape, |array| self.0.fill(op, distribution, array))
    }
}

impl fmt::Debug for Random {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "random stream {} of seed {} on {}", self.0.stream, self.0.seed, self.0.device)
    }
}
