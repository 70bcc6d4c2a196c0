//! Cuts lengths into radices, or into lengths that a block holds.

use warpmat_kernels::fft::tile::MOST_PASSES;
use warpmat_kernels::fft::transform::RADICES;

/// Whether the radices can make up `len`.
pub(super) fn is_smooth(len: usize) -> bool {
    let without = |mut rest: usize, &radix: &usize| {
        while rest.is_multiple_of(radix) {
            rest /= radix;
        }
        rest
    };
    RADICES.iter().fold(len, without) == 1
}

/// As few of the ascending `factors` as make up `len`, as even as can be, and the largest first.
pub(super) fn split(len: usize, factors: &[usize]) -> Option<Vec<usize>> {
    (0..=MOST_PASSES as u32).find_map(|count| split_into(len, count, factors))
}

fn split_into(len: usize, count: u32, factors: &[usize]) -> Option<Vec<usize>> {
    if count == 0 {
        return (len == 1).then(Vec::new);
    }
    let too_small = factors.partition_point(|factor| factor.saturating_pow(count) < len);
    (too_small..factors.len()).filter(|&at| len.is_multiple_of(factors[at])).find_map(|at| {
        let mut rest = split_into(len / factors[at], count - 1, &factors[..=at])?;
        rest.insert(0, factors[at]);
        Some(rest)
    })
}

/// The least length to pad to that is 4, 5 or 6 times a power of two.
pub(super) fn fast_len(least: usize) -> usize {
    let power = least.next_power_of_two();
    [power / 8 * 5, power / 8 * 6].into_iter().find(|&len| len >= least).unwrap_or(power)
}

/// The same for a filter, whose radices make up each such length in two passes or more.
pub(super) fn filter_len(least: usize) -> usize {
    const SHORTEST: usize = 32;
    fast_len(least.max(SHORTEST))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_takes_the_fewest_and_most_even_passes() {
        let cases: [(usize, &[usize]); 5] =
            [(1, &[]), (13, &[13]), (384, &[8, 8, 6]), (1000, &[10; 3]), (1024, &[16, 8, 8])];
        for (len, radices) in cases {
            assert_eq!(split(len, RADICES).unwrap(), radices);
        }
        assert_eq!((split(34, RADICES), is_smooth(34), is_smooth(30030)), (None, false, true));
    }

    #[test]
    fn a_filter_has_the_radices_for_every_padded_length() {
        for least in 1..=1 << 14 {
            let len = filter_len(least);
            assert!(len >= least && 3 * len <= 4 * least.max(24), "{least} is padded to {len}");
            assert!(split(len, warpmat_kernels::fft::filter::RADICES).is_some(), "{len}");
        }
    }
}
