//! A sparse matrix times a vector: the sum of each segment, whose elements are the products.

use warpmat_std::memory::Hint;
use warpmat_std::prelude::*;

use super::Entries;
use crate::Real;
use crate::algorithms::segments::balance::{CHUNK, Reader, Reduction, THREADS, reduce_segments};
use crate::array::from_fn;
use crate::ops::reducers::{Accumulated, Sum};

/// The elements of the vector that a thread has in flight.
const BATCH: usize = 8;
/// Those of `f64` then leave an H100 a third of its cache for the vector.
const BLOCKS: u32 = 5;

struct Products<T> {
    entries: Entries<T>,
    vector: Global<T>,
    step: i64,
}

/// All of a thread's columns are fetched at once, as each gather must wait for its own.
impl<T: Real> Reader<T> for Products<T> {
    type Pending = [u32; CHUNK as usize];

    #[inline(always)]
    fn start(&self, first: u64, left: u32) -> Self::Pending {
        let columns = self.entries.columns.at(first);
        from_fn(|stripe| match stripe as u32 * THREADS {
            // SAFETY: the tile has `left` entries from the first on.
            place if place < left => unsafe { columns.load_with(place, Hint::Streaming) },
            _ => 0,
        })
    }

    #[inline(always)]
    unsafe fn finish(&self, columns: Self::Pending, first: u64, left: u32, to: Shared<T>) {
        let (values, left) = (self.entries.values.at(first), thread::opaque(left));
        for batch in 0..columns.len().div_ceil(BATCH) {
            let stripe = |turn: usize| (batch * BATCH + turn).min(columns.len() - 1);
            let place = |turn: usize| (batch * BATCH + turn) as u32 * THREADS;
            let is_present =
                |turn: usize| batch * BATCH + turn < columns.len() && place(turn) < left;
            let factors: [[T; 2]; BATCH] = from_fn(|turn| match is_present(turn) {
                true => [
                    values.load_with(place(turn), Hint::Streaming),
                    self.vector.load(i64::from(columns[stripe(turn)]) * self.step),
                ],
                false => [T::ZERO; 2],
            });
            for turn in 0..BATCH {
                if is_present(turn) {
                    to.store(place(turn), factors[turn][0] * factors[turn][1]);
                }
            }
        }
    }
}

/// # Safety
/// As for [`reduce_segments`], with an entry for each element. The vector must have an element, `step` apart, for each of
/// their columns, and `output` room for each row.
#[kernel(unlisted, threads = THREADS, min_blocks = BLOCKS)]
pub unsafe fn multiply_sparse_vector<T: Real + Accumulated>(
    entries: Entries<T>,
    vector: Global<T>,
    step: i64,
    output: GlobalMut<T>,
    job: Reduction<T::Total>,
) {
    let products = Products { entries, vector, step };
    reduce_segments(job, Sum::<T>::TOTAL, products, |row, _, sum| {
        output.store(row, T::from_f64(sum))
    });
}
