//! A reduction of each window.

use warpmat_kernels::Value;
use warpmat_kernels::algorithms::map::convert::AnyArray;
use warpmat_kernels::algorithms::windows::Windows;
use warpmat_kernels::algorithms::windows::pyramid::{
    CHUNK, MOST_ELEMENTS, Pyramid, RISE, THREADS, build_pyramid,
};
use warpmat_kernels::algorithms::windows::roll::{self, roll_windows};
use warpmat_kernels::algorithms::windows::slide::{self, LONGEST_NEAR, slide_windows};
use warpmat_kernels::instances::catalogue::{BuiltIn, Job};
use warpmat_kernels::ops::reducers::{Reducer, Sliding, SlidingExtreme, SlidingSum};

use super::{Extent, Framed, Frames, any_array, data_or_null};
use crate::device::{Grid, Scratch};
use crate::engine::Shipped;
use crate::engine::reduce::Results;
use crate::engine::scan::offsets_from_counts;
use crate::error::ensure;
use crate::{ArrayRef, Device, Dtype, Element, Primitive, Rank, Result};

/// Up to this length, a pyramid costs more than it saves. Tuned on an H100.
const LONGEST_PLAIN: usize = 24;

/// A pyramid lasts as long as its scratch.
type Built<S> = (Pyramid<S>, Scratch<S>);

/// What has a quicker kernel for `f32` and `f64`, where windows have one length and nothing is missing.
#[derive(Clone, Copy)]
pub(crate) enum Slide {
    Sum,
    Mean,
    Min,
    Max,
}

/// Windows that lack only a reducer, whose items must be their elements, widened to 64 bits.
pub(crate) struct OverWindows<'a> {
    frames: &'a Frames<'a>,
    device: &'a Device,
    values: AnyArray,
    windows: Windows,
    results: Results,
}

impl OverWindows<'_> {
    /// With no levels unless windows are longer than `longest_without`.
    fn pyramid<R: Reducer<Item: Value> + Send + Sync + 'static>(
        &self,
        reducer: R,
        lead: u64,
        longest_without: usize,
    ) -> Result<Built<R::State>> {
        let (longest, chunks) =
            (self.frames.longest(), (self.windows.bounds.elements + lead) / CHUNK);
        let levels =
            if longest > longest_without { (longest as u64 / CHUNK).ilog2() + 1 } else { 0 };
        let (op, elements) = (self.frames.op, self.windows.bounds.elements);
        ensure!(
            elements <= MOST_ELEMENTS,
            Shape,
            op,
            "{elements} elements are past the limit of {MOST_ELEMENTS} for windows"
        );
        let totals =
            Scratch::new(self.device, (0..levels).map(|level| (chunks >> level) as usize).sum())?;
        let pyramid = Pyramid { totals: totals.ptr_mut(), chunks, levels, lead: lead as u32 };
        for first in
            (0..levels).step_by(RISE as usize).filter(|&first| first == 0 || first + 1 < levels)
        {
            let blocks = (chunks >> first).div_ceil(THREADS.into()) as usize;
            let arguments = (reducer, self.values, self.windows, pyramid, first);
            // SAFETY: there is room for each level, and the launch before has built the first.
            unsafe { self.device.launch(build_pyramid::<R>::kernel(), blocks, arguments) }?;
        }
        Ok((pyramid, totals))
    }

    fn roll<R: BuiltIn>(self, reducer: R) -> Result<()> {
        let (pyramid, _totals) = self.pyramid(reducer, 0, LONGEST_PLAIN)?;
        let present_before = self.frames.present.map(offsets_from_counts).transpose()?;
        let blocks = self.windows.bounds.elements.div_ceil(roll::TILE.into()) as usize;
        let counts = data_or_null(present_before.as_deref());
        let arguments =
            (reducer, self.values, self.windows, pyramid, counts, self.results.target());
        // SAFETY: the arrays are those of the windows, and the pyramid is built.
        unsafe { self.device.launch(roll_windows::<R>::kernel(), blocks, arguments) }
    }

    /// # Safety
    /// The windows must be of rows, with nothing missing. The values and the results must be the reducer's items,
    /// and the values contiguous unless the windows are near.
    unsafe fn slide<R: Sliding<Item: Primitive> + Send + Sync + 'static>(
        self,
        reducer: R,
        values: &ArrayRef<R::Item, Rank<1>>,
    ) -> Result<()> {
        let lead = self.windows.after.wrapping_neg() % CHUNK;
        let (pyramid, _totals) = self.pyramid(reducer, lead, LONGEST_NEAR as usize)?;
        let (reciprocal, results) =
            (1.0 / self.frames.longest() as f64, self.results.array.ptr_mut());
        let step = values.strides()[0] as i64;
        let arguments = (reducer, values.data(), step, self.windows, pyramid, reciprocal, results);
        let grid = Grid::from(values.size().div_ceil(slide::TILE as usize))
            .knowing(slide::variant(&self.windows));
        // SAFETY: as the caller promises, and the outputs are new arrays.
        unsafe { self.device.launch(slide_windows::<R>::kernel(), grid, arguments) }
    }
}

impl Job for OverWindows<'_> {
    type Done = Result<()>;

    fn run_apart(self, for_axes: impl BuiltIn, _: impl BuiltIn) -> Result<()> {
        self.roll(for_axes)
    }
}

impl Frames<'_> {
    /// `run` must give the job a reducer whose results are of type `U`, or can be narrowed to it.
    pub fn reduced<T: Element, U: Primitive>(
        &self,
        values: &ArrayRef<T, Rank<1>>,
        quicker: Option<Slide>,
        run: impl FnOnce(OverWindows<'_>) -> Result<()>,
    ) -> Framed<U> {
        let are_plain = matches!(self.extent, Extent::Rows { .. }) && self.present.is_none();
        let has_slide = matches!(T::DTYPE, Dtype::F32 | Dtype::F64) && U::TYPE == T::DTYPE;
        let quicker = quicker.filter(|_| are_plain && has_slide);
        let takes_step = quicker.is_some() && self.longest() <= LONGEST_NEAR as usize;
        let copy = if takes_step { None } else { values.packed()? };
        let values = copy.as_deref().unwrap_or(values);
        let launch = |windows, results| {
            let (device, any) = (values.device(), any_array(values));
            let job = OverWindows { frames: self, device, values: any, windows, results };
            if const { !matches!(T::DTYPE, Dtype::F32 | Dtype::F64) } {
                return run(job);
            }
            let floats = values.retyped::<T::AsReal>();
            // SAFETY: the values and the results are of that type.
            unsafe {
                match quicker {
                    Some(Slide::Sum) => job.slide(SlidingSum::TOTAL, floats),
                    Some(Slide::Mean) => job.slide(SlidingSum::MEAN, floats),
                    Some(Slide::Min) => job.slide(SlidingExtreme::MIN, floats),
                    Some(Slide::Max) => job.slide(SlidingExtreme::MAX, floats),
                    None => run(job),
                }
            }
        };
        // SAFETY: either kernel writes and judges every window.
        unsafe { self.written_by(values, launch) }
    }
}
