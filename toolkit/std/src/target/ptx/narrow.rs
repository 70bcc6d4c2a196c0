//! The floats of 16 bits. On the host they are those of the crate `half`, which converts them bit by
//! bit. These have the same names, layout and results, and use the GPU's own conversions.

#![allow(non_camel_case_types, missing_docs, reason = "they mirror the crate `half`")]

use core::arch::asm;
use core::cmp::Ordering;
use core::ops;

macro_rules! narrow_float {
    ($name:ident, $fraction_bits:literal) => {
        #[derive(Clone, Copy, Debug, Default)]
        #[repr(transparent)]
        pub struct $name(u16);

        impl $name {
            const SIGN: u16 = 1 << 15;
            pub const ZERO: Self = Self(0);
            pub const NEG_ZERO: Self = Self(Self::SIGN);
            pub const ONE: Self = Self(Self::INFINITY.0 >> 1 & Self::INFINITY.0);
            pub const EPSILON: Self = Self(Self::ONE.0 - ($fraction_bits << $fraction_bits));
            pub const INFINITY: Self = Self(!Self::SIGN >> $fraction_bits << $fraction_bits);
            pub const NEG_INFINITY: Self = Self(Self::INFINITY.0 | Self::SIGN);
            pub const NAN: Self = Self(Self::INFINITY.0 | 1 << ($fraction_bits - 1));

            pub const fn from_bits(bits: u16) -> Self {
                Self(bits)
            }

            pub const fn to_bits(self) -> u16 {
                self.0
            }

            pub fn is_nan(self) -> bool {
                self.to_f32().is_nan()
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.to_f32() == other.to_f32()
            }
        }

        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                self.to_f32().partial_cmp(&other.to_f32())
            }
        }

        impl ops::Neg for $name {
            type Output = Self;

            fn neg(self) -> Self {
                Self(self.0 ^ Self::SIGN)
            }
        }

        narrow_float!(@operators $name: Add add, Sub sub, Mul mul, Div div);
    };
    (@operators $name:ident: $($operator:ident $method:ident),*) => {$(
        impl ops::$operator for $name {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self::from_f32(ops::$operator::$method(self.to_f32(), other.to_f32()))
            }
        }
    )*};
}
narrow_float!(f16, 10);
narrow_float!(bf16, 7);

impl f16 {
    pub fn from_f32(value: f32) -> Self {
        let bits;
        // SAFETY: a conversion between registers.
        unsafe {
            asm!("cvt.rn.f16.f32 {}, {};", out(reg16) bits, in(reg32) value, options(pure, nomem, nostack))
        };
        Self(bits)
    }

    pub fn to_f32(self) -> f32 {
        let value;
        // SAFETY: as above.
        unsafe {
            asm!("cvt.f32.f16 {}, {};", out(reg32) value, in(reg16) self.0, options(pure, nomem, nostack))
        };
        value
    }
}

/// It is the upper half of an `f32`.
impl bf16 {
    pub fn from_f32(value: f32) -> Self {
        const JUST_UNDER_HALF: u32 = 0x7fff;
        let bits = value.to_bits();
        let rounded = bits.wrapping_add(JUST_UNDER_HALF + (bits >> 16 & 1));
        if value.is_nan() { Self::NAN } else { Self((rounded >> 16) as u16) }
    }

    pub fn to_f32(self) -> f32 {
        f32::from_bits(u32::from(self.0) << 16)
    }
}
