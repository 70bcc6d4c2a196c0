//! Several arrays copied into one.

use crate::error::ensure;
use crate::layout::{Layout, Pick};
use crate::{
    AnyRank, Array, ArrayRef, ArrayView, Axis, Device, RankMarker, Result, Slice, Storable,
};

fn join<T: Storable, R>(
    op: &'static str,
    device: &Device,
    parts: &[ArrayView<'_, T>],
    axis: Axis,
) -> Result<Array<T, R>> {
    ensure!(!parts.is_empty(), Argument, op, "there must be at least one array");
    let (axis, mut shape) = (parts[0].layout().axis(op, axis)?, parts[0].shape().to_vec());
    let others = |layout: &Layout| layout.without_axis(axis);
    shape[axis] = 0;
    for (place, part) in parts.iter().enumerate() {
        let fits = part.rank() == shape.len()
            && others(part.layout()).shape() == others(parts[0].layout()).shape();
        ensure!(
            fits,
            Shape,
            op,
            "array {place} has shape {:?}, which differs from the first's {:?} outside axis {axis}",
            part.shape(),
            parts[0].shape()
        );
        shape[axis] = shape[axis].saturating_add(part.shape()[axis]);
    }
    Array::written_by(op, device, &shape, |joined| {
        let mut start = 0;
        for part in parts {
            let place = joined.layout().narrowed(axis, start, part.shape()[axis]);
            part.copy_into::<AnyRank>(op, &mut joined.view_mut().with_layout(place))?;
            start += part.shape()[axis];
        }
        Ok(())
    })
}

impl Device {
    /// The arrays end to end along an axis that they have. Does not wait.
    ///
    /// # Errors
    /// If there are none, or no such axis, or their shapes differ along another.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// let wide = dev.concatenate(&[&m, &m.t()], warpmat::Axis(1))?;
    /// assert_eq!(wide.to_vec()?, [1, 2, 1, 3, 3, 4, 2, 4]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn concatenate<T: Storable, R>(
        &self,
        arrays: &[&ArrayRef<T, R>],
        axis: Axis,
    ) -> Result<Array<T, R>> {
        let parts: Vec<_> = arrays.iter().map(|array| array.any_rank().view()).collect();
        join("concatenate", self, &parts, axis)
    }

    /// The arrays side by side along a new axis, which comes at `axis`. Does not wait.
    ///
    /// # Errors
    /// If there are none, or their shapes differ, or `axis` is past their rank.
    pub fn stack<T: Storable, R: RankMarker>(
        &self,
        arrays: &[&ArrayRef<T, R>],
        axis: Axis,
    ) -> Result<Array<T, R::Larger>> {
        const OP: &str = "stack";
        let mut parts = Vec::new();
        for (place, array) in arrays.iter().enumerate() {
            let (shape, first) = (array.shape(), arrays[0].shape());
            ensure!(
                shape == first,
                Shape,
                OP,
                "array {place} has shape {shape:?}, but the first has {first:?}"
            );
            let mut picks = vec![Pick::Slice(Slice::ALL); axis.0.min(shape.len())];
            picks.push(Pick::NewAxis);
            parts.push(array.view().with_layout(array.layout().pick(OP, &picks)?));
        }
        join(OP, self, &parts, axis)
    }
}
