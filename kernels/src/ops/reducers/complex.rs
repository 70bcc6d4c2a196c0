//! Sums, means, products and norms of complex numbers.

use core::marker::PhantomData;

use super::{Accumulated, Batch, Reducer, Sum};
use crate::ops::exponent::Scaled;
use crate::{Complex, Field, Real};

/// The [`Sum`] of each part.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct ComplexSum<F>(pub Sum<F>);

impl<F: Real + Accumulated> Reducer for ComplexSum<F> {
    type Item = Complex<F>;
    type State = [F::Total; 2];
    type Output = Complex<F>;
    const MIN_BLOCKS: u32 = if size_of::<F>() == 4 { 3 } else { 2 };
    const SEGMENT_BLOCKS: u32 = 3;

    #[inline]
    fn identity(&self) -> Self::State {
        [self.0.identity(); 2]
    }

    #[inline]
    fn fold<const N: usize>(
        &self,
        [re, im]: Self::State,
        batch: Batch<Complex<F>, N>,
        position: impl Fn(u32) -> u64,
    ) -> Self::State {
        [
            self.0.fold(re, batch.map(|z| z.re), &position),
            self.0.fold(im, batch.map(|z| z.im), &position),
        ]
    }

    #[inline]
    fn merge(&self, a: Self::State, b: Self::State) -> Self::State {
        [self.0.merge(a[0], b[0]), self.0.merge(a[1], b[1])]
    }

    #[inline]
    fn finish(&self, [re, im]: Self::State, count: u64) -> Complex<F> {
        Complex::new(F::from_f64(self.0.finish(re, count)), F::from_f64(self.0.finish(im, count)))
    }
}

/// As [`Product`](super::Product), it adds the exponents apart.
#[derive(Clone, Copy, Debug, Default)]
pub struct ComplexProduct<F>(PhantomData<F>);

impl<F: Real> Reducer for ComplexProduct<F> {
    type Item = Complex<F>;
    type State = Scaled<Complex<f64>>;
    type Output = Complex<F>;
    const MIN_BLOCKS: u32 = 2;
    const SEGMENT_BLOCKS: u32 = 3;

    #[inline]
    fn identity(&self) -> Self::State {
        Scaled::ONE
    }

    #[inline]
    fn fold<const N: usize>(
        &self,
        state: Self::State,
        batch: Batch<Complex<F>, N>,
        _: impl Fn(u32) -> u64,
    ) -> Self::State {
        batch.fold(state, |product, factor| product.times(Scaled::of(factor)))
    }

    #[inline]
    fn merge(&self, earlier: Self::State, later: Self::State) -> Self::State {
        earlier.times(later)
    }

    #[inline]
    fn finish(&self, state: Self::State, _: u64) -> Complex<F> {
        state.value()
    }
}

/// A reducer of floats, given the absolute values.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct OfModuli<R>(pub R);

impl<R: Reducer<Item: Real>> Reducer for OfModuli<R> {
    type Item = Complex<R::Item>;
    type State = R::State;
    type Output = R::Output;
    const MIN_BLOCKS: u32 = 3;
    const SEGMENT_BLOCKS: u32 = if size_of::<R::Item>() == 4 { 3 } else { 2 };

    #[inline]
    fn identity(&self) -> R::State {
        self.0.identity()
    }

    #[inline]
    fn fold<const N: usize>(
        &self,
        state: R::State,
        batch: Batch<Self::Item, N>,
        position: impl Fn(u32) -> u64,
    ) -> R::State {
        self.0.fold(state, batch.map(Field::modulus), position)
    }

    #[inline]
    fn merge(&self, earlier: R::State, later: R::State) -> R::State {
        self.0.merge(earlier, later)
    }

    #[inline]
    fn finish(&self, state: R::State, count: u64) -> R::Output {
        self.0.finish(state, count)
    }
}
