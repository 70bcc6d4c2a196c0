//! Shapes, strides and index expressions. Nothing here knows a device.
//!
//! Every layout comes from [`Layout::row_major`] or [`Layout::strided`] by steps that only pick among its elements, so
//! none reaches outside the memory that the first one spans.

mod axes;
mod block;
#[cfg(test)]
mod model;
mod rank;
mod reshape;
mod slice;
mod strided;
mod walk;

pub(crate) use axes::AxisSet;
pub use axes::{Axes, KeepDims};
pub use rank::{AnyRank, Rank, RankMarker, Shape};
pub(crate) use rank::{Max, OneAxis};
pub use slice::Slice;
pub(crate) use slice::{Pick, resolve_index};
pub(crate) use walk::{JointAxis, Walk};

use crate::error::ensure;
use crate::{Error, Result};

/// The most axes that an array may have.
pub const MAX_RANK: usize = warpmat_kernels::MAX_RANK;
/// Keeps every count and offset, in bytes too, well within an `i64`.
const MAX_ELEMENTS: usize = 1 << 56;

/// An axis of an array, counted from 0.
///
/// ```
/// let m = warpmat::Device::from_env()?.matrix([2, 2], &[1.0f64, 2.0, 3.0, 4.0])?;
/// assert_eq!(m.sum_axis(warpmat::Axis(0))?.to_vec()?, [4.0, 6.0]); // down each column
/// # Ok::<(), warpmat::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Axis(pub usize);

/// A triangle of a matrix, diagonal included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Triangle {
    /// On and above the diagonal.
    Upper,
    /// On and below the diagonal.
    Lower,
}

/// Where an array's elements lie in its buffer, counted in elements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Layout {
    offset: isize,
    rank: usize,
    shape: [usize; MAX_RANK],
    strides: [isize; MAX_RANK],
}

impl Layout {
    /// That of an array with no axes.
    pub const SCALAR: Self =
        Self { offset: 0, rank: 0, shape: [0; MAX_RANK], strides: [0; MAX_RANK] };

    /// The contiguous layout of a shape, which must be within the limits on rank and size.
    pub fn row_major(op: &'static str, shape: &[usize]) -> Result<Self> {
        require_rank_within_limit(op, shape.len())?;
        // Empty axes are left out, so that no view or reduction of an empty array can overflow.
        let span = shape.iter().try_fold(1usize, |span, &len| span.checked_mul(len.max(1)));
        ensure!(
            span.is_some_and(|span| span <= MAX_ELEMENTS),
            Shape,
            op,
            "shape {shape:?} is past the limit of 2^56 elements"
        );
        let stride = |axis: usize| {
            shape[axis + 1..].iter().map(|&len| len.max(1)).product::<usize>() as isize
        };
        Ok(Self::from_axes(0, shape.iter().enumerate().map(|(axis, &len)| (len, stride(axis)))))
    }

    /// From at most [`MAX_RANK`] lengths and strides, outermost first.
    pub fn from_axes(offset: isize, axes: impl IntoIterator<Item = (usize, isize)>) -> Self {
        let mut layout = Self { offset, ..Self::default() };
        for (len, stride) in axes {
            (layout.shape[layout.rank], layout.strides[layout.rank]) = (len, stride);
            layout.rank += 1;
        }
        layout
    }

    /// The place of the first element.
    pub fn offset(&self) -> isize {
        self.offset
    }

    pub fn rank(&self) -> usize {
        self.rank
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape[..self.rank]
    }

    pub fn strides(&self) -> &[isize] {
        &self.strides[..self.rank]
    }

    /// Each axis's length and stride.
    pub fn axes(
        &self,
    ) -> impl DoubleEndedIterator<Item = (usize, isize)> + ExactSizeIterator + Clone {
        self.shape().iter().copied().zip(self.strides().iter().copied())
    }

    /// The number of elements.
    pub fn size(&self) -> usize {
        self.shape().iter().product()
    }

    /// Whether the elements lie in row-major order with no gaps.
    pub fn is_contiguous(&self) -> bool {
        let next = |span: isize, (len, stride): (usize, isize)| {
            (len == 1 || stride == span).then(|| span * len as isize)
        };
        self.size() == 0 || self.axes().rev().try_fold(1, next).is_some()
    }

