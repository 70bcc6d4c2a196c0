//! Seeded test data.

use fastrand::Rng;
use warpmat::Element;

/// An element that tests can draw and compare.
pub trait Sample: Element {
    /// Floats lie in [-1, 1); integers within 100 of zero.
    fn draw(rng: &mut Rng) -> Self;
    fn to_f64(self) -> f64;
}

macro_rules! samples {
    ($($element:ty: |$rng:ident| $draw:expr, $via:ty;)*) => {$(
        impl Sample for $element {
            fn draw($rng: &mut Rng) -> Self {
                $draw
            }
            fn to_f64(self) -> f64 {
                self as $via as f64
            }
        }
    )*};
}

samples! {
    f32: |rng| rng.f32() * 2.0 - 1.0, f64;
    f64: |rng| rng.f64() * 2.0 - 1.0, f64;
    i8: |rng| rng.i8(-100..=100), i64;
    i16: |rng| rng.i16(-100..=100), i64;
    i32: |rng| rng.i32(-100..=100), i64;
    i64: |rng| rng.i64(-100..=100), i64;
    u32: |rng| rng.u32(..=100), u64;
    u64: |rng| rng.u64(..=100), u64;
    u16: |rng| rng.u16(..=100), u64;
    u8: |rng| rng.u8(..=100), u64;
    bool: |rng| rng.bool(), u64;
}

pub fn values<T: Sample>(len: usize, seed: u64) -> Vec<T> {
    let mut rng = Rng::with_seed(seed);
    (0..len).map(|_| T::draw(&mut rng)).collect()
}

/// Each edge with the sizes just below and above it.
pub fn around(edges: &[usize]) -> Vec<usize> {
    edges.iter().flat_map(|&edge| edge.saturating_sub(1)..=edge + 1).collect()
}

/// Every index into `shape`, in row-major order.
pub fn positions(shape: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    (0..shape.iter().product()).map(move |mut flat: usize| {
        let mut position = vec![0; shape.len()];
        for (index, len) in position.iter_mut().zip(shape).rev() {
            (*index, flat) = (flat % len, flat / len);
        }
        position
    })
}

/// Calls a generic function, which returns a `Result`, with every element type.
macro_rules! each_element {
    ($function:ident($($argument:expr),*)) => {
        $crate::common::for_each_element!($function($($argument),*): f32, f64, i8, i16, i32, i64, u32, u64, u16, u8, bool)
    };
    ($function:ident $arguments:tt: $($element:ty),*) => {
        $($function::<$element> $arguments?;)*
    };
}
pub(crate) use each_element as for_each_element;
