//! Runs a solver's steps in bursts, and waits only between those.

use warpmat_kernels::sparse::iteration::{BATCH, Progress, Status, THREADS, Turn};

use crate::device::Scratch;
use crate::{ArrayRef, Device, Rank, Result, Vector};

/// A burst is a quarter as long as all before it, within these bounds, so that few steps are queued in vain.
const BURSTS: [usize; 2] = [8, 64];
const BLOCKS_PER_MULTIPROCESSOR: usize = 4;

/// A matrix, as what it does to a vector. The result has the right length and device.
pub(crate) type Product<'a, T> = &'a mut dyn FnMut(&ArrayRef<T, Rank<1>>) -> Result<Vector<T>>;

#[derive(Clone, Copy)]
pub(crate) struct Goal {
    /// The norm of the residual.
    pub residual: f64,
    pub most_steps: usize,
}

/// Where a run ended.
pub(crate) struct Outcome<T> {
    pub solution: Vector<T>,
    pub status: Status,
    pub steps: usize,
    /// An estimate, if the solver makes one.
    pub matrix_norm: f64,
}

/// The blocks that sweep a vector.
pub(super) fn blocks_for(device: &Device, len: usize) -> usize {
    let most = BLOCKS_PER_MULTIPROCESSOR * device.limits().multiprocessors;
    len.div_ceil(THREADS as usize * BATCH)
        .clamp(1, most.min(Device::WORKSPACE_BYTES / size_of::<[f64; 2]>()))
}

/// Has `queue` launch step 0 and those after it, until they stop. The scalars must be floats.
pub(super) fn iterate<S: Copy>(
    device: &Device,
    goal: Goal,
    mut queue: impl FnMut(Turn<S>) -> Result<()>,
) -> Result<Progress<S>> {
    let words = size_of::<Progress<S>>() / size_of::<u64>();
    let (state, mut done) = (Scratch::<u64>::filled(device, words, 0)?, 0);
    let turn = |step: usize| Turn {
        progress: state.ptr_mut().cast(),
        counter: device.counters(),
        sums: device.workspace().cast(),
        step: step as u64,
        goal: goal.residual,
    };
    queue(turn(0))?;
    loop {
        let end = goal.most_steps.min(done + (done / 4).clamp(BURSTS[0], BURSTS[1]));
        (done + 1..=end).try_for_each(|step| queue(turn(step)))?;
        done = end;
        let read = state.read(0..words)?;
        // SAFETY: the words are zero, which is a progress, or what a kernel wrote as one.
        let progress = unsafe { read.as_ptr().cast::<Progress<S>>().read() };
        if progress.status != Status::Running || done == goal.most_steps {
            return Ok(progress);
        }
    }
}
