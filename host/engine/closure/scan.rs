//! Scans of a closure's values.

use warpmat_kernels::algorithms::scan::lines::{THREADS, items_of};
use warpmat_kernels::closure::scan::Plan;
use warpmat_kernels::closure::segments::IS_REORDERED;
use warpmat_kernels::closure::{ByIndex, Facts, Field, Options, Parameters, Variant};
use warpmat_std::Global;

use super::{Bound, Compiled};
use crate::device::Grid;
use crate::engine::scan::{Lines, LookBackMemory};
use crate::layout::{Layout, Walk};
use crate::{Array, Axis, Result, Storable, Vector};

impl<P> Bound<'_, P> {
    /// The arguments by their index in row-major order, with `axis` as the last if there is one, or by
    /// their place in `order`.
    pub(super) fn by_index<const W: usize>(
        &self,
        axis: Option<usize>,
        order: Option<&Vector<u32>>,
    ) -> Result<(ByIndex<W>, Variant)> {
        let mut layouts = self.layouts::<W>(self.leader(), W, &[]);
        if let Some(axis) = axis {
            for layout in &mut layouts {
                *layout = layout.moved(self.op, Axis(axis), Axis(layout.rank() - 1))?;
            }
        }
        let places = Walk::new(layouts.each_ref()).indexer();
        const ANY_STEP: isize = isize::MAX;
        let variant = self
            .variant(&[ANY_STEP; W])
            .with(Field::DEPTH, places.depth())
            .with(IS_REORDERED, order.is_some());
        Ok((
            ByIndex { places, order: order.map_or(Global::from_address(0), |order| order.data()) },
            variant,
        ))
    }

    /// The array for the results of a scan with these facts.
    ///
    /// # Safety
    /// As [`Array::uninit`].
    pub(super) unsafe fn scanned<U: Storable, Q>(
        &self,
        facts: &Facts,
        shape: &[usize],
    ) -> Result<Array<U, Q>> {
        assert_eq!(size_of::<U>(), facts.result_bytes[0], "a scan does not fit its results");
        // SAFETY: as the caller promises.
        unsafe { Array::uninit(self.op, &self.device, shape) }
    }
}

impl<P: Parameters, const W: usize> Compiled<P, Plan<W>> {
    /// Scans values `T` into results `U`, along `axis` or through all in row-major order.
    pub(crate) fn scan<T: 'static, U: Storable, Q>(
        &self,
        bound: &Bound<'_, P>,
        axis: Option<Axis>,
    ) -> Result<Array<U, Q>> {
        let (facts, size) =
            (self.facts::<T>(&bound.device, Options::NONE)?, bound.positions.size());
        let axis = axis.map(|axis| bound.positions.axis(bound.op, axis)).transpose()?;
        let layout =
            if axis.is_some() { bound.positions } else { Layout::row_major(bound.op, &[size])? };
        // SAFETY: the kernel writes every element, or leaves the device of no use.
        let mut results = unsafe { bound.scanned::<U, Q>(&facts, layout.shape()) }?;
        if size == 0 {
            return Ok(results);
        }
        let tiles = size.div_ceil((THREADS * items_of(size_of::<U>())) as usize);
        let memory = LookBackMemory::for_states_of(&bound.device, tiles, facts.state_bytes)?;
        let ((by_index, variant), lines) =
            (bound.by_index(axis, None)?, Lines::new(&layout, &layout, axis).plan());
        let plan =
            Plan { by_index, lines, output: results.data_mut().cast(), look_back: memory.tree() };
        // SAFETY: the lines are those of the arguments and the results, with a block for each tile.
        unsafe { self.launch(bound, Grid::of_blocks(tiles, THREADS), variant, plan) }
            .map(|()| results)
    }
}
