//! Sums and products of integers, which wrap at 64 bits.

use core::marker::PhantomData;

use super::{Batch, Reducer};
use crate::Scalar;

macro_rules! wrapping {
    ($(#[$doc:meta])* $name:ident, $neutral:literal, $join:path) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $name<T>(PhantomData<T>);

        impl<T: Scalar> Reducer for $name<T> {
            type Item = T;
            type State = u64;
            type Output = u64;

            #[inline]
            fn identity(&self) -> u64 {
                $neutral
            }

            #[inline]
            fn fold<const N: usize>(
                &self,
                state: u64,
                batch: Batch<T, N>,
                _: impl Fn(u32) -> u64,
            ) -> u64 {
                $join(state, batch.tree($neutral, T::cast, $join))
            }

            #[inline]
            fn merge(&self, earlier: u64, later: u64) -> u64 {
                $join(earlier, later)
            }

            #[inline]
            fn finish(&self, state: u64, _: u64) -> u64 {
                state
            }
        }
    };
}

wrapping! {
    /// The sum. That of signed elements has the bits of an `i64`.
    IntegerSum, 0, u64::wrapping_add
}
wrapping! {
    /// The product. That of signed elements has the bits of an `i64`.
    IntegerProduct, 1, u64::wrapping_mul
}
