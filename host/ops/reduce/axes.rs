//! The ways to name the axes that a reduction removes.

use std::ops::RangeFull;

use crate::error::ensure;
use crate::layout::Layout;
use crate::{AnyRank, Axis, Rank, RankMarker, Result};

/// The axes that a reduction removes, as NumPy's `axis=` names them.
///
/// | Argument | Removes | Rank of the result |
/// |---|---|---|
/// | `Axis(1)` | that axis | one less |
/// | `[Axis(0), Axis(2)]` | those, in any order | that many less |
/// | `&[Axis]` | those, in any order | [`AnyRank`] |
/// | `..` | all | 0: one element, which stays on the device |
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

mod sealed {
    pub trait Sealed {
        /// `None` stands for all.
        fn listed(&self) -> Option<&[crate::Axis]>;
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

/// Axes of one array, a bit each.
#[derive(Clone, Copy, Debug)]
pub(super) struct AxisSet(u32);

impl AxisSet {
    pub fn new(op: &'static str, layout: &Layout, axes: &impl Axes) -> Result<Self> {
        let Some(listed) = axes.listed() else {
            return Ok(Self(u32::MAX));
        };
        listed.iter().try_fold(Self(0), |set, &axis| {
            let axis = layout.axis(op, axis)?;
            ensure!(!set.contains(axis), Argument, op, "axis {axis} is named twice");
            Ok(Self(set.0 | 1 << axis))
        })
    }

    pub fn contains(self, axis: usize) -> bool {
        self.0 & 1 << axis != 0
    }
}
