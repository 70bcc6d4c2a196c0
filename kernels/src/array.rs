//! Arrays and loops in forms that compile well for a GPU.

use core::mem::MaybeUninit;

use warpmat_std::Global;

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

/// As `(first..end).step_by(step)`, which costs a division.
pub fn every(first: u32, end: u32, step: u32) -> impl Iterator<Item = u32> + Clone {
    core::iter::successors(Some(first), move |index| Some(index + step))
        .take_while(move |&index| index < end)
}

/// As `(0..end).rev()`, of which the compiler may make two counters, one a step behind the other. NVIDIA's assembler has
/// taken the one for the other.
pub fn downward(end: u32) -> impl Iterator<Item = u32> {
    (0..end).map(move |turn| warpmat_std::thread::opaque(end - 1 - turn))
}

/// Visits [`every`] such index with what `load` gives for it. `N` loads come first, so that they are in flight together.
#[inline(always)]
pub fn in_batches<const N: usize, V: Copy>(
    (first, end, step): (u32, u32, u32),
    load: impl Fn(u32) -> V,
    mut visit: impl FnMut(u32, V),
) {
    for start in every(first, end, N as u32 * step) {
        let index = |i: usize| start + i as u32 * step;
        let loaded: [V; N] = from_fn(|i| load(if index(i) < end { index(i) } else { start }));
        for i in 0..N {
            if index(i) < end {
                visit(index(i), loaded[i]);
            }
        }
    }
}

/// Maps `arguments` to as many `results`, with one copy of the code. Registers cannot be indexed, so both move past
/// `compute` as on a belt.
#[inline(always)]
pub fn in_a_loop<I: Copy, U: Copy>(
    arguments: &mut [I],
    results: &mut [U],
    compute: impl Fn(I) -> U,
) {
    for _ in 0..warpmat_std::thread::opaque(arguments.len() as u32) {
        let front = arguments[0];
        advance(arguments, front);
        advance(results, compute(front));
    }
}

/// Moves every value one place forward, and puts `last` at the back.
pub fn advance<T: Copy>(belt: &mut [T], last: T) {
    for i in 0..belt.len() {
        belt[i] = if i + 1 < belt.len() { belt[i + 1] } else { last };
    }
}

/// Every `step`th of the `left` elements from `first` on, and then `filler`. A thread can hold only a few predicates, so a
/// full batch is loaded with none, and all of it is in flight at once.
///
/// # Safety
/// Those elements must exist.
#[inline(always)]
pub unsafe fn load_striped<T: Copy, const N: usize>(
    first: Global<T>,
    step: u32,
    left: u32,
    filler: T,
) -> [T; N] {
    let left = warpmat_std::thread::opaque(left);
    // SAFETY: as the caller promises.
    let load = |item: usize| unsafe { first.load(item as u32 * step) };
    if left > (N as u32 - 1) * step {
        return from_fn(load);
    }
    from_fn(|item| if item as u32 * step < left { load(item) } else { filler })
}
