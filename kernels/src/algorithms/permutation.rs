//! A random permutation with no sort and no scratch, after Mitchell, Stokes, Frank and Holmes.
//!
//! A Feistel network with random keys permutes the numbers of so many bits. Each position goes through it again until it
//! lands in range, which permutes just those.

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
    if own >= count {
        return;
    }
    let bits = (u64::BITS - (len - 1).leading_zeros()).max(FEWEST_BITS);
    let (shift, masks) = (bits / 2, [bits / 2, bits - bits / 2].map(|bits| (1u32 << bits) - 1));
    let mut halves = [own as u32 & masks[0], (own >> shift) as u32];
    let number = loop {
        for round in 0..ROUNDS {
            // An exclusive or would give only even permutations.
            let side = round % 2;
            halves[side] =
                halves[side].wrapping_add(hashed(halves[1 - side], keys.load(round))) & masks[side];
        }
        let number = u64::from(halves[1]) << shift | u64::from(halves[0]);
        if number < len {
            break number;
        }
    };
    numbers.store(own, number);
}
