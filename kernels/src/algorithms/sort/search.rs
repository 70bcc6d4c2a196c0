//! Binary search, with the check that the keys are in order.
//!
//! A block first lays evenly spaced keys out in shared memory, as a tree, level by level, so that a warp's
//! reads spread over the banks. A needle goes down that tree, and takes any further steps in global memory.
//! All needles take the same number of steps, and a thread has several under way.

use core::ops::Range;

use warpmat_std::memory::Hint;
use warpmat_std::prelude::*;

use super::{Encoding, Key};
use crate::Indexer;
use crate::array::{from_fn, in_batches};
use crate::closure::{Field, Variant, heaviest_variant};

pub const THREADS: u32 = 256;
/// The needles that a thread takes at a time.
pub const NEEDLES: usize = 4;
/// The same for the keys whose order it checks.
pub const CHECKED: usize = 8;
/// And for the nodes that it copies.
const NODES: usize = 8;

const DEPTH: Field = Field::first(2);
const QUESTION: Field = DEPTH.next(2);
/// Whether the tree has every key.
const IS_WHOLE: Field = QUESTION.next(1);

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Haystack<K> {
    pub keys: Global<K>,
    pub step: i64,
    pub len: u64,
    pub encoding: Encoding<K>,
}

/// What is asked of each needle.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Question {
    /// Its position, before the keys that equal it or after them.
    Before,
    After,
    /// A test of whether no key has its rank.
    IsNew,
    /// A test of whether a key equals it, which none does if it is NaN.
    IsAmong,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Needles<K> {
    pub needles: Global<K>,
    /// Of `bool` if it is a test.
    pub output: GlobalMut<i64>,
    /// Walks the output and the needles.
    pub indexer: Indexer<2>,
    pub count: u64,
    pub question: Question,
    /// Those of the tree. Its leaves are `gap` positions apart, and reach past the last key.
    pub levels: u32,
    pub gap: u64,
    /// The first so many search.
    pub blocks: u32,
}

impl<K: Key> Haystack<K> {
    /// Past the end the last key stands in.
    ///
    /// # Safety
    /// It must describe its keys, of which there is at least one.
    unsafe fn rank_at(&self, position: u64) -> K {
        self.keys.load(position.min(self.len - 1) as i64 * self.step).rank(self.encoding)
    }

    /// The first position among this thread's whose key is below the one before it.
    ///
    /// # Safety
    /// It must describe its keys.
    unsafe fn first_fall(&self, blocks: Range<u32>) -> Option<u64> {
        let mut fall = u64::MAX;
        for_each_turn::<CHECKED>(self.len, blocks, |positions| {
            let pairs =
                positions.map(|position| (self.rank_at(position), self.rank_at(position + 1)));
            for i in 0..CHECKED {
                fall = if pairs[i].1 < pairs[i].0 { fall.min(positions[i] + 1) } else { fall };
            }
        });
        (fall < u64::MAX).then_some(fall)
    }

    /// Node 1 is the root, and the children of node `n` are `2n` and `2n + 1`.
    ///
    /// # Safety
    /// The block must call it. The haystack must describe its keys, and have some unless there are no levels.
    unsafe fn tree(&self, levels: u32, gap: u64) -> Shared<K> {
        let tree = shared::dynamic::<K>();
        let rank_of = |node: u32| {
            let level = node.ilog2();
            let leaves_before = (2 * (node - (1 << level)) + 1) << (levels - 1 - level);
            self.rank_at(u64::from(leaves_before) * gap - 1)
        };
        let nodes = (thread::thread_idx_x() + 1, 1 << levels, THREADS);
        in_batches::<NODES, _>(nodes, rank_of, |node, rank| tree.store(node, rank));
        block::sync();
        tree
    }
}

impl<K: Key> Needles<K> {
    /// That of [`search_sorted()`].
    pub fn variant(&self) -> Variant {
        let variant = Variant(0).with(DEPTH, self.indexer.depth()).with(IS_WHOLE, self.gap == 1);
        variant.with(QUESTION, self.question as u32)
    }

