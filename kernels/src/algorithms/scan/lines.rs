//! Scans lines of one length, laid end to end, in one pass. Long or short, the work is the same.
//!
//! Each warp brings its part of a tile into shared memory, so that each thread can fold a run of
//! neighbours. A scan over the threads and the look-back then tell it what came before. It goes
//! over its run once more, and the warp writes the results out.

use warpmat_std::prelude::*;

use super::{Bounds, Carry, Landing, LookBack, Running, RunningSum, Scanner, Summand};
use crate::Indexer;
use crate::array::from_fn;

pub const THREADS: u32 = 256;
/// Loads in flight where each needs its own offset.
const SCATTERED_BATCH: usize = 4;
const MAX_ITEMS: usize = 31;
/// Far enough for an H100's memory to answer, and near enough for its cache to keep the answer.
const PREFETCH_TILES: u64 = 64;
const CACHE_LINE_BYTES: usize = 128;

/// The elements of a thread: about 128 bytes, as suits an H100. An odd number keeps the threads on
/// different banks of shared memory.
pub const fn items<V>() -> u32 {
    items_of(size_of::<V>())
}

/// The same for values of this size.
pub const fn items_of(bytes: usize) -> u32 {
    let fit = 128 / bytes;
    if fit > MAX_ITEMS { MAX_ITEMS as u32 } else { (fit as u32 - 1) | 1 }
}

/// On an H100, five keep the memory busy while some of them look back. A carry of two parts has the
/// registers for four, and one that is rounded to a narrow float for three.
const fn min_blocks<T: Summand>() -> u32 {
    match (size_of::<T::Sum>(), T::Carry::PARTS) {
        (2, _) => 3,
        (_, 1) => 5,
        _ => 4,
    }
}

/// Where the elements lie in one array.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Places {
    pub indexer: Indexer<1>,
    /// They come in contiguous runs of this length.
    pub run: Divisor,
}

