//! What the iterative solvers share. Their scalars stay on the device: the last block to finish a sum works out what
//! follows from it. Once a solver has stopped, its launches change nothing, so the host may look as seldom as it likes.

use warpmat_std::prelude::*;

use crate::array::from_fn;

pub const THREADS: u32 = 256;
/// The elements of each vector that a thread has in flight.
pub const BATCH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub enum Status {
    Running = 0,
    Converged,
    NotPositiveDefinite,
    NotFinite,
}

/// All zero at the start. `S` is the solver's own numbers.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Progress<S> {
    pub status: Status,
    /// The last step that counted. Step 0 only sets out.
    pub steps: u64,
    pub scalars: S,
}

/// One launch of a solver. It is valid with a counter, and room for the sums of each block.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Turn<S> {
    pub progress: GlobalMut<Progress<S>>,
    pub counter: GlobalMut<u32>,
    pub sums: GlobalMut<[f64; 2]>,
    pub step: u64,
    /// The norm of the residual at which to stop.
    pub goal: f64,
}

/// Visits this thread's share of `len` elements with what `load` gives for each, and adds up what `visit` returns.
#[inline(always)]
pub fn sweep<V: Copy>(
    len: u64,
    load: impl Fn(u64) -> V,
    visit: impl Fn(u64, V) -> [f64; 2],
) -> [f64; 2] {
    let (mut start, step, mut sums) = (grid::thread_index(), grid::thread_count(), [0.0; 2]);
    while start < len {
        let index = |turn: usize| start + turn as u64 * step;
        let loaded: [V; BATCH] =
            from_fn(|turn| load(if index(turn) < len { index(turn) } else { start }));
        for turn in 0..BATCH {
            if index(turn) < len {
                sums = added(sums, visit(index(turn), loaded[turn]));
            }
        }
        start = index(BATCH);
    }
    sums
}

fn added(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0] + b[0], a[1] + b[1]]
}

impl<S: Copy> Turn<S> {
    /// Adds up the threads' `sums`, and has one thread `conclude` the new progress from them.
    ///
    /// # Safety
    /// Every thread of a valid launch must call it.
    pub unsafe fn conclude(&self, sums: [f64; 2], conclude: impl FnOnce([f64; 2]) -> Progress<S>) {
        let (thread, blocks) = (thread::thread_idx_x(), thread::grid_dim_x());
        let mut sums = block::reduce(sums, [0.0; 2], added);
        if blocks > 1 {
            if thread == 0 {
                self.sums.store(block::index(), sums);
            }
            if !grid::is_last_to_arrive(self.counter, blocks) {
                return;
            }
            let of_blocks = crate::array::every(thread, blocks, THREADS)
                .map(|block| self.sums.load_from_l2(block));
            sums = block::reduce(of_blocks.fold([0.0; 2], added), [0.0; 2], added);
        }
        if thread == 0 {
            self.progress.store(0, conclude(sums));
        }
    }
}