    /// The number of `axis`, if there is such an axis.
    pub fn axis(&self, op: &'static str, Axis(axis): Axis) -> Result<usize> {
        if axis < self.rank { Ok(axis) } else { Err(Error::Axis { op, axis, rank: self.rank }) }
    }

    pub fn require_rank<R: RankMarker>(&self, op: &'static str) -> Result<()> {
        let shape = self.shape();
        let wanted = R::RANK.unwrap_or(shape.len());
        ensure!(
            shape.len() == wanted,
            Shape,
            op,
            "shape {shape:?} has {} axes, not {wanted}",
            shape.len()
        );
        Ok(())
    }

    /// The first slice along `axis`, without that axis.
    pub fn without_axis(&self, axis: usize) -> Self {
        Self::from_axes(
            self.offset,
            self.axes().enumerate().filter(|&(other, _)| other != axis).map(|(_, kept)| kept),
        )
    }

    /// The `len` slices along `axis` from `start` on, which must exist.
    pub fn narrowed(&self, axis: usize, start: usize, len: usize) -> Self {
        assert!(start + len <= self.shape()[axis], "narrowed past the end of an axis");
        // An empty part may start past the end, where there is no memory.
        let skipped = if len == 0 { 0 } else { start as isize * self.strides[axis] };
        let mut layout = Self { offset: self.offset + skipped, ..*self };
        layout.shape[axis] = len;
        layout
    }

    pub fn require_matrices(&self, op: &'static str) -> Result<()> {
        ensure!(self.rank >= 2, Shape, op, "shape {:?} has fewer than two axes", self.shape());
        Ok(())
    }

    /// Where part `which` of each element lies, if each has so many, counted in parts.
    pub fn of_part(&self, which: usize, parts: usize) -> Self {
        // Only the offsets of an empty array, which are never used, can wrap.
        let in_parts = |elements: isize| elements.wrapping_mul(parts as isize);
        let axes = self.axes().map(|(len, stride)| (len, in_parts(stride)));
        Self::from_axes(in_parts(self.offset).wrapping_add(which as isize), axes)
    }

    /// The same for all parts, which take one more axis if there are several.
    pub fn in_parts(&self, op: &'static str, parts: usize) -> Result<Self> {
        self.of_part(0, parts).with_last_axis(op, parts, 1)
    }

    /// The other way: each line of the last axis as one element, if all lie whole lines apart.
    pub fn in_lines(&self) -> Option<Self> {
        let (len, step) = self.axes().next_back()?;
        let in_lines =
            |elements: isize| (elements % len as isize == 0).then(|| elements / len as isize);
        let mut lines = Self { offset: in_lines(self.offset)?, ..self.without_axis(self.rank - 1) };
        for axis in 0..lines.rank {
            lines.strides[axis] =
                if lines.shape[axis] > 1 { in_lines(lines.strides[axis])? } else { 0 };
        }
        (len == 1 || step == 1).then_some(lines)
    }

    /// With an axis for the parts of each element, if there are several.
    pub fn with_last_axis(self, op: &'static str, parts: usize, stride: isize) -> Result<Self> {
        if parts == 1 {
            return Ok(self);
        }
        ensure!(
            self.rank < MAX_RANK,
            Shape,
            op,
            "the parts of these elements take an axis, which leaves {} for the array",
            MAX_RANK - 1
        );
        Ok(Self::from_axes(self.offset, self.axes().chain([(parts, stride)])))
    }
}

fn require_rank_within_limit(op: &'static str, rank: usize) -> Result<()> {
    ensure!(rank <= MAX_RANK, Shape, op, "{rank} axes are past the limit of {MAX_RANK}");
    Ok(())
}

/// The shape that all of `shapes` broadcast to, by NumPy's rules.
pub(crate) fn broadcast_shapes(op: &'static str, shapes: &[&[usize]]) -> Result<Vec<usize>> {
    let mut common = vec![1; shapes.iter().map(|shape| shape.len()).max().unwrap_or(0)];
    for shape in shapes {
        for (common, &len) in common.iter_mut().rev().zip(shape.iter().rev()) {
            ensure!(
                len == *common || len == 1 || *common == 1,
                Shape,
                op,
                "shapes {shapes:?} do not broadcast together"
            );
            *common = if len == 1 { *common } else { len };
        }
    }
    Ok(common)
}