impl Places {
    /// The offset of `len` elements from `first` on, if they are contiguous.
    fn contiguous(&self, first: u64, len: u32) -> Option<i64> {
        let is_within_run = self.run.div_rem(first).1 + u64::from(len) <= self.run.get();
        is_within_run.then(|| self.indexer.offsets(first)[0])
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct LinesPlan {
    input: Places,
    output: Places,
    pub size: u64,
    line: Divisor,
    /// A bit at each multiple of the length of a line.
    starts: u32,
}

impl LinesPlan {
    /// For `size` elements in lines of `line`, neither zero.
    pub fn new(input: Places, output: Places, size: usize, line: usize) -> Self {
        let starts = (0..u32::BITS).step_by(line).map(|bit| 1 << bit).sum();
        Self { input, output, size: size as u64, line: Divisor::new(line as u64), starts }
    }

    /// A bit for each of the `len` elements from `first` on that starts a line.
    fn starts_from(&self, first: u64, len: u32) -> u32 {
        let behind = self.line.div_rem(first).1;
        let next = if behind == 0 { 0 } else { self.line.get() - behind };
        if next < u64::from(len) { (self.starts << next) & ((1 << len) - 1) } else { 0 }
    }
}

/// # Safety
/// As for [`scan_lines`].
#[kernel(unlisted, threads = THREADS, min_blocks = min_blocks::<T>())]
pub unsafe fn sum_lines<T: Summand>(
    input: Global<T>,
    output: GlobalMut<T::Sum>,
    plan: LinesPlan,
    look_back: LookBack<Running<T::Carry>>,
) {
    scan_lines::<RunningSum<T>>(input, output, &plan, look_back);
}

/// # Safety
/// As for [`scan_lines`].
#[kernel(unlisted, threads = THREADS, min_blocks = if size_of::<O::State>() > 16 || size_of::<O::Value>() <= 4 { 2 } else { 3 })]
pub unsafe fn multiply_lines<O: Scanner>(
    input: Global<O::Input>,
    output: GlobalMut<O::Value>,
    plan: LinesPlan,
    look_back: LookBack<Running<O::State>>,
) {
    scan_lines::<O>(input, output, &plan, look_back);
}

/// The body of a kernel.
///
/// # Safety
/// Every thread must call it, in a block of [`THREADS`] for each `THREADS * items` elements. The
/// plan must describe both arrays, and `look_back` be fresh, with a tile for each block.
#[inline(always)]
pub unsafe fn scan_lines<O: Scanner>(
    input: Global<O::Input>,
    output: GlobalMut<O::Value>,
    plan: &LinesPlan,
    look_back: LookBack<Running<O::State>>,
) {
    prefetch(input, plan, THREADS * items::<O::Value>());
    scan_staged::<O>(
        |first, staged| stage::<O>(input, plan, first, staged),
        output,
        plan,
        look_back,
    );
}

/// The same for values that `stage` brings in: those of a warp, from an index on, with any
/// standing in past the end.
///
/// # Safety
/// As for [`scan_lines`].
#[inline(always)]
pub unsafe fn scan_staged<O: Scanner>(
    stage: impl FnOnce(u64, Shared<O::Value>),
    output: GlobalMut<O::Value>,
    plan: &LinesPlan,
    look_back: LookBack<Running<O::State>>,
) {
    let len = items::<O::Value>();
    let staged = shared![O::Value; THREADS * items::<O::Value>()];
    let tile = look_back.take_tile();
    let tile_first = u64::from(tile) * u64::from(THREADS * len);
    let (of_warp, of_thread) =
        (block::warp_index() * WARP_SIZE * len, thread::thread_idx_x() * len);
    let warp_first = tile_first + u64::from(of_warp);
    stage(warp_first, staged.at(of_warp));
    warp::sync();

    let starts = plan.starts_from(tile_first + u64::from(of_thread), len);
    let run = staged.at(of_thread);
    let (load, mut landing) = (|item| run.load(item), Landing::unless_restarted(starts));
    let state = O::run(O::identity(), (len, starts), load, |item, value, _| {
        landing = landing.with::<O>(item, value)
    });
    let (own, landing) = (Running { state, restarts: starts }, landing.now::<O>());

    let identity = Running { state: O::identity(), restarts: 0 };
    let join = |earlier: Running<_>, later| earlier.then(later, O::combine);
    let line_first = tile_first - plan.line.div_rem(tile_first).1;
    let look_back = look_back.since((line_first / u64::from(THREADS * len)) as u32);
    let Bounds { before, through } = look_back.scan::<THREADS>(tile, own, identity, join);
    let end = O::finish(through.state);
    // Testing the bits again costs less than the registers that would keep the answers.
    O::run(before.state, (len, thread::opaque(starts)), load, |item, _, result| {
        run.store(item, result)
    });
    landing.land::<O>(run, len, end);
    warp::sync();
    // Worked out afresh, these take up no registers meanwhile.
    let of_warp = thread::opaque(thread::thread_idx_x()) / WARP_SIZE * WARP_SIZE * len;
    let warp_first =
        u64::from(thread::opaque(tile)) * u64::from(THREADS * len) + u64::from(of_warp);
    unstage(staged.at(of_warp), plan, warp_first, output);
}

/// Asks the L2 cache for a later tile. A block that finds its elements there publishes its total
/// sooner and more evenly, and every block waits for the slowest before it.
///
/// # Safety
/// The plan must describe `input`.
unsafe fn prefetch<I: Copy>(input: Global<I>, plan: &LinesPlan, tile_len: u32) {
    let first = (u64::from(block::index()) + PREFETCH_TILES) * u64::from(tile_len);
    if let Some(offset) = plan.input.contiguous(first, tile_len).filter(|_| first < plan.size) {
        let step = CACHE_LINE_BYTES.div_ceil(size_of::<I>()) as u32;
        let mut index = thread::thread_idx_x() * step;
        while index < tile_len {
            input.at(offset).prefetch(index);
            index += THREADS * step;
        }
    }
}

/// Brings in a warp's elements, from `first` on. Past the end, the last one stands in.
///
/// # Safety
/// The plan must describe `input`, and `staged` be the warp's own room.
unsafe fn stage<O: Scanner>(
    input: Global<O::Input>,
    plan: &LinesPlan,
    first: u64,
    staged: Shared<O::Value>,
) {
    let (len, lane) = (items::<O::Value>(), warp::lane_id());
    let keep = |item: u32, value| staged.at(lane).store(item * WARP_SIZE, O::read(value));
    let (indexer, last) = (&plan.input.indexer, plan.size - 1);
    match plan.input.contiguous(first, len * WARP_SIZE) {
        Some(offset) if first < plan.size => {
            let (from, mut values) = (input.at(offset).at(lane), [O::Input::default(); MAX_ITEMS]);
            (0..len).for_each(|item| values[item as usize] = from.load(item * WARP_SIZE));
            (0..len).for_each(|item| keep(item, values[item as usize]));
        }
        // Rows with gaps, or elements with a step, are placed in a quarter of the instructions.
        _ if plan.size <= i32::MAX as u64 && indexer.depth() <= 1 => {
            let index = |item: u32| (first as u32 + item * WARP_SIZE + lane).min(last as u32);
            let load = |item| input.load(indexer.of_depth(1).offsets_u32(index(item))[0]);
            load_scattered::<{ 2 * SCATTERED_BATCH }, _>(len, load, keep);
        }
        _ => {
            let index = |item: u32| (first + u64::from(item * WARP_SIZE + lane)).min(last);
            let load = |item| input.load(indexer.offsets(index(item))[0]);
            load_scattered::<SCATTERED_BATCH, _>(len, load, keep);
        }
    }
}

/// Has each of `len` items kept, with `N` loads in flight.
#[inline(always)]
fn load_scattered<const N: usize, V: Copy>(
    len: u32,
    load: impl Fn(u32) -> V,
    keep: impl Fn(u32, V),
) {
    for batch in 0..thread::opaque(len.div_ceil(N as u32)) {
        let item = |i: usize| (batch * N as u32 + i as u32).min(len - 1);
        let values: [V; N] = from_fn(|i| load(item(i)));
        (0..N).for_each(|i| keep(item(i), values[i]));
    }
}

/// # Safety
/// The plan must describe `output`, and `staged` hold the warp's results.
unsafe fn unstage<V: Copy>(staged: Shared<V>, plan: &LinesPlan, first: u64, output: GlobalMut<V>) {
    let (len, lane) = (items::<V>(), warp::lane_id());
    let result = |item: u32| staged.at(lane).load(item * WARP_SIZE);
    match plan.output.contiguous(first, len * WARP_SIZE) {
        Some(offset) if first < plan.size => {
            let to = output.at(offset).at(lane);
            (0..len).for_each(|item| to.store(item * WARP_SIZE, result(item)));
        }
        _ => {
            for item in 0..thread::opaque(len) {
                let index = first + u64::from(item * WARP_SIZE + lane);
                if index < plan.size {
                    output.store(plan.output.indexer.offsets(index)[0], result(item));
                }
            }
        }
    }
}
