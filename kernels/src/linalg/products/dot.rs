//! One thread's inner product.

use core::array::from_fn;

use warpmat_std::prelude::*;

use crate::Field;

/// Evenly spaced elements.
pub struct Run<T> {
    next: Global<T>,
    stride: i64,
}

impl<T: Field> Run<T> {
    pub fn new(first: GlobalMut<T>, stride: i64) -> Self {
        Self { next: first.read_only(), stride }
    }

    /// The next `count` elements, and zeros after them.
    ///
    /// # Safety
    /// The run must have that many more, which this launch does not write.
    unsafe fn take<const ITEMS: usize>(&mut self, count: u32) -> [T; ITEMS] {
        from_fn(|i| {
            let value = if (i as u32) < count { self.next.load(0) } else { T::ZERO };
            self.next = self.next.at(self.stride);
            value
        })
    }
}

/// The sum of the first `terms` products, `ITEMS` at a time. Without `x`, the sum of `a`.
///
/// # Safety
/// Each run must have that many elements, which this launch does not write.
pub unsafe fn dot<T: Field, const ITEMS: usize>(
    mut a: Run<T>,
    mut x: Option<Run<T>>,
    mut terms: i64,
) -> T {
    let mut sum = T::ZERO;
    while terms > 0 {
        let count = terms.min(ITEMS as i64) as u32;
        let (a, x) =
            (a.take::<ITEMS>(count), x.as_mut().map_or([T::ONE; ITEMS], |x| x.take(count)));
        sum = sum.plus((0..ITEMS).fold(T::ZERO, |sum, i| sum.plus_product(a[i], x[i])));
        terms -= ITEMS as i64;
    }
    sum
}
