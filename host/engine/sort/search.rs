//! Binary search, and the check that a vector is sorted.

use warpmat_kernels::algorithms::sort::search::{
    CHECKED, Haystack, MAX_LEVELS, NEEDLES, Needles, THREADS, search_sorted,
};
use warpmat_std::{Global, GlobalMut};

use super::encoding::encoding;
use crate::device::Scratch;
use crate::engine::Shipped;
use crate::error::ensure;
use crate::layout::Walk;
use crate::{ArrayRef, Deferred, Direction, Element, Rank, Result, SearchSide};

/// More would each build their tree for too few needles. Tuned on an H100.
const BLOCKS_PER_MULTIPROCESSOR: usize = 24;
/// A larger tree would take longer to build than it saves.
const NEEDLES_PER_NODE: usize = 1;
/// Beyond so many blocks for each multiprocessor, a thread should have so many needles.
const FEW_BLOCKS: usize = 2;
const NEEDLES_PER_THREAD: usize = 4 * NEEDLES;

/// Needles, and an output of their shape.
pub(crate) struct Search<'a, T> {
    pub needles: &'a ArrayRef<T>,
    pub side: SearchSide,
    pub out: &'a mut ArrayRef<i64>,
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
        let most_blocks = BLOCKS_PER_MULTIPROCESSOR * device.limits().multiprocessors;
        let blocks_for =
            |count: usize, each: usize| count.div_ceil(THREADS as usize * each).min(most_blocks);
        let mut plan = Needles {
            needles: Global::from_address(0),
            output: GlobalMut::from_address(0),
            indexer: Walk::from_axes([]).indexer(),
            count: 0,
            passes_equals: false,
            levels: 0,
            gap: 1,
            blocks: 0,
        };
        if let Some(Search { needles, side, out }) = search {
            assert!(needles.device() == device && out.device() == device);
            let walk = Walk::new([out.layout(), needles.layout()]).in_memory_order();
            let (count, few) = (walk.size(), FEW_BLOCKS * device.limits().multiprocessors);
            let blocks = blocks_for(count, 1).min(few).max(blocks_for(count, NEEDLES_PER_THREAD));
            let nodes = (len + 1).min(walk.size() / blocks.max(1) / NEEDLES_PER_NODE);
            let levels = nodes.next_power_of_two().ilog2().min(MAX_LEVELS);
            plan = Needles {
                needles: needles.data().cast(),
                output: out.data_mut(),
                indexer: walk.indexer(),
                count: walk.size() as u64,
                passes_equals: side == SearchSide::Right,
                levels,
                gap: (len + 1).div_ceil(1 << levels) as u64,
                blocks: blocks as u32,
            };
        }
        let blocks = plan.blocks as usize + first_fall.map_or(0, |_| blocks_for(len, CHECKED));
        let first_fall = first_fall.map_or(GlobalMut::from_address(0), Scratch::ptr_mut);
        // SAFETY: the plan is over the output and the needles, and the haystack is this vector.
        unsafe {
            device.launch(search_sorted::<T::Word>::kernel(), blocks, (haystack, plan, first_fall))
        }
    }
}
