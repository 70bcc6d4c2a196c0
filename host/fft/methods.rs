//! The transforms of arrays, under NumPy's names.

use super::Fourier;
use crate::example::example;
use crate::{Array, ArrayRef, Axes, Axis, Complex, Field, Float, RankMarker, Result};

/// Each transform along the last axis, along any, and where NumPy has that, along all.
macro_rules! transforms {
    ($result:ty: $(
        $(#[$doc:meta])*
        $name:ident, $along:ident $(, $whole:ident)?: $parameters:tt, $input:literal, $arguments:literal => $shown:literal;
    )*) => {$(
        transforms!(@each $result, $name, $along, [$($whole)?], $parameters, [$(#[$doc])*], $input, $arguments, $shown);
    )*};
    (@each $result:ty, $name:ident, $along:ident, [$($whole:ident)?], ($($len:ident)?), [$($doc:tt)*], $input:literal, $arguments:literal, $shown:literal) => {
        $($doc)*
        ///
        /// It is taken along the last axis, and does not wait. [`fourier`](Self::fourier) has other lengths and scalings.
        ///
        /// # Errors
        /// If the array has no axes, or the signal's length is not from 1 to 2^31.
        #[doc = example!(
            ["let v = dev.vector(&", $input, ")?;"]
            ["assert_eq!(v.", stringify!($name), $arguments, "?.to_string(), ", stringify!($shown), ");"]
        )]
        pub fn $name(&self $(, $len: usize)?) -> Result<Array<$result, R>> {
            let last = [Axis(self.rank().saturating_sub(1))];
            Fourier::new(stringify!($name), self, &last)?$(.with_last_len($len))?.$name()
        }

        #[doc = concat!("[`", stringify!($name), "`](Self::", stringify!($name), ") over one axis or several. A real transform halves the one that is named last.")]
        ///
        /// # Errors
        /// Also if an axis does not exist or is named twice.
        pub fn $along(&self, axes: impl Axes $(, $len: usize)?) -> Result<Array<$result, R>> {
            Fourier::new(stringify!($along), self, &axes)?$(.with_last_len($len))?.$name()
        }

        transforms!(@whole $result, $name, $along, [$($whole)?], ($($len)?));
    };
    (@whole $result:ty, $name:ident, $along:ident, [], $parameters:tt) => {};
    (@whole $result:ty, $name:ident, $along:ident, [$whole:ident], ($($len:ident)?)) => {
        #[doc = concat!("[`", stringify!($along), "`](Self::", stringify!($along), ") over all axes.")]
        ///
        /// # Errors
        /// The same.
        pub fn $whole(&self $(, $len: usize)?) -> Result<Array<$result, R>> {
            Fourier::new(stringify!($whole), self, &..)?$(.with_last_len($len))?.$name()
        }
    };
}

impl<T: Field, R: RankMarker> ArrayRef<T, R> {
    transforms! { Complex<T::Modulus>:
        /// The discrete Fourier transform: frequency k of n is the sum of each `x[j]` times e^(-2πi jk/n).
        #[doc(alias = "fft2", alias = "dft")]
        fft, fft_axis, fftn: (), "[1.0, 2.0]", "()" => "[ 3.+0.j -1.+0.j]";
        /// The inverse of [`fft`](Self::fft).
        ifft, ifft_axis, ifftn: (), "[3.0, 1.0]", "()" => "[2.+0.j 1.+0.j]";
    }
}

impl<F: Float, R: RankMarker> ArrayRef<F, R> {
    transforms! { Complex<F>:
        /// The first n / 2 + 1 frequencies of the [`fft`](Self::fft) of n real values. The others are their conjugates.
        #[doc(alias = "rfft2")]
        rfft, rfft_axis, rfftn: (), "[2.0, 0.0, 0.0, 1.0]", "()" => "[3.+0.j 2.+1.j 1.+0.j]";
        /// The inverse of [`hfft`](Self::hfft).
        ihfft, ihfft_axis: (), "[8.0, 0.0, 0.0, 4.0]", "()" => "[3.+0.j 2.-1.j 1.+0.j]";
    }
}

impl<F: Float, R: RankMarker> ArrayRef<Complex<F>, R> {
    transforms! { F:
        /// The `len` real values whose [`rfft`](Self::rfft) this is. The imaginary parts that such a spectrum cannot have,
        /// at frequencies 0 and `len / 2`, are not read.
        irfft, irfft_axis, irfftn: (len), "[Complex::new(3.0, 0.0), Complex::new(1.0, 0.0)]", "(2)" => "[2. 1.]";
        /// The real [`fft`](Self::fft) of `len` values, of which these are the first half and the rest their conjugates.
        hfft, hfft_axis: (len), "[Complex::new(2.0, 0.0), Complex::new(1.0, 0.0)]", "(2)" => "[3. 1.]";
    }
}
