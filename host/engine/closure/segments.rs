//! Reductions and scans of a closure's values within segments or groups.

use std::sync::Arc;

use warpmat_kernels::algorithms::reduce::Target;
use warpmat_kernels::algorithms::segments::balance::THREADS;
use warpmat_kernels::closure::segments::{ReducePlan, ScanPlan};
use warpmat_kernels::closure::{Options, Parameters};
use warpmat_std::GlobalMut;

use super::reduce::plain_target;
use super::results::Fresh;
use super::{Bound, Compiled};
use crate::device::Grid;
use crate::engine::Erased;
use crate::engine::reduce::Results;
use crate::engine::scan::LookBackMemory;
use crate::engine::segments::Segments;
use crate::error::ensure;
use crate::{Nullable, Primitive, Result, Storable, Vector};

/// Segments of positions, which follow each other or else an order that names each once.
pub struct Grouping<'a> {
    pub(crate) segments: Arc<Segments>,
    pub(crate) order: Option<&'a Vector<u32>>,
}

impl Grouping<'_> {
    fn require_fit<P>(&self, bound: &Bound<'_, P>) -> Result<()> {
        let (shape, len) = (bound.positions.shape(), self.segments.elements());
        ensure!(
            shape == [len],
            Shape,
            bound.op,
            "the segments have {len} elements, but the arguments shape {shape:?}"
        );
        bound.device.require_same(bound.op, self.segments.device())
    }
}

impl<P: Parameters, const W: usize> Compiled<P, ReducePlan<W>> {
    /// Runs a reduction of the catalogue on values `T`.
    pub(crate) fn reduced<T: 'static, U: Primitive>(
        &self,
        bound: &Bound<'_, P>,
        by: &Grouping<'_>,
        options: Options,
    ) -> Result<Vector<U>> {
        self.reduce::<T, U>(
            bound,
            by,
            options,
            |results| Results::of(results).target(),
            GlobalMut::from_address(0),
        )
    }

    pub(crate) fn reduced_unless_empty<T: 'static, U: Primitive>(
        &self,
        bound: &Bound<'_, P>,
        by: &Grouping<'_>,
        options: Options,
    ) -> Result<Nullable<U>> {
        // SAFETY: the kernel marks every segment.
        let mut validity: Vector<bool> = unsafe { self.per_segment(bound, by) }?;
        let results = self.reduce::<T, U>(
            bound,
            by,
            options,
            |results| Results::of(results).target(),
            validity.data_mut(),
        )?;
        Nullable::new(results, validity)
    }

    /// Runs a user's fold of values `T`.
    pub(crate) fn folded<T: Storable>(
        &self,
        bound: &Bound<'_, P>,
        by: &Grouping<'_>,
    ) -> Result<Vector<T>> {
        self.reduce::<T, T>(
            bound,
            by,
            Options::NONE,
            |results| plain_target(&Erased::of(results)),
            GlobalMut::from_address(0),
        )
    }

    /// # Safety
    /// This kernel must write every element.
    unsafe fn per_segment<U: Storable>(
        &self,
        bound: &Bound<'_, P>,
        by: &Grouping<'_>,
    ) -> Result<Vector<U>> {
        let (shape, may_stay_unwritten) = (&[by.segments.count()], self.may_panic(&bound.device));
        // SAFETY: as the caller promises.
        unsafe {
            Fresh {
                op: bound.op,
                device: &bound.device,
                shape,
                shape_of_rows: shape,
                may_stay_unwritten,
            }
            .array()
        }
    }

    /// `is_present` is null, or has a place for each segment.
    fn reduce<T: 'static, U: Storable>(
        &self,
        bound: &Bound<'_, P>,
        by: &Grouping<'_>,
        options: Options,
        target: impl FnOnce(&mut Vector<U>) -> Target,
        is_present: GlobalMut<bool>,
    ) -> Result<Vector<U>> {
        by.require_fit(bound)?;
        let reducer =
            self.facts::<T>(&bound.device, options)?.reducer.expect("the program is a reduction");
        // SAFETY: the kernel writes a result for each segment.
        let mut results = unsafe { self.per_segment(bound, by) }?;
        let (targets, (by_index, variant)) =
            ([target(&mut results), Target::unwanted()], bound.by_index(None, by.order)?);
        assert!((reducer.fits)(targets[0]), "a reducer does not fit its results");
        by.segments.reduce_with_states_of(reducer.state_bytes, |blocks, job| {
            let plan = ReducePlan { by_index, job, targets, is_present, options };
            // SAFETY: there is a value for each element, and the kernel is launched as planned.
            unsafe { self.launch(bound, Grid::of_blocks(blocks, THREADS), variant, plan) }
        })?;
        Ok(results)
    }
}

impl<P: Parameters, const W: usize> Compiled<P, ScanPlan<W>> {
    /// Scans values `T` into results `U`, which are in the order of the positions.
    pub(crate) fn scanned<T: 'static, U: Storable>(
        &self,
        bound: &Bound<'_, P>,
        by: &Grouping<'_>,
    ) -> Result<Vector<U>> {
        by.require_fit(bound)?;
        let (facts, tiles) = (self.facts::<T>(&bound.device, Options::NONE)?, by.segments.tiles());
        let memory = LookBackMemory::for_states_of(&bound.device, tiles, facts.state_bytes)?;
        let (by_index, variant) = bound.by_index(None, by.order)?;
        // SAFETY: there is a block for each tile. It writes every element, or leaves the device of no use.
        unsafe {
            let mut results: Vector<U> = bound.scanned(&facts, bound.positions.shape())?;
            let plan = ScanPlan {
                by_index,
                tiling: by.segments.tiling(),
                output: results.data_mut().cast(),
                look_back: memory.tree(),
            };
            self.launch(bound, Grid::of_blocks(tiles, THREADS), variant, plan).map(|()| results)
        }
    }
}
