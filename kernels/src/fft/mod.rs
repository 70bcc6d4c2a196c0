//! Fourier transforms and convolution.
//!
//! A block holds a [`tile`] of whole lines in shared memory. Each pass of a transform is [butterflies](butterfly) of
//! one radix that write where they read, so a thread holds one at a time, whatever the length. That leaves the
//! frequencies out of order, which costs nothing: the last pass stores each where it belongs.

pub mod butterfly;
pub mod convolve;
pub mod ends;
pub mod filter;
pub mod known;
pub mod real;
pub mod roots;
pub mod tile;
pub mod transform;

use warpmat_std::memory::{Offset, Ptr, Space, Writable};

use crate::{Complex, Real, Value};

/// Fused, unlike [`Value::times`].
#[inline]
fn product<F: Real>(a: Complex<F>, b: Complex<F>) -> Complex<F> {
    <Complex<F> as Value>::ZERO.plus_product(a, b)
}

/// Both parts in one access.
///
/// # Safety
/// As for [`Ptr::load_array`].
#[inline]
#[track_caller]
unsafe fn load<F: Real, S: Space>(from: Ptr<Complex<F>, S>, offset: impl Offset) -> Complex<F> {
    from.load_array::<1>(offset)[0]
}

/// # Safety
/// As for [`Ptr::store_array`].
#[inline]
#[track_caller]
unsafe fn store<F: Real, S: Writable>(
    to: Ptr<Complex<F>, S>,
    offset: impl Offset,
    value: Complex<F>,
) {
    to.store_array(offset, [value]);
}

/// Places an equal distance apart. Each is found from the last: multiples of the distance would be kept in registers for
/// the whole of a pass.
struct Stepper<P> {
    place: P,
    step: i64,
}

impl<T, S: Space> Stepper<Ptr<T, S>> {
    #[inline]
    fn new(place: Ptr<T, S>, step: i64) -> Self {
        Self { place, step }
    }

    #[inline]
    fn next(&mut self) -> Ptr<T, S> {
        let place = self.place;
        self.place = place.at(self.step);
        place
    }
}
