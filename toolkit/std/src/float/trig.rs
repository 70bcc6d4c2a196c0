//! Sine, cosine and tangent, all in registers.
//!
//! An angle is split into quarter turns and a rest within pi/4 of zero, where polynomials are
//! short. Modest angles subtract pi/2 in three parts (Cody and Waite); huge ones are multiplied by
//! just those bits of 2/pi that matter (Payne and Hanek).

use core::f64::consts;

use super::coefficients::{COS, FRAC_PI_2, SIN};
use super::format::{Format, Whole, parts};
use crate::target::fma_f64;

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

/// The 64 bits of [`TWO_OVER_PI`] from this one on.
#[inline(always)]
fn word_of_two_over_pi(first_bit: u32) -> u64 {
    let at = (first_bit as usize / 64).min(TWO_OVER_PI.len() - 2); // So that it cannot panic.
    let pair = u128::from(TWO_OVER_PI[at]) << 64 | u128::from(TWO_OVER_PI[at + 1]);
    (pair >> (64 - first_bit % 64)) as u64
}

/// The angle of `fraction / 2^128` quarter turns.
fn radians(fraction: u128) -> f64 {
    const PER_WORD: f64 = 1.0 / (1u128 << 64) as f64;
    const SPARE_BITS: u64 = u64::MAX >> f64::MANTISSA_DIGITS;
    let (high, low) = ((fraction >> 64) as u64, fraction as u64);
    let (head, tail) =
        ((high & !SPARE_BITS) as f64, (high & SPARE_BITS) as f64 + low as f64 * PER_WORD);
    let [first, second, _] = parts(&FRAC_PI_2);
    fma_f64(head, first, fma_f64(head, second, tail * first)) * PER_WORD
}

/// The quarter turns and the rest of an angle of 2^16 or more. It is called, as it is long and rare.
#[cold]
#[inline(never)]
fn reduce_huge(x: f64) -> (u32, f64) {
    const MANTISSA_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    const BIAS: u32 = f64::MAX_EXP as u32 - 1;
    if !x.is_finite() {
        return (0, f64::NAN);
    }
    let bits = x.abs().to_bits();
    let mantissa = u128::from(bits & ((1 << MANTISSA_BITS) - 1) | 1 << MANTISSA_BITS);
    // Earlier bits add only whole turns.
    let first_bit = (bits >> MANTISSA_BITS) as u32 + u64::BITS - 2 - BIAS - MANTISSA_BITS;
    let word = |i: u32| u128::from(word_of_two_over_pi(first_bit + 64 * i));
    // Quarter turns, with two bits before the point.
    let turns = ((mantissa * word(0)) << 64)
        .wrapping_add(mantissa * word(1))
        .wrapping_add((mantissa * word(2)) >> 64);
    let (quarters, fraction) = ((turns.wrapping_add(1 << 125) >> 126) as u32, (turns << 2) as i128);
    let rest = radians(fraction.unsigned_abs());
    let rest = if fraction < 0 { -rest } else { rest };
    if x < 0.0 { (quarters.wrapping_neg(), -rest) } else { (quarters, rest) }
}

/// The same for an `f32`. It is short, and a call would cost every kernel that has one many registers.
#[inline(always)]
fn reduce_huge_single(x: f32) -> (u32, f32) {
    const MANTISSA_BITS: u32 = f32::MANTISSA_DIGITS - 1;
    const BIAS: u32 = f32::MAX_EXP as u32 - 1;
    const RADIANS: f64 = consts::FRAC_PI_2 / (1u128 << 64) as f64;
    if !x.is_finite() {
        return (0, f32::NAN);
    }
    let bits = x.abs().to_bits();
    let mantissa = u64::from(bits & ((1 << MANTISSA_BITS) - 1) | 1 << MANTISSA_BITS);
    let first_bit = (bits >> MANTISSA_BITS) + u64::BITS - 2 - BIAS - MANTISSA_BITS;
    let below_word = (mantissa * (word_of_two_over_pi(first_bit + 64) >> 32)) >> 32;
    let turns = mantissa.wrapping_mul(word_of_two_over_pi(first_bit)).wrapping_add(below_word);
    let quarters = (turns.wrapping_add(1 << 61) >> 62) as u32;
    let rest = ((turns << 2) as i64 as f64 * RADIANS) as f32;
    if x < 0.0 { (quarters.wrapping_neg(), -rest) } else { (quarters, rest) }
}

#[inline(always)]
fn reduce_modest<F: Format>(x: F) -> (u32, F) {
    let quarters = Whole::nearest(x, F::of(consts::FRAC_2_PI));
    let ([first, second, third], back) = (parts(&FRAC_PI_2), -quarters.float());
    (quarters.int() as u32, back.mul_add(third, back.mul_add(second, back.mul_add(first, x))))
}

#[inline(always)]
fn reduce<F: Format>(x: F) -> (u32, F) {
    let modest = reduce_modest(x);
    if x.abs() >= F::either(65536.0, 1e9) {
        if const { size_of::<F>() == size_of::<f32>() } {
            let (quarters, rest) = reduce_huge_single(x.to_f64() as f32);
            return (quarters, F::of(rest.into()));
        }
        let (quarters, rest) = reduce_huge(x.to_f64());
        return (quarters, F::of(rest));
    }
    modest
}

/// The sine of so many quarter turns and a rest.
#[inline(always)]
fn sine<F: Format>(quarters: u32, rest: F) -> F {
    let (sin, cos) = (rest.odd_polynomial(&SIN), (rest * rest).polynomial(&COS));
    let value = if quarters & 1 == 0 { sin } else { cos };
    value.with_high(value.high() ^ (quarters << 30) as i32 & i32::MIN)
}

/// For an angle below 2^16. A zero may lose its sign.
#[inline(always)]
pub fn modest_sin_cos<F: Format>(x: F) -> (F, F) {
    let (quarters, rest) = reduce_modest(x);
    (sine(quarters, rest), sine(quarters.wrapping_add(1), rest))
}

#[inline(always)]
pub fn sin_cos<F: Format>(x: F) -> (F, F) {
    let (quarters, rest) = reduce(x);
    let sin = sine(quarters, rest);
    (if x == F::ZERO { x } else { sin }, sine(quarters.wrapping_add(1), rest))
}

pub fn sin<F: Format>(x: F) -> F {
    sin_cos(x).0
}

pub fn cos<F: Format>(x: F) -> F {
    sin_cos(x).1
}

pub fn tan<F: Format>(x: F) -> F {
    let (sin, cos) = sin_cos(x);
    let quotient = sin.over(cos);
    if x == F::ZERO { x } else { quotient }
}
