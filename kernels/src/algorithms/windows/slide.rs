//! Sums and extremes of floats over windows of one length, at the speed of the memory.
//!
//! A block stages the elements that leave its windows and those that enter them. A thread then has its suffixes and
//! prefixes in registers. What enters a thread's windows is one chunk, so near windows take the chunks between from
//! their neighbours, and need no pyramid. Windows so short that they share nothing are each gone through by themselves,
//! and their length is the kernel's [`Variant`].

use core::ops::Range;

use warpmat_std::prelude::*;

use super::Windows;
use super::pyramid::{CHUNK, Pyramid};
use crate::array::{advance, from_fn};
use crate::closure::{Variant, heaviest_variant};
use crate::ops::reducers::{Batch, Sliding};

const THREADS: u32 = 256;
/// The windows of a thread, and those of a block.
const RUN: usize = CHUNK as usize;
pub const TILE: u32 = THREADS * RUN as u32;
/// The further chunks that are staged: one more element for each thread.
const HALO: u32 = THREADS / RUN as u32;
/// A longer window needs the pyramid.
pub const LONGEST_NEAR: u64 = (HALO as u64 + 1) * CHUNK;
/// From one chunk to the next in shared memory. Odd, so that they start in different banks.
const PITCH: u32 = RUN as u32 + 1;
/// Far enough for an H100's memory to answer, and near enough for its cache to keep the answer.
const PREFETCH_TILES: u32 = 256;
const CACHE_LINE_BYTES: u32 = 128;
const STAGED: u32 = (THREADS + HALO) * PITCH;

/// As many as leave a thread the registers for its run.
const fn blocks<R: Sliding>() -> u32 {
    match (size_of::<R::Item>(), size_of::<R::State>()) {
        (4, 4) => 4,
        (4, _) => 3,
        _ => 2,
    }
}

/// This thread's part in the elements from `first` on. The nearest stands in for one that does not exist.
///
/// # Safety
/// There must be `len` values, `step` apart.
#[inline(always)]
unsafe fn fetch<T: Copy>((values, step): (Global<T>, i64), len: u64, first: i64) -> [T; RUN + 1] {
    let own =
        |item: usize| first + i64::from(thread::thread_idx_x()) + item as i64 * i64::from(THREADS);
    if step == 1 && first >= 0 && first + i64::from(TILE + THREADS) <= len as i64 {
        from_fn(|item| values.load(own(item)))
    } else {
        from_fn(|item| values.load(own(item).max(0).min(len as i64 - 1) * step))
    }
}

/// # Safety
/// Nothing may be reading `staged`.
#[inline(always)]
unsafe fn stage<T: Copy>(staged: Shared<T>, fetched: [T; RUN + 1]) {
    let own = staged.at(thread::thread_idx_x() + thread::thread_idx_x() / RUN as u32);
    (0..=RUN).for_each(|item| own.store(item as u32 * HALO * PITCH, fetched[item]));
}

/// A bit for each of the two chunks' worth of elements from `first` on that lies in `line`.
fn within(line: &Range<i64>, first: i64) -> u32 {
    let below = |end: i64| (1 << (end - first).clamp(0, 2 * RUN as i64)) - 1;
    below(line.end) - below(line.start)
}

/// A thread's windows, and the staged elements with which they start and end.
struct Run<'a, R: Sliding> {
    reducer: R,
    windows: &'a Windows,
    first: i64,
    leaving: Shared<R::Item>,
    entering: Shared<R::Item>,
}

