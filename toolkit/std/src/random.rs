//! Random numbers by Philox4x32-10, from Salmon and others, "Parallel random numbers: as easy as
//! 1, 2, 3" (2011).
//!
//! Philox turns a counter into random bits, so a [`Generator`] costs nothing to make and keeps
//! nothing in memory. Make one for each item of work, not for each thread, and the numbers will
//! not depend on the shape of the launch.
//!
//! ```
//! use warpmat_std::random::Generator;
//!
//! let (seed, stream, chain) = (42, 0, 7);
//! let mut generator = Generator::new(seed, stream, chain);
//! let step: f64 = generator.normal();
//! let is_accepted = generator.uniform::<f64>() < 0.25;
//! ```

use core::f32::consts::{LN_2, PI};
use core::f64::consts::FRAC_PI_4;

use crate::{GpuFloat, Pack, approx};

/// The 128 random bits that belong to `counter` under `key`.
#[inline(always)]
pub fn philox4x32_10(mut counter: [u32; 4], mut key: [u32; 2]) -> [u32; 4] {
    const ROUNDS: u32 = 10;
    const MULTIPLIERS: [u64; 2] = [0xd251_1f53, 0xcd9e_8d57];
    const KEY_STEPS: [u32; 2] = [0x9e37_79b9, 0xbb67_ae85];
    for _ in 0..ROUNDS {
        let [low0, high0] = split(MULTIPLIERS[0] * u64::from(counter[0]));
        let [low1, high1] = split(MULTIPLIERS[1] * u64::from(counter[2]));
        counter = [high1 ^ counter[1] ^ key[0], low1, high0 ^ counter[3] ^ key[1], low0];
        key = [key[0].wrapping_add(KEY_STEPS[0]), key[1].wrapping_add(KEY_STEPS[1])];
    }
    counter
}

#[inline(always)]
fn split(word: u64) -> [u32; 2] {
    [word as u32, (word >> 32) as u32]
}

#[inline(always)]
fn join(bits: [u32; 4]) -> [u64; 2] {
    let word = |low: usize| u64::from(bits[low]) | u64::from(bits[low + 1]) << 32;
    [word(0), word(2)]
}

/// A sequence of 2^32 draws. Those of different seeds, streams or items are independent.
#[derive(Clone, Debug)]
pub struct Generator {
    key: [u32; 2],
    /// The item, in two words, then the draw, then the stream.
    counter: [u32; 4],
}

impl Generator {
    /// The start of the sequence for one item of work.
    #[inline(always)]
    pub fn new(seed: u64, stream: u32, item: u64) -> Self {
        let [low, high] = split(item);
        Self { key: split(seed), counter: [low, high, 0, stream] }
    }

    /// 128 random bits: one draw.
    #[inline(always)]
    pub fn bits(&mut self) -> [u32; 4] {
        let bits = philox4x32_10(self.counter, self.key);
        self.counter[2] = self.counter[2].wrapping_add(1);
        bits
    }

    /// A number from 0 up to, but not including, 1.
    #[inline(always)]
    pub fn uniform<T: RandomFloat>(&mut self) -> T {
        self.uniforms()[0]
    }

    /// Four `f32` or two `f64` like [`uniform`](Self::uniform), from one draw.
    #[inline(always)]
    pub fn uniforms<T: RandomFloat>(&mut self) -> Pack<T> {
        T::uniforms(self.bits())
    }

    /// A normal number of mean 0 and standard deviation 1.
    #[inline(always)]
    pub fn normal<T: RandomFloat>(&mut self) -> T {
        self.normals()[0]
    }

    /// Four `f32` or two `f64` like [`normal`](Self::normal), from one draw.
    #[inline(always)]
    pub fn normals<T: RandomFloat>(&mut self) -> Pack<T> {
        T::normals(self.bits())
    }

    /// An integer from 0 to `max`, both included, each exactly as likely.
    #[inline(always)]
    pub fn integer(&mut self, max: u64) -> u64 {
        self.integers(max)[0]
    }

    /// Two like [`integer`](Self::integer), nearly always from one draw.
    #[inline(always)]
    pub fn integers(&mut self, max: u64) -> Pack<u64> {
        let [mut first, mut second] = Scaled::pair(self.bits(), max);
        // This spares nearly every draw the division that tells for sure.
        if (first.fraction <= max) | (second.fraction <= max) {
            let unfair =
                max.wrapping_add(1).wrapping_neg().checked_rem(max.wrapping_add(1)).unwrap_or(0);
            while (first.fraction < unfair) | (second.fraction < unfair) {
                let new = Scaled::pair(self.bits(), max);
                let kept = |old: Scaled, new| if old.fraction < unfair { new } else { old };
                (first, second) = (kept(first, new[0]), kept(second, new[1]));
            }
        }
        Pack::from_fn(|i| if i == 0 { first.whole } else { second.whole })
    }
}

