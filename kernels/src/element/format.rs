//! What the bits of an element stand for, so that kernels which go by size alone can still compute with them.

use warpmat_std::{bf16, f16};

use super::{Scalar, Value};

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Format {
    Unsigned,
    Signed,
    /// That of IEEE 754 with this size.
    Float,
    Bf16,
}

impl Format {
    /// The element with these `bits`, converted as by a cast.
    #[inline(always)]
    pub fn read<W: Scalar, U: Value>(self, bits: W) -> U {
        let unused = u32::BITS.saturating_sub(8 * size_of::<W>() as u32);
        match (self, size_of::<W>()) {
            (Self::Signed, 8) => bits.cast::<i64>().cast(),
            (Self::Signed, _) => (bits.cast::<i32>() << unused >> unused).cast(),
            (Self::Bf16, 2) => bf16::from_bits(bits.cast()).cast(),
            (Self::Float, 2) => f16::from_bits(bits.cast()).cast(),
            (Self::Float, 4) => f32::from_bits(bits.cast()).cast(),
            (Self::Float, 8) => f64::from_bits(bits.cast()).cast(),
            _ => bits.cast(),
        }
    }

    /// The nearest `f64`, and what that leaves of an integer.
    #[inline(always)]
    pub fn read_exactly<W: Scalar>(self, bits: W) -> [f64; 2] {
        let nearest: f64 = self.read(bits);
        if size_of::<W>() < size_of::<u64>() || matches!(self, Self::Float | Self::Bf16) {
            return [nearest, -0.0];
        }
        let low = bits.cast::<u32>();
        let high: f64 = self.read(bits.cast::<u64>() - u64::from(low));
        [nearest, high - nearest + f64::from(low)]
    }
}
