//! The frequencies of a spectrum, and their order. None of these waits.

use crate::error::ensure;
use crate::{Array, ArrayRef, Axes, Axis, Device, Float, RankMarker, Result, Storable, Vector, ix};

impl Device {
    /// The frequency of each element of the [`fft`](ArrayRef::fft) of `len` samples that lie `spacing` apart, in cycles for
    /// each unit of that.
    ///
    /// # Errors
    /// If `len` is 0, or `spacing` is 0 or not finite.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.fftfreq(4, 0.25)?.to_vec()?, [0.0, 1.0, -2.0, -1.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn fftfreq<F: Float>(&self, len: usize, spacing: F) -> Result<Vector<F>> {
        let duration = duration("fftfreq", len, spacing)?;
        let mut cycles = self.arange(0.0, len as f64, 1.0)?;
        cycles.slice_mut(ix![len.div_ceil(2)..])?.sub_in_place(len as f64)?;
        cycles.div(duration)?.cast()
    }

    /// The same for [`rfft`](ArrayRef::rfft), which has no negative ones.
    ///
    /// # Errors
    /// The same.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.rfftfreq(4, 0.25)?.to_vec()?, [0.0, 1.0, 2.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn rfftfreq<F: Float>(&self, len: usize, spacing: F) -> Result<Vector<F>> {
        let duration = duration("rfftfreq", len, spacing)?;
        self.arange(0.0, (len / 2 + 1) as f64, 1.0)?.div(duration)?.cast()
    }
}

fn duration<F: Float>(op: &'static str, len: usize, spacing: F) -> Result<f64> {
    let duration = len as f64 * spacing.cast::<f64>();
    ensure!(len > 0, Argument, op, "0 samples have no frequencies");
    ensure!(
        duration.is_finite() && duration != 0.0,
        Argument,
        op,
        "samples cannot lie {spacing} apart"
    );
    Ok(duration)
}

impl<T: Storable, R: RankMarker> ArrayRef<T, R> {
    /// Moves frequency 0 to the middle of each of some axes; `..` names all.
    ///
    /// # Errors
    /// If an axis does not exist or is named twice.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[0, 1, 2, -2, -1])?.fftshift(..)?.to_vec()?, [-2, -1, 0, 1, 2]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn fftshift(&self, axes: impl Axes) -> Result<Array<T, R>> {
        self.with_halves_swapped("fftshift", &axes, |len| len.div_ceil(2))
    }

    /// The inverse of [`fftshift`](Self::fftshift), which differs from it for odd lengths.
    ///
    /// # Errors
    /// The same.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[-1, 0, 1])?.ifftshift(..)?.to_vec()?, [0, 1, -1]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn ifftshift(&self, axes: impl Axes) -> Result<Array<T, R>> {
        self.with_halves_swapped("ifftshift", &axes, |len| len / 2)
    }

    fn with_halves_swapped(
        &self,
        op: &'static str,
        axes: &impl Axes,
        cut: fn(usize) -> usize,
    ) -> Result<Array<T, R>> {
        let axes = self.layout().listed_axes(op, axes)?;
        Array::written_by(op, self.device(), self.shape(), |output| {
            swap_halves(self, output, &axes, cut)
        })
    }
}

/// Copies each element once, however many axes there are.
fn swap_halves<T: Storable, R: RankMarker>(
    input: &ArrayRef<T, R>,
    output: &mut ArrayRef<T, R>,
    axes: &[usize],
    cut: fn(usize) -> usize,
) -> Result<()> {
    let Some((&axis, rest)) = axes.split_first() else { return output.copy_from(input) };
    let len = input.shape()[axis];
    let (head, tail) = input.split_at(Axis(axis), cut(len))?;
    let (mut front, mut back) = output.split_at_mut(Axis(axis), len - cut(len))?;
    swap_halves(&tail, &mut front, rest, cut)?;
    swap_halves(&head, &mut back, rest, cut)
}
