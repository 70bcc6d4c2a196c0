//! Gathers much of each long row of the source, as in choosing a matrix's columns.
//!
//! A block copies one row into shared memory, in order, and picks from it there. So global memory
//! sees no scattered access at all.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::gather::Gather;

pub const THREADS: u32 = 512;
const ITEMS: usize = 4;

/// The innermost axis of the result, which the plan's indexer leaves out.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Picks {
    pub len: u32,
    pub target_stride: i64,
    pub index_stride: i64,
}

/// # Safety
/// The plan must be [valid](Gather), with a block for each row, and dynamic
/// shared memory for the whole indexed axis.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn gather_staged<W: Copy>(plan: Gather, picks: Picks) {
    let staged = shared::dynamic::<W>();
    let [to, from, at] = plan.indexer.offsets_u32(block::index());
    let (target, source) = (plan.target.cast::<W>().at(to), plan.source.cast::<W>().at(from));

    let mut position = thread::thread_idx_x();
    while position < plan.lookup.axis_len as u32 {
        let element = source.at(i64::from(position) * plan.stride);
        shared::copy_async(staged.at(position), element, size_of::<W>() as u32);
        position += THREADS;
    }
    shared::commit_copies();
    shared::wait_for_copies::<0>();
    block::sync();

    let done = u64::from(block::index()) * u64::from(picks.len);
    let mut first = thread::thread_idx_x();
    while first < picks.len {
        let pick = |item: usize| first + item as u32 * THREADS;
        let offsets: [i64; ITEMS] =
            from_fn(|item| at + i64::from(pick(item).min(picks.len - 1)) * picks.index_stride);
        let positions = plan.lookup.positions(offsets, |item| done + u64::from(pick(item)));
        let values = positions.map(|position| staged.load(position));
        for item in 0..ITEMS {
            if pick(item) < picks.len {
                target.store(i64::from(pick(item)) * picks.target_stride, values[item]);
            }
        }
        first += THREADS * ITEMS as u32;
    }
}
