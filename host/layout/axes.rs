//! The ways to name several axes, as for a reduction to remove.

use std::ops::RangeFull;

use super::{AnyRank, Axis, Layout, Rank, RankMarker};
use crate::Result;
use crate::error::ensure;

/// The axes that a reduction removes, as NumPy's `axis=` names them.
///
/// | Argument | Removes | Rank of the result |
/// |---|---|---|
/// | `Axis(1)` | that axis | one less |
/// | `[Axis(0), Axis(2)]` | those, in any order | that many less |
/// | `&[Axis]` | those, in any order | [`AnyRank`] |
/// | `..` | all | 0: one element, which stays on the device |
/// | [`KeepDims`] of any of these | none, but those get length 1 | the same |
///
/// ```
/// # use warpmat::{Axis, Device};
/// # let dev = Device::from_env()?;
/// let a = dev.array([2, 2, 2], &[1i32, 2, 3, 4, 5, 6, 7, 8])?;
/// assert_eq!(a.sum_axis(Axis(2))?.to_vec()?, [3, 7, 11, 15]);
/// assert_eq!(a.amax_axis([Axis(0), Axis(2)])?.to_vec()?, [6, 8]);
/// assert_eq!(a.mean_axis(..)?.item()?, 4.5);
/// # Ok::<(), warpmat::Error>(())
/// ```
pub trait Axes: sealed::Sealed {
    /// The rank that is left of `R`.
    type Left<R: RankMarker>: RankMarker;
}

/// Leaves the reduced axes in the result with length 1, so that it broadcasts against the input.
///
/// ```
/// # use warpmat::{Axis, Device, KeepDims};
/// # let dev = Device::from_env()?;
/// let m = dev.matrix([2, 2], &[1.0f64, 3.0, 10.0, 20.0])?;
/// let centred = &m - m.mean_axis(KeepDims(Axis(1)))?;
/// assert_eq!(centred.to_vec()?, [-1.0, 1.0, -5.0, 5.0]);
/// # Ok::<(), warpmat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(alias = "keepdims")]
pub struct KeepDims<A>(pub A);

impl<A: Axes> Axes for KeepDims<A> {
    type Left<R: RankMarker> = R;
}

impl<A: Axes> sealed::Sealed for KeepDims<A> {
    const STAY: bool = true;

    fn listed(&self) -> Option<&[Axis]> {
        self.0.listed()
    }
}

mod sealed {
    pub trait Sealed {
        const STAY: bool = false;

        /// `None` stands for all.
        fn listed(&self) -> Option<&[super::Axis]>;
    }
}

macro_rules! axes {
    ($([$($generics:tt)*] $axes:ty $(where [$($bound:tt)*])?: |$this:ident| $listed:expr => $left:ty;)*) => {$(
        impl<$($generics)*> sealed::Sealed for $axes {
            fn listed(&self) -> Option<&[Axis]> {
                let $this = self;
                $listed
            }
        }

        impl<$($generics)*> Axes for $axes $(where $($bound)*)? {
            type Left<R: RankMarker> = $left;
        }
    )*};
}

axes! {
    [] Axis: |axis| Some(std::slice::from_ref(axis)) => R::Smaller;
    [const N: usize] [Axis; N] where [Rank<N>: RankMarker]:
        |axes| Some(axes) => <Rank<N> as RankMarker>::TakenFrom<R>;
    [S: AsRef<[Axis]> + ?Sized] &S: |axes| Some(axes.as_ref()) => AnyRank;
    [] RangeFull: |_all| None => Rank<0>;
}

/// Axes of one array.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AxisSet {
    bits: u32,
    /// Whether they are to keep their places, with length 1.
    pub stay: bool,
}

impl AxisSet {
    pub fn new<A: Axes>(op: &'static str, layout: &Layout, axes: &A) -> Result<Self> {
        let Some(listed) = axes.listed() else {
            return Ok(Self { bits: u32::MAX, stay: A::STAY });
        };
        listed.iter().try_fold(Self { bits: 0, stay: A::STAY }, |set, &axis| {
            let axis = layout.axis(op, axis)?;
            ensure!(!set.contains(axis), Argument, op, "axis {axis} is named twice");
            Ok(Self { bits: set.bits | 1 << axis, ..set })
        })
    }

    pub fn contains(self, axis: usize) -> bool {
        self.bits & 1 << axis != 0
    }
}

impl Layout {
    /// The numbers of some axes, in the order in which they are named.
    #[allow(dead_code, reason = "only the feature `fft` needs the order")]
    pub fn listed_axes(&self, op: &'static str, axes: &impl Axes) -> Result<Vec<usize>> {
        AxisSet::new(op, self, axes)?;
        Ok(axes
            .listed()
            .map_or_else(|| (0..self.rank).collect(), |axes| axes.iter().map(|it| it.0).collect()))
    }

    /// The first slice along each of `axes`, which go unless they are to stay.
    pub fn without_axes(&self, axes: AxisSet) -> Self {
        let left = |(axis, (len, stride))| match axes.contains(axis) {
            true => axes.stay.then_some((1, stride)),
            false => Some((len, stride)),
        };
        Self::from_axes(self.offset, self.axes().enumerate().filter_map(left))
    }
}
