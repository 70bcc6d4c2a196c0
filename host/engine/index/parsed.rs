//! Sorts the items of an index into the axes that it keeps and the axes that its arrays take.

use super::index_array::IndexedAxis;
use crate::Result;
use crate::array::ix::{Item, Source};
use crate::error::ensure;
use crate::layout::{Layout, Pick};

/// An index, checked against a layout as far as that goes without reading its arrays.
pub(super) struct Parsed<'a> {
    /// What is left when every array picks position 0.
    pub kept: Layout,
    /// How many of the kept axes come before those of the arrays' broadcast in the result.
    pub place: usize,
    /// Each index array or mask, with the axes that it takes.
    pub arrays: Vec<(Item<'a>, Vec<IndexedAxis>)>,
}

impl<'a> Parsed<'a> {
    pub fn new(op: &'static str, layout: &Layout, items: &[Item<'a>]) -> Result<Self> {
        let (used, shape) = (items.iter().map(axes_taken).sum::<usize>(), layout.shape());
        let rank = shape.len();
        ensure!(
            used <= rank,
            Shape,
            op,
            "the index uses {used} axes, but shape {shape:?} has {rank}"
        );

        let mut axes: Vec<_> = layout.axes().collect();
        let (mut picks, mut arrays, mut places) = (Vec::new(), Vec::new(), Vec::new());
        let (mut axis, mut kept_axes, mut unmentioned) = (0, 0, rank - used);
        for (number, &item) in items.iter().enumerate() {
            let mut taken = axes_taken(&item);
            match item {
                Item::Basic(Pick::Integer(_)) => places.push((number, kept_axes)),
                Item::Basic(Pick::Slice(_) | Pick::NewAxis) => kept_axes += 1,
                Item::Basic(Pick::Ellipsis) => {
                    taken = std::mem::take(&mut unmentioned);
                    kept_axes += taken;
                }
                _ => {
                    places.push((number, kept_axes));
                    // Even an empty axis is given a position 0 to pick.
                    let take = |number: usize| {
                        axes[number] = (1, 0);
                        IndexedAxis::of(layout, number)
                    };
                    arrays.push((item, (axis..axis + taken).map(take).collect()));
                }
            }
            match item {
                Item::Basic(pick) => picks.push(pick),
                _ => picks.extend(std::iter::repeat_n(Pick::Integer(0), taken)),
            }
            axis += taken;
        }

        // NumPy's rule: arrays and integers that stand side by side leave their axes in place.
        let are_adjacent = places.windows(2).all(|pair| pair[0].0 + 1 == pair[1].0);
        let place = places.first().filter(|_| are_adjacent).map_or(0, |&(_, place)| place);
        let kept = Layout::from_axes(layout.offset(), axes).pick(op, &picks)?;
        Ok(Self { kept, place, arrays })
    }

    /// The kept axes, with `more` where those of the arrays belong.
    pub fn kept_with(
        &self,
        op: &'static str,
        more: impl Iterator<Item = (usize, isize)>,
    ) -> Result<Layout> {
        let mut axes: Vec<_> = self.kept.axes().collect();
        axes.splice(self.place..self.place, more);
        // This holds the shape to the limits on rank and size.
        Layout::row_major(op, &axes.iter().map(|&(len, _)| len).collect::<Vec<_>>())?;
        Ok(Layout::from_axes(self.kept.offset(), axes))
    }
}

fn axes_taken(item: &Item<'_>) -> usize {
    match item {
        Item::Basic(Pick::NewAxis | Pick::Ellipsis) => 0,
        Item::Mask(Source::Device(mask)) => mask.rank(),
        _ => 1,
    }
}

/// Refuses a mask whose shape is not that of the axes it takes.
pub(super) fn require_mask_fits(
    op: &'static str,
    mask: &[usize],
    axes: &[IndexedAxis],
) -> Result<()> {
    for (&len, axis) in mask.iter().zip(axes) {
        ensure!(
            len == axis.len,
            Shape,
            op,
            "a mask of shape {mask:?} has {len} elements along axis {}, whose length is {}",
            axis.number,
            axis.len
        );
    }
    Ok(())
}
