//! Plans the single-pass scan, which takes lines one after another.

use warpmat_kernels::algorithms::scan::lines::{LinesPlan, Places, THREADS, items, sum_lines};
use warpmat_kernels::algorithms::scan::{LookBack, Running};
use warpmat_kernels::ops::scanners::Summand;
use warpmat_std::{Divisor, Global, GlobalMut};

use super::LookBackMemory;
use crate::engine::Shipped;
use crate::layout::{Layout, Walk};
use crate::{Device, Result};

/// What a kernel around `scan_lines` takes, for inputs `I`, values `V` and states `S`.
pub(crate) type LinesArguments<I, V, S> =
    (Global<I>, GlobalMut<V>, LinesPlan, LookBack<Running<S>>);

/// The lines of an input and of an output.
pub(crate) struct Lines {
    walks: [Walk<1>; 2],
    line_len: usize,
}

impl Lines {
    /// Those along `axis`, or all elements as one line.
    pub fn new(input: &Layout, output: &Layout, axis: Option<usize>) -> Self {
        let Some(axis) = axis else {
            assert_eq!(input.size(), output.size());
            let walks = [input, output].map(|layout| Walk::new([layout]));
            return Self { walks, line_len: input.size() };
        };
        assert_eq!(input.shape(), output.shape());
        let walk = |layout: &Layout| {
            let across = layout.without_axis(axis);
            let axes = across.axes().chain(layout.axes().nth(axis));
            Walk::from_axes(axes.map(|(len, stride)| (len, [stride])))
        };
        Self { walks: [input, output].map(walk), line_len: input.shape()[axis] }
    }

    /// There must be elements.
    pub fn plan(&self) -> LinesPlan {
        let [from, to] = self.walks.each_ref().map(places);
        LinesPlan::new(from, to, self.walks[0].size(), self.line_len)
    }

    /// Calls `launch` with the blocks and the arguments of a kernel around `scan_lines`, unless
    /// there are no elements. The pointers are those of the two layouts.
    pub fn scan<I, V, S: Copy>(
        &self,
        device: &Device,
        input: Global<I>,
        output: GlobalMut<V>,
        launch: impl FnOnce(usize, LinesArguments<I, V, S>) -> Result<()>,
    ) -> Result<()> {
        let size = self.walks[0].size();
        if size == 0 {
            return Ok(());
        }
        let tiles = size.div_ceil((THREADS * items::<V>()) as usize);
        let memory = LookBackMemory::new(device, tiles)?;
        launch(tiles, (input, output, self.plan(), memory.tree()))
    }

    /// # Safety
    /// The pointers must be those of the two layouts, and the arrays must not overlap.
    pub(super) unsafe fn sum<T: Summand>(
        &self,
        device: &Device,
        input: Global<T>,
        output: GlobalMut<T::Sum>,
    ) -> Result<()> {
        // SAFETY: as the caller promises.
        self.scan(device, input, output, |blocks, arguments| unsafe {
            device.launch(sum_lines::<T>::kernel(), blocks, arguments)
        })
    }
}

fn places(walk: &Walk<1>) -> Places {
    let run = walk.axes().next_back().filter(|&(_, [stride])| stride == 1).map_or(1, |axis| axis.0);
    Places { indexer: walk.indexer(), run: Divisor::new(run as u64) }
}
