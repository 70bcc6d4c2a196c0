//! Binary search, and the check that a vector is sorted.

use std::marker::PhantomData;

use warpmat_kernels::algorithms::sort::search::{
    CHECKED, Haystack, NEEDLES, Needles, Question, THREADS, search_sorted,
};
use warpmat_std::{Global, GlobalMut};

use super::encoding::encoding;
use crate::device::{Grid, Scratch};
use crate::engine::{Erased, Shipped};
use crate::error::ensure;
use crate::layout::Walk;
use crate::{Array, ArrayRef, Deferred, Direction, Element, Rank, Result, SearchSide};

// Tuned on an H100.
const BLOCKS_PER_MULTIPROCESSOR: usize = 24;
const MOST_LEVELS: u32 = 12;
/// Keys that a tree cannot hold stay largely in the L1 cache up to this size, if small trees leave it the room.
const CACHED_BYTES: usize = 512 << 10;
const SMALL_TREE_BYTES: usize = 8 << 10;
/// Each block builds a tree. So a thread should have so many needles before there are more than so many blocks for each
/// multiprocessor.
const NEEDLES_AND_BLOCKS: [(usize, usize); 3] =
    [(1, 1), (NEEDLES, 2), (4 * NEEDLES, BLOCKS_PER_MULTIPROCESSOR)];

fn most_levels<T>(len: usize) -> u32 {
    let are_cached = len >> MOST_LEVELS > 0 && len * size_of::<T>() <= CACHED_BYTES;
    if are_cached {
        (SMALL_TREE_BYTES / size_of::<T>()).ilog2().min(MOST_LEVELS)
    } else {
        MOST_LEVELS
    }
}

/// Needles, and an output of their shape.
pub(crate) struct Search<'a, T> {
    needles: &'a ArrayRef<T>,
    question: Question,
    out: Erased,
    borrow: PhantomData<&'a mut ()>,
}

impl<'a, T: Element> Search<'a, T> {
    pub fn new(needles: &'a ArrayRef<T>, side: SearchSide, out: &'a mut ArrayRef<i64>) -> Self {
        let question = if side == SearchSide::Left { Question::Before } else { Question::After };
        assert!(out.device() == needles.device());
        Self { needles, question, out: Erased::of(out), borrow: PhantomData }
    }
}

impl<T: Element> ArrayRef<T, Rank<1>> {
    /// The verdict is on the order. Any `search` is made in the same launch.
    pub(crate) fn check_and_search(
        &self,
        op: &'static str,
        search: Option<Search<'_, T>>,
    ) -> Result<Deferred<()>> {
        let first_fall = Scratch::filled(self.device(), 1, u8::MAX)?;
        self.launch_search(search, Some(&first_fall).filter(|_| self.strides()[0] != 0))?;
        Ok(Deferred::new((), move || {
            let position = first_fall.read(0..1)?[0];
            ensure!(
                position == u64::MAX,
                Argument,
                op,
                "the vector is not sorted: element {position} belongs before the one ahead of it"
            );
            Ok(())
        }))
    }

    pub(crate) fn search(&self, search: Search<'_, T>) -> Result<()> {
        self.launch_search(Some(search), None)
    }

    /// Whether each needle equals one of these sorted keys.
    pub(crate) fn holds<R>(
        &self,
        op: &'static str,
        needles: &ArrayRef<T, R>,
    ) -> Result<Array<bool, R>> {
        self.test(op, needles, Question::IsAmong)
    }

    /// Whether each is another key than all of these.
    pub(crate) fn lacks<R>(
        &self,
        op: &'static str,
        needles: &ArrayRef<T, R>,
    ) -> Result<Array<bool, R>> {
        self.test(op, needles, Question::IsNew)
    }

    fn test<R>(
        &self,
        op: &'static str,
        needles: &ArrayRef<T, R>,
        question: Question,
    ) -> Result<Array<bool, R>> {
        Array::written_by(op, self.device(), needles.shape(), |out| {
            self.search(Search {
                needles: needles.any_rank(),
                question,
                out: Erased::of(out),
                borrow: PhantomData,
            })
        })
    }

    fn launch_search(
        &self,
        search: Option<Search<'_, T>>,
        first_fall: Option<&Scratch<u64>>,
    ) -> Result<()> {
        let (device, len) = (self.device(), self.size());
        let haystack = Haystack {
            keys: self.data().cast(),
            step: self.strides()[0] as i64,
            len: len as u64,
            encoding: encoding::<T>(Direction::Ascending),
        };
        let blocks_for = |count: usize, (each, most): (usize, usize)| {
            count.div_ceil(THREADS as usize * each).min(most * device.limits().multiprocessors)
        };
        let mut plan = Needles {
            needles: Global::from_address(0),
            output: GlobalMut::from_address(0),
            indexer: Walk::from_axes([]).indexer(),
            count: 0,
            question: Question::Before,
            levels: 0,
            gap: 1,
            blocks: 0,
        };
        if let Some(Search { needles, question, out, .. }) = search {
            assert!(needles.device() == device);
            let walk = Walk::new([&out.layout, needles.layout()]).in_memory_order();
            let blocks = NEEDLES_AND_BLOCKS
                .iter()
                .fold(0, |most, &it| blocks_for(walk.size(), it).max(most));
            let nodes = (len + 1).min(walk.size() / blocks.max(1));
            let levels = nodes.next_power_of_two().ilog2().min(most_levels::<T>(len));
            plan = Needles {
                needles: needles.data().cast(),
                output: out.ptr_mut(),
                indexer: walk.indexer(),
                count: walk.size() as u64,
                question,
                levels,
                gap: (len + 1).div_ceil(1 << levels) as u64,
                blocks: blocks as u32,
            };
        }
        let blocks = plan.blocks as usize
            + first_fall.map_or(0, |_| blocks_for(len, (CHECKED, BLOCKS_PER_MULTIPROCESSOR)));
        let first_fall = first_fall.map_or(GlobalMut::from_address(0), Scratch::ptr_mut);
        let (variant, tree_bytes) = (plan.variant(), size_of::<T>() << plan.levels);
        let grid = Grid::from(blocks).shared_bytes(tree_bytes).knowing(variant.0);
        // SAFETY: the plan is over the output and the needles, and the haystack is this vector.
        unsafe {
            device.launch(
                search_sorted::<T::Word>::kernel(),
                grid,
                (haystack, plan, first_fall, variant),
            )
        }
    }
}
