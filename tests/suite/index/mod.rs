//! Indexing by arrays and masks.

mod bins;
mod gather;
mod huge;
mod mask;
mod replay;
mod scatter;
mod trusted;

use fastrand::Rng;

/// `count` indices into an axis of length `len`, half of them from the back.
fn indices(count: usize, len: usize, seed: u64) -> Vec<i64> {
    let mut rng = Rng::with_seed(seed);
    (0..count).map(|_| rng.i64(-(len as i64)..len as i64)).collect()
}

/// The position that an index in range means.
fn position(index: i64, len: usize) -> usize {
    index.rem_euclid(len as i64) as usize
}