    /// The same, as the driver's compiler knows it.
    #[inline(always)]
    fn known(self, variant: Variant) -> Self {
        use Question::{After, Before, IsAmong, IsNew};
        let variant = variant.known();
        let is = |question: Question| variant.get(QUESTION) == question as u32;
        Self {
            indexer: self.indexer.of_depth(variant.get(DEPTH)),
            question: if is(Before) {
                Before
            } else if is(After) {
                After
            } else if is(IsNew) {
                IsNew
            } else {
                IsAmong
            },
            gap: if variant.has(IS_WHOLE) { 1 } else { self.gap },
            ..self
        }
    }

    /// For the needle of this rank, which goes after so many keys.
    ///
    /// # Safety
    /// That place of the output must be this thread's own, and the haystack describe its keys.
    #[inline(always)]
    unsafe fn answer(&self, offset: i64, rank: K, passed: u64, haystack: &Haystack<K>) {
        if matches!(self.question, Question::Before | Question::After) {
            return self.output.store_streaming(offset, passed.min(haystack.len) as i64);
        }
        let is_known = passed < haystack.len && haystack.rank_at(passed) == rank;
        let is_nan = haystack.encoding.is_of_floats() && rank == K::HIGHEST;
        let answer = if self.question == Question::IsNew { !is_known } else { is_known && !is_nan };
        self.output.cast::<u8>().store(offset, answer.into());
    }
}

/// Shows `visit` this thread's part in the `len` indices of some `blocks`, `N` at a time, of which all but the first may be past the end.
fn for_each_turn<const N: usize>(len: u64, blocks: Range<u32>, mut visit: impl FnMut([u64; N])) {
    let threads = u64::from(blocks.end - blocks.start) * u64::from(THREADS);
    let mut first = grid::thread_index() - u64::from(blocks.start) * u64::from(THREADS);
    while first < len {
        visit(from_fn(|i| first + i as u64 * threads));
        first += N as u64 * threads;
    }
}

/// Counts the keys that each needle goes after. Any further blocks lower `first_fall` to each position whose key is
/// below the one before it.
///
/// # Safety
/// Both must describe their arrays, and a block have shared memory for 2^`levels` keys. The launch must have the
/// plan's [variant](Needles::variant). The keys need not be sorted.
#[kernel(unlisted, threads = THREADS, min_blocks = if size_of::<K>() > 4 { 3 } else { 4 })]
pub unsafe fn search_sorted<K: Key>(
    haystack: Haystack<K>,
    plan: Needles<K>,
    first_fall: GlobalMut<u64>,
    variant: Variant,
) {
    heaviest_variant!(DEPTH.of(3) | QUESTION.of(Question::IsAmong as u32));
    let plan = plan.known(variant);
    if block::index() >= plan.blocks {
        let fall = haystack.first_fall(plan.blocks..thread::grid_dim_x());
        if let Some(fall) = fall.filter(|&fall| fall < first_fall.load_relaxed(0)) {
            first_fall.atomic_min(0, fall);
        }
        return;
    }
    let tree = haystack.tree(plan.levels, plan.gap);
    let passes_equals = plan.question == Question::After;
    let precedes = |key: K, needle: K| (key < needle) | (passes_equals & (key == needle));
    for_each_turn::<NEEDLES>(plan.count, 0..plan.blocks, |indices| {
        let offsets = indices.map(|index| plan.indexer.offsets(index.min(plan.count - 1)));
        let needles = offsets
            .map(|[_, from]| plan.needles.load_with(from, Hint::Streaming))
            .map(|it| it.rank(haystack.encoding));
        let mut nodes = [1; NEEDLES];
        for _ in 0..plan.levels {
            nodes =
                from_fn(|i| 2 * nodes[i] + u32::from(precedes(tree.load(nodes[i]), needles[i])));
        }
        // Each answer is one of `choices` positions from its first on.
        let mut firsts = nodes.map(|node| u64::from(node - (1 << plan.levels)) * plan.gap);
        let mut choices = plan.gap;
        while choices > 1 {
            let half = choices / 2;
            let keys = firsts.map(|first| haystack.rank_at(first + half - 1));
            firsts = from_fn(|i| firsts[i] + if precedes(keys[i], needles[i]) { half } else { 0 });
            choices -= half;
        }
        for i in 0..NEEDLES {
            if indices[i] < plan.count {
                plan.answer(offsets[i][0], needles[i], firsts[i], &haystack);
            }
        }
    });
}