/// Lemire's method: a word scaled into `0..=max`, which is fair unless its fraction is one of the least few.
#[derive(Clone, Copy)]
struct Scaled {
    whole: u64,
    fraction: u64,
}

impl Scaled {
    #[inline(always)]
    fn pair(bits: [u32; 4], max: u64) -> [Self; 2] {
        let words = join(bits).map(u128::from);
        // Multiplications bound the speed, and a short range takes half as many.
        let products = match u32::try_from(max.saturating_add(1)).map(crate::thread::opaque) {
            Ok(choices) => words.map(|word| word * u128::from(choices)),
            Err(_) => words.map(|word| word * u128::from(max) + word),
        };
        products.map(|product| Self { whole: (product >> 64) as u64, fraction: product as u64 })
    }
}

/// `f32` or `f64`. It is sealed.
pub trait RandomFloat: sealed::FromBits {}
impl RandomFloat for f32 {}
impl RandomFloat for f64 {}

mod sealed {
    use crate::Pack;

    pub trait FromBits: Copy {
        fn uniforms(bits: [u32; 4]) -> Pack<Self>;
        /// By Box and Muller: a radius and an angle give two numbers.
        fn normals(bits: [u32; 4]) -> Pack<Self>;
    }
}

impl sealed::FromBits for f32 {
    #[inline(always)]
    fn uniforms(bits: [u32; 4]) -> Pack<f32> {
        Pack::from_fn(|i| (bits[i] >> (32 - f32::MANTISSA_DIGITS)) as f32 * (f32::EPSILON / 2.0))
    }

    /// All 32 bits go into the radius, so the tails reach 6.7.
    #[inline(always)]
    fn normals(bits: [u32; 4]) -> Pack<f32> {
        const STEP: f32 = 1.0 / (1u64 << 32) as f32;
        let pair = |first: usize| {
            let log2 = approx::log2(GpuFloat::mul_add(bits[first] as f32, STEP, STEP / 2.0));
            let radius = approx::sqrt(log2.abs() * (2.0 * LN_2));
            let angle = bits[first + 1] as i32 as f32 * (2.0 * PI * STEP);
            [radius * approx::cos(angle), radius * approx::sin(angle)]
        };
        let pairs = [pair(0), pair(2)];
        Pack::from_fn(|i| pairs[i / 2][i % 2])
    }
}

impl sealed::FromBits for f64 {
    #[inline(always)]
    fn uniforms(bits: [u32; 4]) -> Pack<f64> {
        let words = join(bits);
        Pack::from_fn(|i| (words[i] >> (64 - f64::MANTISSA_DIGITS)) as f64 * (f64::EPSILON / 2.0))
    }

    /// The angle is drawn within a quarter of the circle, and two spare bits choose the quarter.
    #[inline(always)]
    fn normals(bits: [u32; 4]) -> Pack<f64> {
        let uniforms = Self::uniforms(bits);
        let radius = GpuFloat::sqrt(-2.0 * GpuFloat::ln(1.0 - uniforms[0]));
        let sine = small_sine((2.0 * uniforms[1] - 1.0) * FRAC_PI_4);
        let cosine = GpuFloat::sqrt(GpuFloat::mul_add(-sine, sine, 1.0));
        let radius = if bits[2] & 1 == 0 { radius } else { -radius };
        let pair = if bits[2] & 2 == 0 { [cosine, sine] } else { [sine, cosine] };
        Pack::from_fn(|i| radius * pair[i])
    }
}

/// Taylor's series, which is exact to rounding within an eighth of a turn.
#[inline(always)]
fn small_sine(angle: f64) -> f64 {
    const TERMS: u32 = 8;
    let mut series = 1.0;
    for done in 0..TERMS {
        let power = 2 * (TERMS - done);
        let ratio = -1.0 / f64::from(power * (power + 1));
        series = GpuFloat::mul_add(angle * angle * ratio, series, 1.0);
    }
    angle * series
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_small_sine_is_exact_to_rounding() {
        for angle in (-100..=100).map(|step| f64::from(step) / 100.0 * FRAC_PI_4) {
            assert!((small_sine(angle) - angle.sin()).abs() <= f64::EPSILON, "{angle}");
        }
    }

    #[test]
    fn extreme_bits_give_finite_numbers_in_range() {
        use sealed::FromBits;
        for bits in [[0; 4], [u32::MAX; 4]] {
            assert!(f32::uniforms(bits).iter().all(|x| (0.0..1.0).contains(x)));
            assert!(f64::uniforms(bits).iter().all(|x| (0.0..1.0).contains(x)));
            assert!(f32::normals(bits).iter().all(|x| x.is_finite()));
            assert!(f64::normals(bits).iter().all(|x| x.is_finite()));
        }
    }
}
