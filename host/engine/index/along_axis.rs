//! Reads along one axis, with other indices for every line.

use warpmat_kernels::algorithms::index::Verdict;

use super::fetch::fetch;
use super::index_array::{IndexArray, IndexedAxis};
use super::reader::Reader;
use crate::engine::Erased;
use crate::error::ensure;
use crate::layout::{Layout, broadcast_shapes};
use crate::{Array, ArrayRef, Axis, Deferred, Device, IndexElement, Result, Storable};

impl<T: Storable, R> ArrayRef<T, R> {
    pub(crate) fn take_lines<I: IndexElement>(
        &self,
        op: &'static str,
        indices: &ArrayRef<I>,
        axis: Axis,
    ) -> Result<Deferred<Array<T, R>>> {
        self.device().require_same(op, indices.device())?;
        let axis = IndexedAxis::of(self.layout(), self.layout().axis(op, axis)?);
        let lines = Lines::new(op, self.layout(), IndexArray::new(indices, axis))?;
        // SAFETY: the lines are of this array, and have its rank.
        unsafe { self.read_new(op, &lines) }
    }
}

/// Both have the shape of the result.
struct Lines {
    /// The first element of each line.
    starts: Layout,
    array: IndexArray,
}

impl Lines {
    fn new(op: &'static str, source: &Layout, mut array: IndexArray) -> Result<Self> {
        let (axis, indices) = (array.axis.number, array.indices.layout);
        let mut axes: Vec<_> = source.axes().collect();
        axes[axis] = (1, 0);
        let starts = Layout::from_axes(source.offset(), axes);
        let shape = broadcast_shapes(op, &[starts.shape(), indices.shape()]);
        ensure!(
            indices.rank() == source.rank() && shape.is_ok(),
            Shape,
            op,
            "indices of shape {:?} must have the rank of shape {:?}, and broadcast with it but for axis {axis}",
            indices.shape(),
            source.shape()
        );
        let shape = shape?;
        array.indices.layout = indices.broadcast(op, &shape)?;
        Ok(Self { starts: starts.broadcast(op, &shape)?, array })
    }
}

impl Reader for Lines {
    fn shape(&self) -> &[usize] {
        self.starts.shape()
    }

    fn arrays(&self) -> &[IndexArray] {
        std::slice::from_ref(&self.array)
    }

    unsafe fn read(
        &self,
        device: &Device,
        target: Erased,
        source: Erased,
        verdict: Verdict,
    ) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { fetch(device, target, source.with(self.starts), &self.array, None, verdict) }
    }
}
