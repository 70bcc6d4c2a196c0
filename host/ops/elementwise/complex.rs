//! The parts of complex numbers.

use crate::{Array, ArrayRef, ArrayView, ArrayViewMut, Complex, Float, RankMarker, Result};

/// Arrays of complex numbers. None of these waits.
///
/// ```
/// use warpmat::Complex;
/// # let dev = warpmat::Device::from_env()?;
/// let mut z = dev.vector(&[3.0, 0.0])?.cast::<Complex<f64>>()?;
/// z.imag_mut().copy_from(&dev.vector(&[4.0, -1.0])?)?;
/// assert_eq!(z.to_string(), "[3.+4.j 0.-1.j]");
/// assert_eq!((&z * z.conj()?).real().to_vec()?, [25.0, 1.0]);
/// # Ok::<(), warpmat::Error>(())
/// ```
impl<F: Float, R: RankMarker> ArrayRef<Complex<F>, R> {
    /// A view of the real parts.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[warpmat::Complex::new(3.0, 4.0)])?.real().to_vec()?, [3.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "re")]
    pub fn real(&self) -> ArrayView<'_, F, R> {
        self.part(0)
    }

    /// A view of the imaginary parts.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[warpmat::Complex::new(3.0, 4.0)])?.imag().to_vec()?, [4.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "im")]
    pub fn imag(&self) -> ArrayView<'_, F, R> {
        self.part(1)
    }

    /// As [`real`](Self::real), to write through.
    ///
    /// ```
    /// # use warpmat::Complex;
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut z = dev.vector(&[Complex::new(3.0, 4.0)])?;
    /// z.real_mut().fill(0.0)?;
    /// assert_eq!(z.item()?, Complex::new(0.0, 4.0));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn real_mut(&mut self) -> ArrayViewMut<'_, F, R> {
        self.part_mut(0)
    }

    /// As [`imag`](Self::imag), to write through.
    ///
    /// ```
    /// # use warpmat::Complex;
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut z = dev.vector(&[Complex::new(3.0, 4.0)])?;
    /// z.imag_mut().fill(0.0)?;
    /// assert_eq!(z.item()?, Complex::new(3.0, 0.0));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn imag_mut(&mut self) -> ArrayViewMut<'_, F, R> {
        self.part_mut(1)
    }

    /// The absolute values of complex numbers, with no overflow on the way.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[warpmat::Complex::new(3.0, 4.0)])?.abs()?.to_vec()?, [5.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn abs(&self) -> Result<Array<F, R>> {
        self.real().hypot(&self.imag())?.into_rank()
    }

    /// The angles from the real axis, from -π to π.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let angle = dev.vector(&[warpmat::Complex::new(-1.0, 0.0)])?.arg()?;
    /// assert_eq!(angle.to_vec()?, [std::f64::consts::PI]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "angle")]
    pub fn arg(&self) -> Result<Array<F, R>> {
        self.imag().atan2(&self.real())?.into_rank()
    }
}