impl<R: Sliding> Run<'_, R> {
    fn start(&self) -> i64 {
        self.first - self.windows.before as i64
    }

    fn end_of_first(&self) -> i64 {
        self.first + self.windows.after as i64
    }

    fn window_len(&self) -> u64 {
        self.windows.before + self.windows.after + 1
    }

    #[inline(always)]
    fn neutral_unless(&self, counts: bool, item: R::Item) -> R::Item {
        if counts { item } else { self.reducer.neutral() }
    }

    #[inline(always)]
    fn push_if(&self, counts: bool, state: R::State, item: R::Item) -> R::State {
        self.reducer.push(state, self.neutral_unless(counts, item), 0)
    }

    /// For windows of a `len` up to a chunk.
    ///
    /// # Safety
    /// The leaving elements must be staged.
    #[inline(always)]
    unsafe fn of_short(&self, line: &Range<i64>, len: u32) -> [R::State; RUN] {
        let counted = within(line, self.start());
        let items: [R::Item; 2 * RUN - 1] = from_fn(|at| {
            let item = self.leaving.load(at / RUN * PITCH as usize + at % RUN);
            self.neutral_unless(counted & 1 << at != 0, item)
        });
        let mut states = [self.reducer.identity(); RUN];
        for step in 0..RUN {
            if (step as u32) < thread::opaque(len) {
                states = from_fn(|slot| self.reducer.push(states[slot], items[slot + step], 0));
            }
        }
        states
    }

    /// # Safety
    /// All elements must be staged.
    #[inline(always)]
    unsafe fn of_long(
        &self,
        line: &Range<i64>,
        total_of: impl FnOnce(Range<u64>) -> R::State,
    ) -> [R::State; RUN] {
        let (mut shared, mut counted) =
            ([self.start() + RUN as i64, self.end_of_first()], [u32::MAX; 2]);
        if !self.is_whole(line) {
            shared = shared.map(|element| element.max(line.start).min(line.end));
            counted = [self.start(), self.end_of_first()]
                .map(|first| thread::opaque(within(line, first)));
        }
        self.around(total_of(shared[0] as u64..shared[1] as u64), counted)
    }

    /// For near windows that no line cuts short, in half the instructions. `totals` is that of the entering chunk.
    ///
    /// # Safety
    /// All elements must be staged, and the totals of their chunks.
    #[inline(always)]
    unsafe fn of_whole(&self, totals: Shared<R::State>) -> [R::State; RUN] {
        let (between, mut state) =
            (self.window_len() as u32 - 1 - RUN as u32, self.reducer.identity());
        for back in 1..thread::opaque(between / RUN as u32 + 1) {
            state = self.reducer.merge(state, totals.load(-(back as i32)));
        }
        for single in 0..thread::opaque(between % RUN as u32) {
            state = self.reducer.push(state, self.leaving.load(PITCH + single), 0);
        }
        self.around(state, [u32::MAX; 2])
    }

    /// Adds to the `state` that the windows share those leaving and entering elements whose bits are `counted`.
    ///
    /// # Safety
    /// They must be staged.
    #[inline(always)]
    unsafe fn around(&self, mut state: R::State, counted: [u32; 2]) -> [R::State; RUN] {
        let mut states = [state; RUN];
        for slot in (0..RUN).rev() {
            state = self.push_if(counted[0] & 1 << slot != 0, state, self.leaving.load(slot));
            states[slot] = state;
        }
        let mut prefix = self.reducer.identity();
        from_fn(|slot| {
            prefix = self.push_if(counted[1] & 1 << slot != 0, prefix, self.entering.load(slot));
            self.reducer.merge(states[slot], prefix)
        })
    }

    /// Whether `line` cuts none of the windows short.
    fn is_whole(&self, line: &Range<i64>) -> bool {
        line.start <= self.start() && self.end_of_first() + RUN as i64 <= line.end
    }

    /// The elements of each window that lies in `line`. They differ from the first's by little.
    #[inline(always)]
    fn counts(&self, line: &Range<i64>) -> impl Fn(u32) -> u64 {
        let near = |distance: i64| distance.clamp(0, RUN as i64) as u32;
        let (start, end) = (self.start().max(line.start), (self.end_of_first() + 1).min(line.end));
        let (start_stays, end_moves) = (near(start - self.start()), near(line.end - end));
        move |slot| {
            (end - start
                + i64::from(slot.min(end_moves) as i32 - slot.saturating_sub(start_stays) as i32))
                as u64
        }
    }

    #[inline(always)]
    fn results(
        &self,
        states: [R::State; RUN],
        line: &Range<i64>,
        reciprocal: f64,
    ) -> [R::Item; RUN] {
        if self.is_whole(line) || !self.reducer.counts() {
            return states
                .map(|state| self.reducer.finish_with(state, self.window_len(), reciprocal));
        }
        let (counts, mut states, mut results) =
            (self.counts(line), states, [Default::default(); RUN]);
        for slot in 0..thread::opaque(RUN as u32) {
            advance(&mut results, self.reducer.finish(states[0], counts(slot)));
            advance(&mut states, self.reducer.identity());
        }
        results
    }

    #[inline(always)]
    fn validity(&self, line: &Range<i64>) -> [u8; RUN] {
        if self.is_whole(line) {
            return [(self.window_len() >= self.windows.min_count).into(); RUN];
        }
        let counts = self.counts(line);
        let is_valid = |slot: u32| u64::from(counts(slot) >= self.windows.min_count);
        (0..thread::opaque(RUN as u32))
            .map(|slot| is_valid(slot) << (8 * slot))
            .sum::<u64>()
            .to_le_bytes()
    }

    /// # Safety
    /// As for [`store`], with the states of the windows in that `line`.
    #[inline(always)]
    unsafe fn write(
        &self,
        (results, reciprocal): (GlobalMut<R::Item>, f64),
        states: [R::State; RUN],
        line: &Range<i64>,
        slots: &Range<u32>,
    ) {
        store(results.at(self.first), self.results(states, line, reciprocal), slots);
        if self.windows.validity.address() != 0 {
            store(self.windows.validity.at(self.first), self.validity(line), slots);
        }
    }

    /// Takes a turn for each line that has some of these windows.
    ///
    /// # Safety
    /// As for [`slide_windows()`], with all elements staged.
    #[inline(always)]
    unsafe fn write_by_lines(
        mut self,
        output: (GlobalMut<R::Item>, f64),
        states_in: impl Fn(&Self, &Range<i64>) -> [R::State; RUN],
    ) {
        let count = (self.windows.bounds.elements as i64 - self.first).clamp(0, RUN as i64) as u32;
        let mut done = 0;
        while done < count {
            // Hidden, or all that follows from it would be kept in registers from turn to turn.
            self.first += i64::from(thread::opaque(0));
            let line = line_around(self.windows, self.first as u64 + u64::from(done));
            let states = states_in(&self, &line);
            let slots = done..(line.end - self.first).min(RUN as i64) as u32;
            self.write(output, states, &line, &slots);
            done = slots.end;
        }
    }
}

