//! Lists of arrays that have one rank, but not one shape.

use std::fmt;

use super::Jagged;
use crate::error::ensure;
use crate::layout::Layout;
use crate::{
    ArrayRef, ArrayView, ArrayViewMut, Device, Error, Matrix, Rank, RankMarker, Result, Storable,
    Vector,
};

/// A list of arrays with `N` axes and different shapes, stored end to end with no padding.
///
/// Each item is row-major. On the host it is a view; a kernel that takes the whole list reads it
/// with its shape, so one launch covers all items.
///
/// ```
/// # let dev = warpmat::Device::from_env()?;
/// let mut boxes = warpmat::Boxes::<f32, 3>::zeros(&dev, &[[2, 3, 4], [1, 1, 5]])?;
/// boxes.item_mut(1)?.fill(2.0)?;
/// assert_eq!(boxes.item(1)?.shape(), [1, 1, 5]);
/// assert_eq!(boxes.as_jagged().sum()?.to_vec()?, [0.0, 10.0]);
/// # Ok::<(), warpmat::Error>(())
/// ```
pub struct Boxes<T, const N: usize> {
    flat: Jagged<T>,
    shapes: Vec<[usize; N]>,
    /// The offsets of `flat`, so that a view need not wait for them.
    offsets: Vec<i64>,
    device_shapes: Matrix<i64>,
}

impl<T: Storable, const N: usize> Boxes<T, N>
where
    Rank<N>: RankMarker,
{
    /// Cuts `values` into items of these `shapes`, with no copy.
    ///
    /// # Errors
    /// If the shapes hold another number of elements.
    pub fn from_shapes(values: Vector<T>, shapes: &[[usize; N]]) -> Result<Self> {
        const OP: &str = "from_shapes";
        let offsets = offsets_of(OP, shapes)?;
        let (found, needed) = (values.size(), offsets[shapes.len()] as usize);
        ensure!(found == needed, Shape, OP, "the shapes hold {needed} values, not {found}");
        let device = values.device().clone();
        let sides: Vec<i64> = shapes.as_flattened().iter().map(|&side| side as i64).collect();
        Ok(Self {
            flat: Jagged::from_sound_offsets(values, device.vector(&offsets)?, found)?,
            shapes: shapes.to_vec(),
            offsets,
            device_shapes: device.matrix([shapes.len(), N], &sides)?,
        })
    }

    /// Items of these `shapes`, full of zeros.
    ///
    /// # Errors
    /// If they hold more than 2^56 elements.
    pub fn zeros(device: &Device, shapes: &[[usize; N]]) -> Result<Self> {
        let elements = offsets_of("zeros", shapes)?[shapes.len()] as usize;
        Self::from_shapes(device.zeros([elements])?, shapes)
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.shapes.len()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty()
    }

    /// The shape of each item.
    pub fn shapes(&self) -> &[[usize; N]] {
        &self.shapes
    }

    /// A view of one item. Does not wait.
    ///
    /// # Errors
    /// If there is no such item.
    pub fn item(&self, index: usize) -> Result<ArrayView<'_, T, Rank<N>>> {
        Ok(self.flat.values().view().with_layout(self.layout_of("item", index)?))
    }

    /// As [`item`](Self::item), to write through.
    ///
    /// # Errors
    /// If there is no such item.
    pub fn item_mut(&mut self, index: usize) -> Result<ArrayViewMut<'_, T, Rank<N>>> {
        let layout = self.layout_of("item_mut", index)?;
        Ok(self.flat.values_mut().view_mut().with_layout(layout))
    }

    /// Each item as one flat segment, which gives the reductions of all items in one call.
    pub fn as_jagged(&self) -> &Jagged<T> {
        &self.flat
    }

    /// The elements of all items, end to end, to change in place.
    pub fn values_mut(&mut self) -> &mut ArrayRef<T, Rank<1>> {
        self.flat.values_mut()
    }

    /// A row for each item's shape, as kernels read it.
    pub(crate) fn device_shapes(&self) -> &Matrix<i64> {
        &self.device_shapes
    }

    fn layout_of(&self, op: &'static str, index: usize) -> Result<Layout> {
        let missing = || Error::Index { op, axis: 0, index: index as i128, len: self.len() };
        let shape = self.shapes.get(index).ok_or_else(missing)?;
        Ok(Layout::from_axes(self.offsets[index] as isize, Layout::row_major(op, shape)?.axes()))
    }
}

fn offsets_of<const N: usize>(op: &'static str, shapes: &[[usize; N]]) -> Result<Vec<i64>> {
    let mut offsets = vec![0i64];
    for (position, shape) in shapes.iter().enumerate() {
        let size = Layout::row_major(op, shape).ok().map(|layout| layout.size() as i64);
        let Some(end) = size.and_then(|size| offsets[position].checked_add(size)) else {
            let problem = format!("shape {shape:?} takes the list past the limit of 2^56 elements");
            return Err(Error::Offsets { op, position, problem });
        };
        offsets.push(end);
    }
    Ok(offsets)
}

/// Says what the list is, without its elements, and so never waits.
impl<T: Storable, const N: usize> fmt::Debug for Boxes<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "boxes of rank {N} in a {:?}", self.flat)
    }
}
