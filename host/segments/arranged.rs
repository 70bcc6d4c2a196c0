//! The lines of an array, of a jagged array or of a table's partitions, in the one form that sorts and windows take.

use std::ops::Deref;

use super::{Column, Jagged, Partitions};
use crate::engine::lines::Division;
use crate::error::ensure;
use crate::layout::{AxisSet, Layout};
use crate::{
    AnyRank, Array, ArrayRef, ArrayView, Axes, Axis, Rank, RankMarker, Result, Storable, Vector,
};

/// A vector, as a rule contiguous: the caller's own, where that will do.
pub(crate) enum LinedUp<'a, T> {
    Borrowed(ArrayView<'a, T, Rank<1>>),
    Owned(Vector<T>),
}

impl<'a, T: Storable> LinedUp<'a, T> {
    /// All elements, in row-major order.
    pub fn flat<R>(view: ArrayView<'a, T, R>) -> Result<Self> {
        let shape = [view.size()];
        if view.is_contiguous() {
            return Ok(Self::Borrowed(
                view.with_layout(view.layout().reshaped("reshape", &shape)?),
            ));
        }
        view.any_rank().try_clone()?.into_shape(shape).map(Self::Owned)
    }

    /// The same for what takes any step from one element to the next.
    pub fn stepped<R>(view: ArrayView<'a, T, R>) -> Result<Self> {
        match view.layout().reshaped("reshape", &[view.size()]) {
            Ok(layout) => Ok(Self::Borrowed(view.with_layout(layout))),
            Err(_) => Self::flat(view),
        }
    }

    /// The same bits as elements of `U`, for which they must be valid.
    pub fn into_retyped<U: Storable>(self) -> LinedUp<'a, U> {
        match self {
            Self::Borrowed(view) => LinedUp::Borrowed(view.into_retyped()),
            Self::Owned(vector) => LinedUp::Owned(vector.into_retyped()),
        }
    }
}

impl<T> Deref for LinedUp<'_, T> {
    type Target = ArrayRef<T, Rank<1>>;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Borrowed(values) => values,
            Self::Owned(values) => values,
        }
    }
}

/// Where lines came from, and so where results go.
#[derive(Clone, Copy)]
enum Origin<'a> {
    /// They lie as they did.
    Vector,
    /// Along this axis of an array, which has been moved to the end.
    Axis(Layout, Axis),
    Partitions(&'a Partitions),
}

/// Lines, end to end.
pub(crate) struct Arranged<'a, T> {
    pub values: LinedUp<'a, T>,
    /// Unless none can be missing.
    pub validity: Option<LinedUp<'a, bool>>,
    pub division: Division,
    origin: Origin<'a>,
}

impl<'a, T: Storable> Arranged<'a, T> {
    fn new<C: Column<Element = T> + ?Sized>(
        column: &'a C,
        layout: impl Fn(&Layout) -> Result<Layout>,
        division: Division,
        origin: Origin<'a>,
    ) -> Result<Self> {
        let (values, validity) = column.parts();
        let validity = validity
            .map(|it| LinedUp::flat(it.view().with_layout::<AnyRank>(layout(it.layout())?)));
        let values = LinedUp::flat(values.view().with_layout::<AnyRank>(layout(values.layout())?))?;
        Ok(Self { values, validity: validity.transpose()?, division, origin })
    }

    /// All elements as one line.
    pub fn whole<C: Column<Element = T> + ?Sized>(column: &'a C) -> Result<Self> {
        Self::new(
            column,
            |layout| Ok(*layout),
            Division::whole(column.parts().0.size()),
            Origin::Vector,
        )
    }

    /// The same, but the values may keep a step, which only [`Frames`](crate::engine::windows::Frames) take.
    pub fn stepped<C: Column<Element = T> + ?Sized>(column: &'a C) -> Result<Self> {
        let (values, validity) = column.parts();
        Ok(Self {
            values: LinedUp::stepped(values.view())?,
            validity: validity.map(|it| LinedUp::flat(it.view())).transpose()?,
            division: Division::whole(values.size()),
            origin: Origin::Vector,
        })
    }

