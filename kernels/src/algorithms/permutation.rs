//! A random permutation with no sort and no scratch, after Mitchell, Stokes, Frank and Holmes.
//!
//! A Feistel network with random keys permutes the numbers of so many bits. Each position goes through it again until it
//! lands in range, which permutes just those. A few positions would seldom land, so they take the order of where they first go.

use warpmat_std::prelude::*;

pub const THREADS: u32 = 256;
/// Each has a key.
pub const ROUNDS: usize = 12;
/// With narrower halves, some orders of a few elements would come up more often than others.
const FEWEST_BITS: u32 = 12;

#[inline]
fn hashed(half: u32, [first, second]: [u32; 2]) -> u32 {
    const GOLDEN: u32 = 0x9e37_79b9;
    let once = (half ^ first).wrapping_mul(GOLDEN);
    let twice = ((once ^ once >> 16).wrapping_add(second)).wrapping_mul(GOLDEN);
    twice ^ twice >> 15
}

/// # Safety
/// There must be a key for each round.
#[inline(always)]
unsafe fn enciphered(number: u64, bits: u32, keys: Global<[u32; 2]>) -> u64 {
    let (shift, masks) = (bits / 2, [bits / 2, bits - bits / 2].map(|bits| (1u32 << bits) - 1));
    let mut halves = [number as u32 & masks[0], (number >> shift) as u32];
    for round in 0..ROUNDS {
        // An exclusive or would give only even permutations.
        let side = round % 2;
        halves[side] =
            halves[side].wrapping_add(hashed(halves[1 - side], keys.load(round))) & masks[side];
    }
    u64::from(halves[1]) << shift | u64::from(halves[0])
}

/// Writes the first `count` numbers of a permutation of `len`, a thread for each.
///
/// # Safety
/// There must be room for them, no more than `len`, and a key for each round.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn permute_numbers(
    numbers: GlobalMut<u64>,
    count: u64,
    len: u64,
    keys: Global<[u32; 2]>,
) {
    let own = grid::thread_index();
    let bits = (u64::BITS - (len - 1).leading_zeros()).max(FEWEST_BITS);
    let mut number = enciphered(own, bits, keys);
    if len <= THREADS.into() {
        let all = shared![u64; THREADS];
        all.store(own, number);
        block::sync();
        number = (0..len).filter(|&other| all.load(other) < number).count() as u64;
    }
    if own < count {
        while number >= len {
            number = enciphered(number, bits, keys);
        }
        numbers.store(own, number);
    }
}
