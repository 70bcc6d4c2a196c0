//! How a block shares out a band of a triangle's rows, which it takes a square at a time.

use warpmat_std::prelude::*;

use super::substitute::largest_side;

/// The neighbouring lanes that share a row. A warp then reads runs of neighbours in either storage order.
pub const LANES: u32 = 4;
pub const MAX_TERMS: usize = terms::<f64>();
pub const MAX_OWN_ROWS: usize = own_rows::<f64>();

/// The rows of a band.
pub const fn band_rows<T>() -> u32 {
    largest_side::<T>()
}

/// The elements of a square that a thread holds.
pub const fn terms<T>() -> usize {
    (band_rows::<T>() / LANES) as usize
}

/// This thread's row of a square, and its first column. Its others are [`LANES`] apart.
pub fn place() -> (u32, u32) {
    (thread::thread_idx_x() / LANES, thread::thread_idx_x() % LANES)
}

/// The rows that a lane holds when one warp has them all.
pub const fn own_rows<T>() -> usize {
    (band_rows::<T>() / WARP_SIZE) as usize
}

/// The `i`th of those, or again the first if there is only one. They are neighbours, so that a lane
/// finds them all between two shuffles.
pub fn own_row<T>(i: usize) -> u32 {
    warp::lane_id() * own_rows::<T>() as u32 + (i % own_rows::<T>()) as u32
}