    pub fn along<C: Column<Element = T> + ?Sized>(
        op: &'static str,
        column: &'a C,
        axis: Axis,
    ) -> Result<Self> {
        let layout = column.parts().0.layout();
        let number = layout.axis(op, axis)?;
        let division = Division::Even {
            count: layout.without_axis(number).size(),
            len: layout.shape()[number],
        };
        let moved = |layout: &Layout| layout.moved(op, axis, Axis(layout.rank() - 1));
        Self::new(column, moved, division, Origin::Axis(moved(layout)?, axis))
    }

    /// A line for each result of a reduction over `axes`, and the shape of those.
    pub fn over<R: RankMarker>(
        op: &'static str,
        array: &'a ArrayRef<T, R>,
        axes: &impl Axes,
    ) -> Result<(Self, Layout)> {
        let reduced = AxisSet::new(op, array.layout(), axes)?;
        let (order, kept) =
            (reduced_last(array.layout(), reduced), array.layout().without_axes(reduced));
        let division =
            Division::Even { count: kept.size(), len: array.size() / kept.size().max(1) };
        Ok((
            Self::new(array, |layout| layout.permuted(op, &order), division, Origin::Vector)?,
            kept,
        ))
    }

    pub fn of_segments<V: Deref<Target = ArrayRef<T, Rank<1>>>>(jagged: &'a Jagged<T, V>) -> Self {
        let (values, division) = (LinedUp::Borrowed(jagged.values().view()), jagged.division());
        Self { values, validity: None, division, origin: Origin::Vector }
    }

    /// Waits as [`Partitions::count`] does.
    pub fn by<C: Column<Element = T, Rank = Rank<1>> + ?Sized>(
        op: &'static str,
        partitions: &'a Partitions,
        column: &'a C,
    ) -> Result<Self> {
        let (values, validity) = column.parts();
        Ok(Self {
            values: partitions.lined_up(op, values)?,
            validity: validity.map(|it| partitions.lined_up(op, it)).transpose()?,
            division: Division::Segments(partitions.segments()?),
            origin: Origin::Partitions(partitions),
        })
    }

    /// A column of times, arranged as these lines are. They must have come from a vector.
    pub fn alike<'b, U: Storable>(
        &self,
        op: &'static str,
        other: &'b ArrayRef<U, Rank<1>>,
    ) -> Result<LinedUp<'b, U>> {
        self.values.device().require_same(op, other.device())?;
        let (rows, found) = (self.values.size(), other.size());
        ensure!(
            found == rows,
            Shape,
            op,
            "the values have {rows} rows, but the times have {found}"
        );
        match self.origin {
            Origin::Partitions(partitions) => partitions.lined_up(op, other),
            _ => LinedUp::flat(other.view()),
        }
    }

    /// The row that an element came from. Waits.
    pub fn row_of(&self, element: usize) -> Result<usize> {
        match self.origin {
            Origin::Partitions(partitions) => partitions.row_at(element),
            _ => Ok(element),
        }
    }

    /// Puts a result for each element where that came from.
    pub fn restore<U: Storable, R: RankMarker>(
        &self,
        op: &'static str,
        results: Vector<U>,
    ) -> Result<Array<U, R>> {
        self.restore_with_len(op, results, self.division.length_bound())
    }

    /// The same, where each line along an axis has so many results.
    pub fn restore_with_len<U: Storable, R: RankMarker>(
        &self,
        op: &'static str,
        results: Vector<U>,
        len: usize,
    ) -> Result<Array<U, R>> {
        let (layout, axis) = match self.origin {
            Origin::Vector => return results.into_rank(),
            Origin::Partitions(partitions) => {
                return partitions.in_row_order(op, results)?.into_rank();
            }
            Origin::Axis(layout, axis) => (layout, axis),
        };
        let last = layout.rank() - 1;
        let results = results.into_shape(layout.narrowed(last, 0, len).shape())?;
        let moved = results.moveaxis(Axis(last), axis)?;
        let shape = moved.shape().to_vec();
        if moved.is_contiguous() {
            results.into_shape(&shape[..])?.into_rank()
        } else {
            moved.try_clone()?.into_rank()
        }
    }
}

/// An order of the axes. That within a line does not matter, and the one in memory may spare a copy.
fn reduced_last(layout: &Layout, reduced: AxisSet) -> Vec<usize> {
    let mut order = Vec::from_iter(0..layout.rank());
    order.sort_by_key(|&axis| {
        reduced.contains(axis).then(|| std::cmp::Reverse(layout.strides()[axis]))
    });
    order
}
