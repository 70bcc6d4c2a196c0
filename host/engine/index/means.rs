//! The mean of the floats that go to each place of a vector, in one scatter.

use warpmat_kernels::algorithms::index::Verdict;

use super::bins::Bins;
use super::parsed::Parsed;
use super::pass::Update;
use super::selection::Selection;
use crate::engine::Erased;
use crate::{ArrayRef, Float, Ix, Rank, Result, Vector};

/// For each of the `counts`, the mean of so many `values`, which `index` must send there. `None` if a sort is quicker.
pub(crate) fn scattered_means<F: Float, K>(
    op: &'static str,
    index: Ix<'_, K>,
    values: &ArrayRef<F, Rank<1>>,
    counts: &Vector<i64>,
) -> Result<Option<Vector<F>>> {
    let (device, means) = (values.device(), values.device().zeros([counts.size()])?);
    let parsed = Parsed::new(op, counts.layout(), &index.items)?;
    let selection = &Selection::new(op, device, &parsed)?;
    assert!(selection.layout.shape() == values.shape() && counts.device() == device);
    let Some(bins) = Bins::new(selection, Update::Add(F::DTYPE), size_of::<F>(), device.limits())
    else {
        return Ok(None);
    };
    let arrays = [Erased::of::<F, _>(&means), Erased::of(values)];
    // SAFETY: the index borrows its arrays, the means are new, and each has a count.
    unsafe {
        bins.dividing_by(counts.data().cast()).write((op, device), selection, arrays, Verdict::NONE)
    }?;
    Ok(Some(means))
}
