//! Arrays in registers.

use core::mem::MaybeUninit;

/// As [`core::array::from_fn`], whose three layers would each optimise `element` once more.
#[inline(always)]
pub fn from_fn<T: Copy, const N: usize>(mut element: impl FnMut(usize) -> T) -> [T; N] {
    let mut array = MaybeUninit::<[T; N]>::uninit();
    for index in 0..N {
        // SAFETY: the index lies within the array.
        unsafe { array.as_mut_ptr().cast::<T>().add(index).write(element(index)) };
    }
    // SAFETY: every element has been written.
    unsafe { array.assume_init() }
}
