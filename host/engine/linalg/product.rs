//! Checks the shapes of a matrix product, and sends each kind of element its own way.

use super::Part;
use super::narrow::multiply_narrow;
use super::wide::multiply;
use crate::error::ensure;
use crate::layout::Layout;
use crate::{Array, ArrayRef, ArrayView, Inexact, Rank, Result};

/// Two arrays that can be multiplied.
pub(crate) struct Factors<'a, T> {
    op: &'static str,
    a: ArrayView<'a, T, Rank<3>>,
    b: ArrayView<'a, T, Rank<3>>,
    parts: [Part; 2],
    /// The batch, rows and columns of the product, where it has such an axis.
    axes: [Option<usize>; 3],
}

/// The layout with an axis of length 1 for each of the three that it lacks.
fn as_batch(layout: &Layout, has: [bool; 3]) -> Layout {
    let mut axes = layout.axes();
    Layout::from_axes(
        layout.offset(),
        has.map(|has| has.then(|| axes.next()).flatten().unwrap_or((1, 0))),
    )
}

impl<'a, T: Inexact> Factors<'a, T> {
    pub fn new(op: &'static str, left: &'a ArrayRef<T>, right: &'a ArrayRef<T>) -> Result<Self> {
        left.device().require_same(op, right.device())?;
        let shapes = || format!("shapes {:?} and {:?}", left.shape(), right.shape());
        let are_matrices = [left, right].iter().all(|array| (1..=3).contains(&array.rank()));
        ensure!(are_matrices, Shape, op, "{} must each have 1, 2 or 3 axes", shapes());
        let a = as_batch(left.layout(), [left.rank() == 3, left.rank() > 1, true]);
        let b = as_batch(right.layout(), [right.rank() == 3, true, right.rank() > 1]);
        let (counts, columns, rows) = ([a.shape()[0], b.shape()[0]], a.shape()[2], b.shape()[1]);
        ensure!(
            columns == rows,
            Shape,
            op,
            "{} do not fit: {columns} columns meet {rows} rows",
            shapes()
        );
        let counts_fit = counts[0] == counts[1] || counts.contains(&1);
        ensure!(counts_fit, Shape, op, "{} are batches of different lengths", shapes());
        let axes = [
            (left.rank() == 3 || right.rank() == 3).then_some(counts[usize::from(counts[0] == 1)]),
            (left.rank() > 1).then_some(a.shape()[1]),
            (right.rank() > 1).then_some(b.shape()[2]),
        ];
        let (a, b) = (left.view().with_layout(a), right.view().with_layout(b));
        Ok(Self { op, a, b, parts: [Part::ALL; 2], axes })
    }

    /// With only these parts of the two counting, which must be `f32` or `f64`.
    pub fn only(self, left: Part, right: Part) -> Self {
        Self { parts: [left, right], ..self }
    }

    fn shape(&self) -> Vec<usize> {
        self.axes.iter().flatten().copied().collect()
    }

    /// `R` must be the rank of the product.
    pub fn product<R>(&self) -> Result<Array<T, R>> {
        Array::written_by(self.op, self.a.device(), &self.shape(), |out| {
            self.update(T::ONE, T::ZERO, out.any_rank_mut(), Part::ALL)
        })
    }

    /// Sets `part` of `out` to `alpha` times the product plus `beta out`.
    pub fn update(&self, alpha: T, beta: T, out: &mut ArrayRef<T>, part: Part) -> Result<()> {
        out.require_output(self.op, self.a.device(), &self.shape())?;
        let layout = as_batch(out.layout(), self.axes.map(|axis| axis.is_some()));
        let (a, b, c) = (&*self.a, &*self.b, &mut *out.view_mut().with_layout(layout));
        // SAFETY: the shapes agree.
        unsafe {
            if const { size_of::<T>() < size_of::<T::AsField>() } {
                let scalars = bytemuck::cast([alpha, beta]);
                multiply_narrow::<T::AsNarrow>(scalars, [a.retyped(), b.retyped()], c.retyped_mut())
            } else {
                let (scalars, parts) =
                    (bytemuck::cast([alpha, beta]), [self.parts[0], self.parts[1], part]);
                multiply::<T::AsField>(scalars, [a.retyped(), b.retyped()], c.retyped_mut(), parts)
            }
        }
    }
}
