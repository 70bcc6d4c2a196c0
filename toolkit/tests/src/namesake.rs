//! A kernel in a file of its own name, which the crate's root re-exports.

use warpmat_std::kernel;

/// # Safety
/// One thread, and a word.
#[kernel(threads = 1)]
pub unsafe fn namesake(word: *mut u32) {
    *word += 1;
}
