//! The mean of the floats that go to each place of a vector, in one scatter.

use warpmat_kernels::algorithms::index::Verdict;

use super::bins::Bins;
use super::parsed::Parsed;
use super::pass::Update;
use super::selection::Selection;
use crate::engine::Erased;
use crate::{ArrayRef, Dtype, Float, Ix, Rank, Result, Vector};

/// For each of `len` places, the mean of the `values` that `index` sends there, which must all be below that. Unless their
/// `counts` are given, they must be `f32`. `None` if a sort is quicker.
pub(crate) fn scattered_means<F: Float, K>(
    op: &'static str,
    index: Ix<'_, K>,
    values: &ArrayRef<F, Rank<1>>,
    (len, counts): (usize, Option<&Vector<i64>>),
) -> Result<Option<Vector<F>>> {
    let (device, means) = (values.device(), values.device().zeros([len])?);
    let parsed = Parsed::new(op, means.layout(), &index.items)?;
    let selection = &Selection::new(op, device, &parsed)?;
    let counts_fit =
        counts.map_or(F::DTYPE == Dtype::F32, |it| it.size() == len && it.device() == device);
    assert!(selection.layout.shape() == values.shape() && counts_fit);
    let bins = match counts {
        Some(counts) => {
            Bins::new(selection, Update::Add(F::DTYPE), size_of::<F>(), device.limits())
                .map(|bins| bins.dividing_by(counts.data().cast()))
        }
        None => Bins::averaging(selection, device.limits()),
    };
    let Some(bins) = bins else { return Ok(None) };
    let arrays = [Erased::of::<F, _>(&means), Erased::of(values)];
    // SAFETY: the index borrows its arrays, the means are new, and each has a count or gets one.
    unsafe { bins.write((op, device), selection, arrays, Verdict::NONE) }?;
    Ok(Some(means))
}
