//! Finds the bin of each element by its [`Edges`], and [counts](Tally) it or writes it out.

mod edges;
mod tally;

pub use edges::{Edges, Spacing};
pub use tally::Tally;
use warpmat_std::prelude::*;

use super::sort::Key;
use crate::array::{from_fn, in_a_loop, load_striped};
use crate::{Format, Real};

pub const THREADS: u32 = 256;
const ITEMS: usize = 16;
/// The elements that a block takes at a time.
pub const BATCH: u32 = THREADS * ITEMS as u32;

/// How an element's bin is found.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Way {
    /// It is an integer that names its bin.
    Numbered,
    /// The edges lie in shared memory, as floats that hold every element near them exactly.
    Tabulated,
    Searched,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Elements<K> {
    pub keys: Global<K>,
    pub step: i64,
    pub len: u64,
    pub format: Format,
    pub way: Way,
}

impl<K: Key> Elements<K> {
    /// A thread's part in the elements that are `left` from `first` on, and then zeros.
    ///
    /// # Safety
    /// Those must exist.
    #[inline(always)]
    unsafe fn load(&self, first: u64, left: u32) -> [K; ITEMS] {
        let own = self.keys.at(first as i64 * self.step);
        if self.step == 1 {
            return load_striped(own, THREADS, left, K::ZERO);
        }
        from_fn(|item| match item as u32 * THREADS {
            index if index < left => own.load(i64::from(index) * self.step),
            _ => K::ZERO,
        })
    }

    /// # Safety
    /// Any given edges must exist, and any table be ready.
    #[inline(always)]
    unsafe fn bins_of<F: Real>(
        &self,
        keys: [K; ITEMS],
        edges: &Edges<F>,
        table: Shared<F>,
    ) -> [u32; ITEMS] {
        let values = match (self.way, self.format) {
            (Way::Numbered, _) => {
                return keys.map(|key| key.cast::<u64>().min(edges.bins.into()) as u32);
            }
            (Way::Searched, format) => {
                let mut bins = [0; ITEMS];
                in_a_loop(&mut { keys }, &mut bins, |key| edges.search(key, format));
                return bins;
            }
            (_, Format::Float) => keys.map(|key| Format::Float.read(key)),
            (_, Format::Signed) => keys.map(|key| Format::Signed.read(key)),
            (_, Format::Bf16) if size_of::<K>() == 2 => keys.map(|key| Format::Bf16.read(key)),
            _ => keys.map(K::cast),
        };
        edges.look_up(table, values)
    }
}

/// Adds to the tally's counts, or if they are null writes each element's bin to `labels`. It also writes the edges to
/// `spaced`, unless that is null. Any number of blocks will do.
///
/// # Safety
/// There must be room for each output, and shared memory for the tally and any table. No block may get 2^32 elements.
#[kernel(unlisted, threads = THREADS, min_blocks = if size_of::<F>() == 4 { 3 } else { 2 })]
pub unsafe fn find_bins<K: Key, F: Real>(
    elements: Elements<K>,
    edges: Edges<F>,
    tally: Tally,
    labels: GlobalMut<u32>,
    spaced: GlobalMut<f64>,
) {
    let (mut edge, table) =
        (grid::thread_index(), shared::dynamic::<u32>().at(tally.words()).cast());
    while spaced.address() != 0 && edge <= edges.bins.into() {
        spaced.store(edge, edges.at(edge as u32));
        edge += grid::thread_count();
    }
    if elements.way == Way::Tabulated {
        edges.tabulate(table);
    }
    tally.clear();
    let (mut start, thread) =
        (u64::from(block::index()) * u64::from(BATCH), thread::thread_idx_x());
    while start < elements.len {
        let left = ((elements.len - start).min(BATCH.into()) as u32).saturating_sub(thread);
        let first = start + u64::from(thread);
        let mut bins = elements.bins_of(elements.load(first, left), &edges, table);
        let exists = |item: usize| item as u32 * THREADS < thread::opaque(left);
        if !exists(ITEMS - 1) {
            bins =
                from_fn(|item| if exists(item) { thread::opaque(bins[item]) } else { edges.bins });
        }
        if tally.counts.address() == 0 {
            for item in 0..ITEMS {
                if exists(item) {
                    labels.at(first).store(item as u32 * THREADS, bins[item]);
                }
            }
        } else if tally.has_slots {
            tally.add_by_slots(&bins, (start / u64::from(BATCH)) as u32);
        } else {
            bins.iter().for_each(|&bin| tally.add_to_copy(bin));
        }
        start += u64::from(thread::grid_dim_x()) * u64::from(BATCH);
    }
    tally.flush_copies();
}