/// The length of windows that share nothing within a run, or zero for longer ones.
pub fn variant(windows: &Windows) -> u64 {
    Some(windows.before + windows.after + 1).filter(|&len| len <= CHUNK).unwrap_or(0)
}

/// # Safety
/// There must be such an element.
#[inline(always)]
unsafe fn line_around(windows: &Windows, element: u64) -> Range<i64> {
    let line = windows.bounds.around(element);
    line.start as i64..line.end as i64
}

/// The values lie `step` apart, and `reciprocal` is that of the length of a window.
///
/// # Safety
/// The arrays must be those of the windows, which have no reaches and no missing elements, with a block for each [`TILE`].
/// The outputs must be aligned. The pyramid's chunks must start where the first window ends. It must be built, unless
/// the windows are [near](LONGEST_NEAR) and it has no levels. The launch must have their [`variant`].
#[kernel(unlisted, threads = THREADS, min_blocks = blocks::<R>())]
pub unsafe fn slide_windows<R: Sliding>(
    reducer: R,
    values: Global<R::Item>,
    step: i64,
    windows: Windows,
    pyramid: Pyramid<R::State>,
    reciprocal: f64,
    results: GlobalMut<R::Item>,
) {
    heaviest_variant!(0);
    let short_len = Variant(variant(&windows)).known().0 as u32;
    let (leaving, entering) = (shared![R::Item; STAGED], shared![R::Item; STAGED]);
    let (totals, thread) = (shared![R::State; THREADS + HALO], thread::thread_idx_x());
    let (tile, len) = (i64::from(block::index()) * i64::from(TILE), windows.bounds.elements);
    let first_staged = tile + windows.after as i64 - i64::from(THREADS);
    let (first_leaving, fetch) =
        (tile - windows.before as i64, |first| fetch((values, step), len, first));
    let ahead = (first_staged + i64::from(PREFETCH_TILES * TILE + thread * RUN as u32)) as u64;
    // With a step, each run has lines of its own.
    let runs_per_line = CACHE_LINE_BYTES / size_of::<[R::Item; RUN]>() as u32;
    if ahead < len && (step != 1 || thread % runs_per_line == 0) {
        values.prefetch(ahead as i64 * step);
    }
    let first = tile + i64::from(thread) * RUN as i64;
    let run = Run {
        reducer,
        windows: &windows,
        first,
        leaving: leaving.at(thread * PITCH),
        entering: entering.at((thread + HALO) * PITCH),
    };
    if short_len > 0 {
        stage(leaving, fetch(first_leaving));
        block::sync();
        return run
            .write_by_lines((results, reciprocal), |run, line| run.of_short(line, short_len));
    }

    let fetched = [first_leaving, first_staged].map(fetch);
    stage(leaving, fetched[0]);
    stage(entering, fetched[1]);
    block::sync();
    let has_totals = pyramid.levels == 0;
    if has_totals {
        for turn in 0..thread::opaque(1 + u32::from(thread < HALO)) {
            let chunk = thread + turn * THREADS;
            let items: [R::Item; RUN] = from_fn(|slot| entering.at(chunk * PITCH).load(slot));
            totals.store(chunk, reducer.fold(reducer.identity(), Batch::full(items), u64::from));
        }
    }
    block::sync();

    let (line, totals) =
        (line_around(&windows, (first as u64).min(len - 1)), totals.at(thread + HALO));
    if has_totals && warp::all(run.is_whole(&line)) {
        return run.write((results, reciprocal), run.of_whole(totals), &line, &(0..RUN as u32));
    }

    run.write_by_lines((results, reciprocal), |run, line| {
        let add_chunks = |state, chunks: Range<u64>| {
            if pyramid.levels > 0 {
                return pyramid.add_chunks(state, chunks, |a, b| reducer.merge(a, b));
            }
            let entering = (run.end_of_first() as u64 + u64::from(pyramid.lead)) / CHUNK;
            let nearest = totals.at(chunks.start as i64 - entering as i64);
            (0..(chunks.end - chunks.start) as u32)
                .fold(state, |state, chunk| reducer.merge(state, nearest.load(chunk)))
        };
        let push = |state, element: u64| reducer.push(state, values.load(element as i64 * step), 0);
        run.of_long(line, |range| {
            pyramid.extend(reducer.identity(), (range, true), push, add_chunks)
        })
    });
}

/// # Safety
/// `target` must be aligned to a whole run, and those `slots` of it be this thread's own.
#[inline(always)]
unsafe fn store<T: Copy>(target: GlobalMut<T>, values: [T; RUN], slots: &Range<u32>) {
    if *slots == (0..RUN as u32) {
        return target.store_array(0, values);
    }
    for slot in 0..RUN {
        if slots.contains(&(slot as u32)) {
            target.store(slot, values[slot]);
        }
    }
}
