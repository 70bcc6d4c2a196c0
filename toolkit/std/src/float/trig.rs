//! Sine, cosine and tangent, all in registers: `libm`'s need local memory for large angles.
//!
//! An angle is split into quarter turns and a rest within pi/4 of zero, where Taylor's series are
//! short. Modest angles subtract pi/2 in three parts (Cody and Waite); huge ones are multiplied by
//! just those bits of 2/pi that matter (Payne and Hanek).

use core::f64::consts::FRAC_PI_2;

use super::GpuFloat;

/// The bits of 2/pi, after 64 zeros.
static TWO_OVER_PI: [u64; 20] = [
    0x0000_0000_0000_0000,
    0xa2f9_836e_4e44_1529,
    0xfc27_57d1_f534_ddc0,
    0xdb62_9599_3c43_9041,
    0xfe51_63ab_debb_c561,
    0xb724_6e3a_424d_d2e0,
    0x0649_2eea_09d1_921c,
    0xfe1d_eb1c_b129_a73e,
    0xe882_35f5_2ebb_4484,
    0xe99c_7026_b45f_7e41,
    0x3991_d639_8353_39f4,
    0x9c84_5f8b_bdf9_283b,
    0x1ff8_97ff_de05_980f,
    0xef2f_118b_5a0a_6d1f,
    0x6d36_7ecf_27cb_09b7,
    0x4f46_3f66_9e5f_ea2d,
    0x7527_bac7_ebe5_f17b,
    0x3d07_39f7_8a52_92ea,
    0x6bfb_5fb1_1f8d_5d08,
    0x5603_3046_fc7b_6bab,
];

/// The quarter turns and the rest of a finite angle of 2^16 or more.
fn reduce_huge(x: f64) -> (u32, f64) {
    const MANTISSA_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    const BIAS: u32 = f64::MAX_EXP as u32 - 1;
    const PER_WORD: f64 = 1.0 / (1u128 << 64) as f64;
    let bits = x.abs().to_bits();
    let mantissa = u128::from(bits & ((1 << MANTISSA_BITS) - 1) | 1 << MANTISSA_BITS);
    // Earlier bits add only whole turns.
    let first_bit = (bits >> MANTISSA_BITS) as u32 + u64::BITS - 2 - BIAS - MANTISSA_BITS;
    let word = |i: usize| {
        let at = first_bit as usize / 64 + i;
        let pair = u128::from(TWO_OVER_PI[at]) << 64 | u128::from(TWO_OVER_PI[at + 1]);
        pair >> (64 - first_bit % 64) & u128::from(u64::MAX)
    };
    // Quarter turns, with two bits before the point.
    let turns = ((mantissa * word(0)) << 64)
        .wrapping_add(mantissa * word(1))
        .wrapping_add((mantissa * word(2)) >> 64);
    let (quarters, fraction) = ((turns.wrapping_add(1 << 125) >> 126) as u32, (turns << 2) as i128);
    let (high, low) = ((fraction.unsigned_abs() >> 64) as u64, fraction.unsigned_abs() as u64);
    let rest = (high as f64 + low as f64 * PER_WORD) * PER_WORD * FRAC_PI_2;
    let rest = if fraction < 0 { -rest } else { rest };
    if x < 0.0 { (quarters.wrapping_neg(), -rest) } else { (quarters, rest) }
}

/// The coefficient of `x^power` in the series of the sine or the cosine.
const fn coefficient(power: u32) -> f64 {
    if power < 2 { 1.0 } else { -coefficient(power - 2) / (power * (power - 1)) as f64 }
}

macro_rules! trigonometry {
    ($($module:ident: $float:ident, terms $terms:literal, modest $modest:literal, $pi_2_rest:expr;)*) => {$(
        pub mod $module {
            use core::$float::consts::{FRAC_2_PI, FRAC_PI_2};

            use super::{GpuFloat, coefficient, reduce_huge};

            /// The coefficients of the series from `x^power` on, the highest first.
            const fn series(power: u32) -> [$float; $terms] {
                let (mut series, mut term) = ([0.0; $terms], 0);
                while term < $terms {
                    series[$terms - 1 - term] = coefficient(power + 2 * term as u32) as $float;
                    term += 1;
                }
                series
            }

            fn reduce(x: $float) -> (u32, $float) {
                if x.abs() >= $modest && x.is_finite() {
                    let (quarters, rest) = reduce_huge(x.into());
                    return (quarters, rest as $float);
                }
                let quarters = GpuFloat::round_ties_even(x * FRAC_2_PI);
                let [second, third]: [$float; 2] = $pi_2_rest;
                let subtract = |rest, &part| GpuFloat::mul_add(-quarters, part, rest);
                (quarters as i32 as u32, [FRAC_PI_2, second, third].iter().fold(x, subtract))
            }

            pub fn sin_cos(x: $float) -> ($float, $float) {
                let (quarters, rest) = reduce(x);
                let square = rest * rest;
                let sum = |series: &[$float; $terms]| series.iter().fold(0.0, |sum, &term| GpuFloat::mul_add(sum, square, term));
                let sin = if x == 0.0 { x } else { GpuFloat::mul_add(sum(&const { series(3) }) * square, rest, rest) };
                let cos = GpuFloat::mul_add(sum(&const { series(2) }), square, 1.0);
                let (sin, cos) = if quarters & 1 == 0 { (sin, cos) } else { (cos, -sin) };
                if quarters & 2 == 0 { (sin, cos) } else { (-sin, -cos) }
            }

            pub fn sin(x: $float) -> $float {
                sin_cos(x).0
            }

            pub fn cos(x: $float) -> $float {
                sin_cos(x).1
            }

            pub fn tan(x: $float) -> $float {
                let (sin, cos) = sin_cos(x);
                sin / cos
            }
        }
    )*};
}

trigonometry! {
    single: f32, terms 5, modest 65536.0, [-4.371139e-08, -1.7151245e-15];
    double: f64, terms 8, modest 1e9, [6.123233995736766e-17, -1.4973849048591698e-33];
}
