//! The checked simulator finds each fault that is planted, and none in correct hand-overs.

#![allow(clippy::undocumented_unsafe_blocks, reason = "these kernels break the rules on purpose")]

mod faults;
mod hand_overs;
mod numbers;

use warpmat_sim::{Allocation, Fault, Launch, Simulator};
use warpmat_std::GlobalMut;

const BLOCKS: u32 = 3;
const THREADS: u32 = 64;
/// Half of a block's limit.
const DYNAMIC_BYTES: u32 = 1024;
/// The words of global memory. The first half are zero, and the rest unwritten.
const WORDS: u32 = 512;

/// The outcome of `kernel` under each of several schedules.
fn outcomes(
    cooperative: bool,
    kernel: impl Fn(GlobalMut<u32>) + Sync,
) -> impl Iterator<Item = Result<(), Box<Fault>>> {
    let launch = Launch {
        grid: [BLOCKS, 1, 1],
        block: [THREADS, 1, 1],
        shared_bytes: DYNAMIC_BYTES,
        shared_limit: 2 * DYNAMIC_BYTES as usize,
        cooperative,
    };
    (0..8).map(move |seed| {
        let device = Simulator::checked(90, seed);
        let memory = Allocation::new(4 * WORDS as usize).unwrap();
        unsafe { device.write(&memory, 0, &[0; 2 * WORDS as usize]) }.unwrap();
        let words = GlobalMut::from_address(memory.address());
        unsafe { device.launch("planted", launch, &|| kernel(words)) }
    })
}

/// The running thread's block, and its place there.
fn place() -> (u32, u32) {
    (warpmat_std::block::index(), warpmat_std::thread::thread_idx_x())
}
