//! The same elements under another shape or order of axes.

use super::{Axis, AxisSet, Layout, Walk, require_rank_within_limit};
use crate::Result;
use crate::error::ensure;

impl Layout {
    /// The axes in reverse order.
    pub fn reversed(&self) -> Self {
        Self::from_axes(self.offset, self.axes().rev())
    }

    /// The layout whose axis `i` is axis `order[i]` of this one.
    pub fn permuted(&self, op: &'static str, order: &[usize]) -> Result<Self> {
        let is_permutation =
            order.len() == self.rank && (0..self.rank).all(|axis| order.contains(&axis));
        ensure!(
            is_permutation,
            Shape,
            op,
            "{order:?} must name each axis of shape {:?} once",
            self.shape()
        );
        Ok(Self::from_axes(
            self.offset,
            order.iter().map(|&axis| (self.shape[axis], self.strides[axis])),
        ))
    }

    /// Axis `from` at place `to`, with the others in their order.
    pub fn moved(&self, op: &'static str, from: Axis, to: Axis) -> Result<Self> {
        let mut axes: Vec<_> = self.axes().collect();
        let moving = axes.remove(self.axis(op, from)?);
        axes.insert(self.axis(op, to)?, moving);
        Ok(Self::from_axes(self.offset, axes))
    }

    /// Each of these axes runs backwards.
    pub fn flipped(&self, flips: AxisSet) -> Self {
        let mut layout = *self;
        for (axis, (len, stride)) in self.axes().enumerate() {
            if flips.contains(axis) && self.size() > 0 {
                layout.offset += (len - 1) as isize * stride;
                layout.strides[axis] = -stride;
            }
        }
        layout
    }

    /// With an axis of `len` at `place`, along which all slices are the same.
    pub fn repeated_at(&self, op: &'static str, Axis(place): Axis, len: usize) -> Result<Self> {
        require_rank_within_limit(op, self.rank + 1)?;
        ensure!(
            place <= self.rank,
            Argument,
            op,
            "axis {place} is past the last of {}",
            self.rank + 1
        );
        let mut axes: Vec<_> = self.axes().collect();
        axes.insert(place, (len, 0));
        let layout = Self::from_axes(self.offset, axes);
        Self::row_major(op, layout.shape()).map(|_| layout)
    }

    /// Without these axes, which must have length 1.
    pub fn squeezed(&self, op: &'static str, axes: AxisSet) -> Result<Self> {
        let shape = self.shape();
        for axis in (0..self.rank).filter(|&axis| axes.contains(axis)) {
            ensure!(
                shape[axis] == 1,
                Shape,
                op,
                "axis {axis} of shape {shape:?} is not of length 1"
            );
        }
        Ok(self.without_axes(axes))
    }

    /// The elements repeated to fill `shape`, by NumPy's rules.
    pub fn broadcast(&self, op: &'static str, shape: &[usize]) -> Result<Self> {
        let fits = |(&from, &to): (&usize, &usize)| from == to || from == 1;
        let fits =
            self.rank <= shape.len() && self.shape().iter().rev().zip(shape.iter().rev()).all(fits);
        ensure!(fits, Shape, op, "shape {:?} does not broadcast to {shape:?}", self.shape());
        Self::row_major(op, shape)?;
        let strides = self.axes().map(|(len, stride)| if len == 1 { 0 } else { stride });
        let strides = std::iter::repeat_n(0, shape.len() - self.rank).chain(strides);
        Ok(Self::from_axes(self.offset, shape.iter().copied().zip(strides)))
    }

    /// The elements, in row-major order, under `shape`. Each run of evenly spaced elements must be
    /// cut into whole new axes.
    pub fn reshaped(&self, op: &'static str, shape: &[usize]) -> Result<Self> {
        let (mut layout, old) = (Self::row_major(op, shape)?, self.shape());
        ensure!(
            layout.size() == self.size(),
            Shape,
            op,
            "shape {old:?} has {} elements, but {shape:?} has {}",
            self.size(),
            layout.size()
        );
        // An empty view starts afresh, or slicing and reshaping by turns would overflow its offset.
        if self.size() == 0 {
            return Ok(layout);
        }
        layout.offset = self.offset;
        let walk = Walk::new([self]);
        let (mut runs, (mut left, mut stride)) = (walk.axes().rev(), (1, 1));
        for (axis, &len) in shape.iter().enumerate().rev() {
            if left == 1
                && let Some((run, [spacing])) = runs.next()
            {
                (left, stride) = (run, spacing);
            }
            ensure!(
                left.is_multiple_of(len),
                Shape,
                op,
                "a view of shape {old:?} with strides {:?} cannot be seen as {shape:?}: copy it first, with `try_clone`",
                self.strides()
            );
            layout.strides[axis] = stride;
            (left, stride) = (left / len, stride * len as isize);
        }
        Ok(layout)
    }

    /// The diagonal of the last two axes, `above` places over the main one, as the last axis.
    pub fn diagonal(&self, op: &'static str, above: isize) -> Result<Self> {
        self.require_matrices(op)?;
        let (rows, columns) = (self.rank - 2, self.rank - 1);
        let skipped = if above > 0 { columns } else { rows };
        let start = above.unsigned_abs().min(self.shape[skipped]);
        let corner = self.narrowed(skipped, start, self.shape[skipped] - start);
        let diagonal = (
            corner.shape[rows].min(corner.shape[columns]),
            self.strides[rows] + self.strides[columns],
        );
        Ok(Self::from_axes(corner.offset, self.axes().take(rows).chain([diagonal])))
    }
}
