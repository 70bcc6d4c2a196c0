//! Seeded inputs, made on all cores. Each value depends on its seed and place alone.

use rayon::prelude::*;

/// Elements that one core fills or checks at a go.
pub(super) const CHUNK: usize = 1 << 16;

/// `value(0)` to `value(len - 1)`.
pub fn tabulate<T: Clone + Default + Send>(
    len: usize,
    value: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let mut values = vec![T::default(); len];
    let chunks = values.par_chunks_mut(CHUNK).enumerate();
    chunks.for_each(|(chunk, slots)| {
        for (offset, slot) in slots.iter_mut().enumerate() {
            *slot = value(chunk * CHUNK + offset);
        }
    });
    values
}

/// Uniform in `[0, 1)`.
pub fn uniform_f32(len: usize, seed: u64) -> Vec<f32> {
    const BITS: u32 = f32::MANTISSA_DIGITS;
    tabulate(len, |i| (random_bits(seed, i) >> (64 - BITS)) as u32 as f32 / (1u32 << BITS) as f32)
}

/// Uniform in `[0, 1)`.
pub fn uniform_f64(len: usize, seed: u64) -> Vec<f64> {
    tabulate(len, |i| random_fraction(seed, i))
}

/// Uniform in `0..below`, as any type of integer that holds them.
pub fn integers<T>(len: usize, below: usize, seed: u64) -> Vec<T>
where
    T: Clone + Default + Send + TryFrom<usize>,
{
    tabulate(len, |i| {
        let value = T::try_from(random_below(below, seed, i));
        value.unwrap_or_else(|_| panic!("the type cannot hold every integer below {below}"))
    })
}

/// How long segments are. The peers draw their own lengths from the same distributions.
#[derive(Clone, Copy, Debug)]
pub enum Lengths {
    /// 0 to 16.
    Short,
    /// 500 to 1500.
    Medium,
    /// Pareto with shape 1.1, from 4 to 2^24.
    PowerLaw,
    /// One of half of all elements, then 0 to 256.
    Giant,
}

/// Offsets from 0 to `total`. The last segment is cut short.
pub fn segment_offsets(total: usize, lengths: Lengths) -> Vec<usize> {
    /// Heavy tails make the count vary with the seed. This one gives about as many as the peers get.
    const SEED: u64 = 0;
    let length = |i| match lengths {
        Lengths::Short => random_below(17, SEED, i),
        Lengths::Medium => 500 + random_below(1001, SEED, i),
        Lengths::PowerLaw => {
            let pareto = (1.0 - random_fraction(SEED, i)).powf(-1.0 / 1.1);
            ((4.0 * pareto) as usize).min(1 << 24)
        }
        Lengths::Giant if i == 0 => total / 2,
        Lengths::Giant => random_below(257, SEED, i),
    };
    let mut offsets = vec![0];
    let mut end = 0;
    while end < total {
        end = total.min(end + length(offsets.len() - 1));
        offsets.push(end);
    }
    offsets
}

#[inline]
pub(super) fn random_below(below: usize, seed: u64, index: usize) -> usize {
    ((u128::from(random_bits(seed, index)) * below as u128) >> 64) as usize
}

#[inline]
fn random_fraction(seed: u64, index: usize) -> f64 {
    const BITS: u32 = f64::MANTISSA_DIGITS;
    (random_bits(seed, index) >> (64 - BITS)) as f64 / (1u64 << BITS) as f64
}

/// SplitMix64, which can jump to any place. Seeds start 2^40 places apart.
#[inline]
fn random_bits(seed: u64, index: usize) -> u64 {
    let place = (seed << 40).wrapping_add(index as u64 + 1);
    let z = place.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}
