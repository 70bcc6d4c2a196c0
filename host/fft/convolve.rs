//! Convolution and correlation of vectors and of matrices.

use crate::engine::fft::{Convolution, LONGEST};
use crate::error::ensure;
use crate::{Array, ArrayRef, ArrayView, Axis, Complex, Field, Float, RankMarker, Result};

/// The part of a convolution that is wanted, along each axis, as in `scipy.signal`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ConvolveMode {
    /// Wherever the two overlap at all: n + m - 1 values.
    Full,
    /// The middle of that, with the shape of the first array, even if it is the smaller.
    Same,
    /// Where one lies wholly within the other: |n - m| + 1 values.
    Valid,
}

/// How to convolve. With each, a NaN or an infinity in the input reaches the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ConvolveMethod {
    /// The one that should be quicker.
    #[default]
    Auto,
    /// By the definition. A result errs by a few roundings of its own terms.
    Direct,
    /// By transforms. A result errs by a few roundings of the largest ones, so small ones beside huge ones are lost.
    Fft,
}

/// Of two vectors or of two matrices, with zeros around them. None of these waits.
impl<T: Field, R: RankMarker> ArrayRef<T, R> {
    /// The sums of `self[k - j] * taps[j]`. A NaN or an infinity reaches only the results that it is a term of.
    ///
    /// # Errors
    /// Unless both are vectors or both matrices, if one is empty, or for [`Valid`](ConvolveMode::Valid) if neither fits
    /// within the other.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let (v, taps) = (dev.vector(&[1.0, 2.0, 3.0])?, dev.vector(&[1.0, -1.0])?);
    /// assert_eq!(v.convolve(&taps, warpmat::ConvolveMode::Full)?.to_vec()?, [1.0, 1.0, 1.0, -3.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "fftconvolve", alias = "oaconvolve", alias = "convolve2d")]
    pub fn convolve(&self, taps: &Self, mode: ConvolveMode) -> Result<Array<T, R>> {
        self.convolve_with(taps, mode, ConvolveMethod::Auto)
    }

    /// [`convolve`](Self::convolve) by a chosen method.
    ///
    /// # Errors
    /// The same.
    pub fn convolve_with(
        &self,
        taps: &Self,
        mode: ConvolveMode,
        method: ConvolveMethod,
    ) -> Result<Array<T, R>> {
        convolution("convolve", self.any_rank(), taps.any_rank(), mode, method)?.into_rank()
    }

    /// The sums of `self[k + j]` times the conjugate of `pattern[j]`.
    ///
    /// # Errors
    /// As [`convolve`](Self::convolve).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let (v, pattern) = (dev.vector(&[1.0, 2.0, 4.0])?, dev.vector(&[-1.0, 1.0])?);
    /// assert_eq!(v.correlate(&pattern, warpmat::ConvolveMode::Valid)?.to_vec()?, [1.0, 2.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn correlate(&self, pattern: &Self, mode: ConvolveMode) -> Result<Array<T, R>> {
        self.correlate_with(pattern, mode, ConvolveMethod::Auto)
    }

    /// [`correlate`](Self::correlate) by a chosen method.
    ///
    /// # Errors
    /// The same.
    pub fn correlate_with(
        &self,
        pattern: &Self,
        mode: ConvolveMode,
        method: ConvolveMethod,
    ) -> Result<Array<T, R>> {
        let conjugate = T::IS_COMPLEX.then(|| pattern.conj()).transpose()?;
        let taps = conjugate.as_deref().unwrap_or(pattern).flip(..)?;
        convolution("correlate", self.any_rank(), taps.any_rank(), mode, method)?.into_rank()
    }
}

