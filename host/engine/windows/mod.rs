//! Plans a result for each element, from the window around it.

mod exponential;
mod reduce;
mod times;

use warpmat_kernels::algorithms::map::convert::{AnyArray, Convertible};
use warpmat_kernels::algorithms::windows::Windows;
use warpmat_kernels::algorithms::windows::quantile::{THREADS, roll_quantile};
use warpmat_std::warp::WARP_SIZE;
use warpmat_std::{Global, GlobalMut};

pub(crate) use exponential::smoothed;
pub(crate) use reduce::{OverWindows, Slide};
pub(crate) use times::Reaches;

use super::Shipped;
use super::lines::Division;
use super::reduce::Results;
use super::sort::Wanted;
use crate::{Array, ArrayRef, Element, Primitive, Rank, Result, Storable, Vector};

// Tuned on an H100.
/// A lane counts about so many elements of a window for its quantile.
const ELEMENTS_PER_LANE: usize = 32;
/// A team takes a run of about so many windows for each of its lanes, up to the most. Only the first needs a bisection.
const WINDOWS_PER_LANE: u32 = 8;
const LONGEST_RUN: u32 = 63;

/// Where windows start and end, within their lines.
#[derive(Clone, Copy)]
pub(crate) enum Extent<'a> {
    Rows { before: usize, after: usize },
    Measured(&'a Reaches),
}

/// The windows over some lines, whose values may have any step. Nothing that is done with them waits.
pub(crate) struct Frames<'a> {
    pub op: &'static str,
    pub division: &'a Division,
    pub extent: Extent<'a>,
    /// Which elements count, unless all do.
    pub present: Option<&'a ArrayRef<bool, Rank<1>>>,
    /// With one, each result has a validity: whether its window has that many elements.
    pub min_count: Option<usize>,
}

/// A result for each element. The validity is empty if none was asked for.
pub(crate) type Framed<U> = Result<(Vector<U>, Vector<bool>)>;

fn any_array<T: Element>(values: &ArrayRef<T, Rank<1>>) -> AnyArray {
    T::AsNumber::any_array(GlobalMut::from_address(values.data().address()))
}

fn data_or_null<T: Storable, U>(array: Option<&ArrayRef<T, Rank<1>>>) -> Global<U> {
    array.map_or(Global::from_address(0), |array| array.data().cast())
}

impl Frames<'_> {
    /// The most elements on each side of a window's own.
    fn reach(&self) -> [usize; 2] {
        let most = self.division.length_bound().saturating_sub(1);
        match self.extent {
            Extent::Rows { before, after } => [before.min(most), after.min(most)],
            Extent::Measured(_) => [most, 0],
        }
    }

    /// No window is longer.
    fn longest(&self) -> usize {
        let [before, after] = self.reach();
        before + after + 1
    }

    /// # Safety
    /// `launch` must write every result, and have the windows judged. It is called only if there are elements.
    unsafe fn written_by<T: Storable, U: Primitive>(
        &self,
        values: &ArrayRef<T, Rank<1>>,
        launch: impl FnOnce(Windows, Results) -> Result<()>,
    ) -> Framed<U> {
        self.division.assert_covers(values);
        self.present.inspect(|present| self.division.assert_holds(present));
        let (device, [before, after]) = (values.device(), self.reach());
        // SAFETY: as the caller promises. With no room, an array is null.
        let (mut results, mut validity): (_, Vector<bool>) = unsafe {
            let judged = self.min_count.map_or(0, |_| values.size());
            (
                Array::uninit(self.op, device, values.shape())?,
                Array::uninit(self.op, device, &[judged])?,
            )
        };
        let (bounds, _directory) = self.division.searchable_bounds(device)?;
        let windows = Windows {
            bounds,
            before: before as u64,
            after: after as u64,
            reaches: match self.extent {
                Extent::Rows { .. } => Global::from_address(0),
                Extent::Measured(reaches) => reaches.of(values),
            },
            present: data_or_null(self.present),
            validity: validity.data_mut().cast(),
            min_count: self.min_count.unwrap_or(0) as u64,
        };
        if !values.is_empty() {
            launch(windows, Results::of(&mut results))?;
        }
        Ok((results, validity))
    }

    /// The first that is `wanted`.
    pub fn quantile<T: Element>(
        &self,
        values: &ArrayRef<T, Rank<1>>,
        wanted: Wanted<'_>,
    ) -> Framed<T::Real> {
        Division::whole(self.longest()).require_countable(self.op)?;
        let copy = values.packed()?;
        let values = copy.as_deref().unwrap_or(values);
        let typical = match self.extent {
            Extent::Rows { .. } => self.longest(),
            Extent::Measured(reaches) => reaches.typical_len()?,
        };
        let size = 1 << (typical / ELEMENTS_PER_LANE).clamp(1, WARP_SIZE as usize).ilog2();
        let run = (size * WINDOWS_PER_LANE - 1).min(LONGEST_RUN);
        let blocks = values.size().div_ceil((THREADS / size * run) as usize);
        // SAFETY: each window has a team.
        unsafe {
            self.written_by(values, |windows, results| {
                let arguments =
                    (values.data().cast(), windows, wanted.first::<T>(results, 0), size, run);
                values.device().launch(roll_quantile::<T::Word>::kernel(), blocks, arguments)
            })
        }
    }
}
