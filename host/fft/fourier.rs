//! Transforms over any axes, with any lengths and scaling.

use std::fmt;

use crate::engine::fft::{LONGEST, Transform};
use crate::error::ensure;
use crate::{Array, ArrayRef, Axes, Complex, Field, Float, RankMarker, Result};

/// Which of a transform and its inverse is divided by the length, as NumPy's `norm` says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FftNorm {
    /// The inverse.
    #[default]
    Backward,
    /// Both, by its square root, so that they keep the norm.
    Ortho,
    /// The forward one.
    Forward,
}

/// A Fourier transform whose lengths and scaling can be chosen, from [`ArrayRef::fourier`].
///
/// No call waits. Twiddles are worked out at the first use of a length, and the device keeps them.
///
/// ```
/// use warpmat::{Axis, FftNorm};
/// # let dev = warpmat::Device::from_env()?;
/// let v = dev.vector(&[1.0, 1.0])?;
/// let spectrum = v.fourier(Axis(0))?.lengths(&[4]).norm(FftNorm::Ortho).rfft()?;
/// assert_eq!(spectrum.real().to_vec()?, [1.0, 0.5, 0.0]);
/// # Ok::<(), warpmat::Error>(())
/// ```
///
/// # Errors
/// Each transform fails if there are no axes, the lengths are not one for each, or a length is not from 1 to 2^31.
#[must_use = "it transforms nothing until it is told how"]
pub struct Fourier<'a, T, R> {
    /// The method of an array that this stands behind, if any.
    caller: Option<&'static str>,
    input: &'a ArrayRef<T, R>,
    axes: Vec<usize>,
    lengths: Option<Vec<usize>>,
    norm: FftNorm,
}

impl<T: Field, R: RankMarker> ArrayRef<T, R> {
    /// A transform over some axes, for the options that [`fft`](Self::fft) and its kin lack. A real one halves the axis that
    /// is named last.
    ///
    /// # Errors
    /// If an axis does not exist or is named twice.
    pub fn fourier(&self, axes: impl Axes) -> Result<Fourier<'_, T, R>> {
        Ok(Fourier { caller: None, ..Fourier::new("fourier", self, &axes)? })
    }
}

impl<'a, T: Field, R: RankMarker> Fourier<'a, T, R> {
    pub(super) fn new(
        op: &'static str,
        input: &'a ArrayRef<T, R>,
        axes: &impl Axes,
    ) -> Result<Self> {
        Ok(Self {
            caller: Some(op),
            input,
            axes: input.layout().listed_axes(op, axes)?,
            lengths: None,
            norm: FftNorm::default(),
        })
    }

    /// The length of the signal along each axis, in their order: NumPy's `n` or `s`. The input is cut to it, or padded with zeros.
    pub fn lengths(self, lengths: &[usize]) -> Self {
        Self { lengths: Some(lengths.to_vec()), ..self }
    }

    /// Chooses the scaling.
    pub fn norm(self, norm: FftNorm) -> Self {
        Self { norm, ..self }
    }

    /// The input's, unless another is given for the last axis.
    fn own_lengths(&self, last_len: Option<usize>) -> Vec<usize> {
        let mut lengths = Vec::from_iter(self.axes.iter().map(|&axis| self.input.shape()[axis]));
        lengths.last_mut().into_iter().zip(last_len).for_each(|(last, len)| *last = len);
        lengths
    }

    pub(super) fn with_last_len(self, len: usize) -> Self {
        Self { lengths: Some(self.own_lengths(Some(len))), ..self }
    }

    /// That of the last axis, whose length may have a default of its own, and those of the others.
    fn transforms(
        &self,
        op: &'static str,
        is_inverse: bool,
        last_len: Option<usize>,
    ) -> Result<(Transform, Vec<Transform>)> {
        let op = self.caller.unwrap_or(op);
        let lengths = self.lengths.clone().unwrap_or_else(|| self.own_lengths(last_len));
        let count = self.axes.len();
        ensure!(count > 0, Shape, op, "there is no axis to transform");
        ensure!(
            lengths.len() == count,
            Argument,
            op,
            "the lengths {lengths:?} are not one for each of {count} axes"
        );
        let transform = |(&axis, &len): (&usize, &usize)| {
            ensure!(len > 0, Shape, op, "axis {axis} cannot have a transform of length 0");
            ensure!(
                len <= LONGEST,
                Shape,
                op,
                "the length {len} of axis {axis} is past the limit of 2^31"
            );
            let scale = match (self.norm, is_inverse) {
                (FftNorm::Ortho, _) => (len as f64).sqrt().recip(),
                (FftNorm::Backward, true) | (FftNorm::Forward, false) => (len as f64).recip(),
                _ => 1.0,
            };
            Ok(Transform { op, axis, len, conjugates: [is_inverse; 2], scale })
        };
        let mut others =
            self.axes.iter().zip(&lengths).map(transform).collect::<Result<Vec<_>>>()?;
        Ok((others.remove(count - 1), others))
    }

    fn spectra(
        &self,
        op: &'static str,
        is_inverse: bool,
        is_halved: bool,
    ) -> Result<Array<Complex<T::Modulus>, R>> {
        let (last, others) = self.transforms(op, is_inverse, None)?;
        let mut spectra = last.to_complex(
            self.input.any_rank(),
            if is_halved { last.len / 2 + 1 } else { last.len },
        )?;
        for transform in others.into_iter().rev() {
            spectra = transform.to_complex(&spectra, transform.len)?;
        }
        spectra.into_rank()
    }

    /// As [`ArrayRef::fft`].
    pub fn fft(&self) -> Result<Array<Complex<T::Modulus>, R>> {
        self.spectra("fft", false, false)
    }

    /// As [`ArrayRef::ifft`].
    pub fn ifft(&self) -> Result<Array<Complex<T::Modulus>, R>> {
        self.spectra("ifft", true, false)
    }
}

impl<F: Float, R: RankMarker> Fourier<'_, F, R> {
    /// As [`ArrayRef::rfft`].
    pub fn rfft(&self) -> Result<Array<Complex<F>, R>> {
        self.spectra("rfft", false, true)
    }

    /// As [`ArrayRef::ihfft`].
    pub fn ihfft(&self) -> Result<Array<Complex<F>, R>> {
        self.spectra("ihfft", true, true)
    }
}

impl<F: Float, R: RankMarker> Fourier<'_, Complex<F>, R> {
    fn reals(&self, op: &'static str, is_inverse: bool) -> Result<Array<F, R>> {
        let even_len = self.own_lengths(None).last().map(|given| 2 * given.saturating_sub(1));
        let ((last, others), input) =
            (self.transforms(op, is_inverse, even_len)?, self.input.any_rank());
        let mut spectra: Option<Array<Complex<F>>> = None;
        for transform in others {
            spectra =
                Some(transform.to_complex(spectra.as_deref().unwrap_or(input), transform.len)?);
        }
        last.to_real(spectra.as_deref().unwrap_or(input))?.into_rank()
    }

    /// As [`ArrayRef::irfft`]. With no [`lengths`](Self::lengths), m frequencies give 2(m - 1) values, as in NumPy.
    pub fn irfft(&self) -> Result<Array<F, R>> {
        self.reals("irfft", true)
    }

    /// As [`ArrayRef::hfft`], with the default length of [`irfft`](Self::irfft).
    pub fn hfft(&self) -> Result<Array<F, R>> {
        self.reals("hfft", false)
    }
}

/// Never waits.
impl<T: Field, R> fmt::Debug for Fourier<'_, T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a transform over axes {:?} of {:?}", self.axes, self.input)
    }
}