fn convolution<T: Field>(
    op: &'static str,
    first: &ArrayRef<T>,
    second: &ArrayRef<T>,
    mode: ConvolveMode,
    method: ConvolveMethod,
) -> Result<Array<T>> {
    let (rank, shapes) = (first.rank(), [first.shape(), second.shape()]);
    first.device().require_same(op, second.device())?;
    ensure!(
        second.rank() == rank && (1..=2).contains(&rank),
        Shape,
        op,
        "shapes {shapes:?} are not two vectors or two matrices"
    );
    ensure!(
        !first.is_empty() && !second.is_empty(),
        Shape,
        op,
        "one of the shapes {shapes:?} is empty"
    );
    let fits = |inner: &[usize], outer: &[usize]| {
        inner.iter().zip(outer).all(|(inner, outer)| inner <= outer)
    };
    let is_nested = fits(shapes[0], shapes[1]) || fits(shapes[1], shapes[0]);
    ensure!(
        is_nested || mode != ConvolveMode::Valid,
        Shape,
        op,
        "neither of the shapes {shapes:?} fits within the other"
    );

    let (first, second) = (as_matrix(first)?, as_matrix(second)?);
    let parts = [0, 1].map(|axis| match (mode, first.shape()[axis], second.shape()[axis]) {
        (ConvolveMode::Full, n, m) => (0, n + m - 1),
        (ConvolveMode::Same, n, m) => ((m - 1) / 2, n),
        (ConvolveMode::Valid, n, m) => (n.min(m) - 1, n.abs_diff(m) + 1),
    });
    let (signal, taps) =
        if second.size() <= first.size() { (&*first, &*second) } else { (&*second, &*first) };
    let is_short = taps.shape().iter().all(|&len| len <= LONGEST);
    ensure!(
        is_short,
        Shape,
        op,
        "the smaller of the shapes {shapes:?} has an axis past the limit of 2^31"
    );
    let job =
        Convolution { op, signal, taps, corner: parts.map(|it| it.0), shape: parts.map(|it| it.1) };

    let result: Array<T> = Array::written_by(op, signal.device(), &job.shape, |output| {
        if method == ConvolveMethod::Direct
            || (method == ConvolveMethod::Auto && job.is_quicker_directly())
        {
            return job.write_directly(output, false);
        }
        match job.blocks() {
            Some(blocks) => job.write_by_blocks(blocks, output),
            None => write_by_whole_transforms(&job, output),
        }?;
        // A transform spreads what is not finite over all that it holds.
        job.write_directly(output, true)
    })?;
    result.into_shape(&job.shape[2 - rank..])
}

fn as_matrix<T: Field>(array: &ArrayRef<T>) -> Result<ArrayView<'_, T>> {
    if array.rank() == 1 { array.expand_dims(Axis(0)) } else { Ok(array.view()) }
}

fn write_by_whole_transforms<T: Field>(
    job: &Convolution<'_, T>,
    output: &mut ArrayRef<T>,
) -> Result<()> {
    let axes = Vec::from_iter((0..2).filter(|&axis| job.taps.shape()[axis] > 1).map(Axis));
    let lengths = Vec::from_iter(axes.iter().map(|&Axis(axis)| job.circular_len(axis)));
    ensure!(
        lengths.iter().all(|&len| len <= LONGEST),
        Shape,
        job.op,
        "taps this long take transforms of lengths {lengths:?}, past the limit of 2^31"
    );
    let spectrum = |array: &ArrayRef<T>| match const { T::IS_COMPLEX } {
        true => array.fourier(&axes)?.lengths(&lengths).fft(),
        false => array.retyped::<T::Modulus>().fourier(&axes)?.lengths(&lengths).rfft(),
    };
    let mut product = spectrum(job.signal)?;
    product.mul_in_place(&spectrum(job.taps)?)?;
    let circular: Array<T> = back(&product, &axes, &lengths)?;
    let [rows, columns] = [0, 1].map(|axis| job.corner[axis]..job.corner[axis] + job.shape[axis]);
    output.copy_from(&circular.as_rank::<crate::Rank<2>>()?.submatrix(rows, columns)?)
}

fn back<F: Float, T: Field>(
    spectrum: &ArrayRef<Complex<F>>,
    axes: &[Axis],
    lengths: &[usize],
) -> Result<Array<T>> {
    let inverse = spectrum.fourier(axes)?.lengths(lengths);
    Ok(if const { T::IS_COMPLEX } {
        inverse.ifft()?.into_retyped()
    } else {
        inverse.irfft()?.into_retyped()
    })
}
