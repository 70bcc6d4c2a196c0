//! Counts and sums for each of a range of whole numbers.

use super::MOST_BINS;
use crate::engine::histogram::Binning;
use crate::error::ensure;
use crate::ops::slices;
use crate::segments::{Codes, LinedUp};
use crate::{
    ArrayRef, Dtype, Element, IndexElement, Integer, Number, Rank, RankMarker, Result, Vector, ix,
};

impl<T: Integer, R: RankMarker> ArrayRef<T, R> {
    /// How often each number from 0 up to the greatest occurs, with at least `min_len` counts. Waits.
    ///
    /// # Errors
    /// If an element is negative, or there would be over 2^30 counts.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[2, 0, 2])?.bincount(4)?.to_vec()?, [1, 0, 2, 0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn bincount(&self, min_len: usize) -> Result<Vector<i64>> {
        self.as_codes("bincount", min_len)?.counts()
    }

    /// As [`bincount`](Self::bincount), with the sum of each number's `weights`. It is the same on every run.
    ///
    /// # Errors
    /// As that, or if `weights` has another shape.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let sums = dev.vector(&[2, 0, 2])?.bincount_weighted(0, &dev.vector(&[0.5f64, 1.0, 2.0])?)?;
    /// assert_eq!(sums.to_vec()?, [1.0, 0.0, 2.5]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn bincount_weighted<W: Number>(
        &self,
        min_len: usize,
        weights: &ArrayRef<W, R>,
    ) -> Result<Vector<W::Sum>> {
        const OP: &str = "bincount_weighted";
        let weights = self.beside(OP, weights)?;
        self.as_codes(OP, min_len)?.sums(&weights)
    }

    fn as_codes(&self, op: &'static str, min_len: usize) -> Result<Codes<'_>> {
        let values = LinedUp::flat(self.view())?;
        let (least, greatest): (i128, i128) =
            values.extremes()?.map_or((0, -1), |(a, b)| (a.into(), b.into()));
        ensure!(least >= 0, Argument, op, "the value {least} is negative");
        ensure!(
            greatest < MOST_BINS as i128,
            Argument,
            op,
            "the value {greatest} is past the limit of {MOST_BINS} bins"
        );
        ensure!(
            min_len <= MOST_BINS,
            Argument,
            op,
            "a length of {min_len} is past the limit of {MOST_BINS} bins"
        );
        Codes::of(values, T::ZERO, min_len.max((greatest + 1) as usize))
    }
}

impl<I: Integer> ArrayRef<I, Rank<1>> {
    /// How often each number below `len` occurs among these contiguous, unsigned ones. Does not wait.
    pub(crate) fn counts_below(&self, len: usize) -> Result<Vector<i64>> {
        if len == 0 {
            self.device().zeros([0])
        } else {
            Ok(Binning::of_numbers(len).counts(self)?.0)
        }
    }
}

impl<W: Element> ArrayRef<W, Rank<1>> {
    /// The sum of those with each label, which must all be below `len`. Does not wait.
    pub(crate) fn sums_by<I: IndexElement>(
        &self,
        labels: &ArrayRef<I, Rank<1>>,
        len: usize,
    ) -> Result<Vector<W::Sum>> {
        let mut sums = self.device().zeros([len])?;
        if self.is_empty() {
            return Ok(sums);
        }
        if const { W::IS_FLOAT || matches!(W::DTYPE, Dtype::I64 | Dtype::U64) } {
            return sums.scatter_add_deferred(ix![labels], self.retyped::<W::Sum>()).map(|_| sums);
        }
        for rows in slices(self.size()) {
            let terms = self.slice(ix![rows.clone()])?.cast::<W::Sum>()?;
            sums.scatter_add_deferred(ix![&labels.slice(ix![rows])?], &terms).map(drop)?;
        }
        Ok(sums)
    }

    /// The least and the greatest that are not NaN, unless there are no elements. Waits once.
    pub(crate) fn extremes(&self) -> Result<Option<(W, W)>> {
        if self.is_empty() {
            return Ok(None);
        }
        let both = Vector::<W>::written_by("amin", self.device(), &[2], |both| {
            if const { W::IS_FLOAT } {
                let (floats, both) =
                    (self.retyped::<W::AsFloat>(), both.retyped_mut::<W::AsFloat>());
                floats.nanmin_axis_into(.., &mut *both.slice_mut(ix![0])?)?;
                return floats.nanmax_axis_into(.., &mut *both.slice_mut(ix![1])?);
            }
            self.amin_axis_into(.., &mut *both.slice_mut(ix![0])?)?;
            self.amax_axis_into(.., &mut *both.slice_mut(ix![1])?)
        })?;
        both.to_vec().map(|both| Some((both[0], both[1])))
    }
}
