//! The sums and means of groups, which codes give with no sort.

use super::{Coded, Groups};
use crate::error::ensure;
use crate::{ArrayRef, Dtype, Element, Rank, Result, Vector};

/// Means of 64-bit integers are taken by halves, whose sums cannot overflow for fewer rows than this.
const MOST_ROWS: usize = 1 << 31;

impl<K: Element> Groups<'_, K> {
    /// The [sum](ArrayRef::sum) of each group's `values`. Those of integers wrap at 64 bits. Does not wait.
    ///
    /// # Errors
    /// If `values` has another number of rows than the keys.
    pub fn sum<T: Element>(&self, values: &ArrayRef<T, Rank<1>>) -> Result<Vector<T::Sum>> {
        match self.coded_for("sum", values)? {
            Some(coded) => coded.of_groups(coded.codes.sums(values)?),
            None => self.split(values)?.sum(),
        }
    }

    /// The [mean](ArrayRef::mean) of each group's `values`, which is right even where their sum would overflow. Does
    /// not wait. For a [`Nullable`](crate::Nullable), take the mean of its [`split`](Self::split).
    ///
    /// # Errors
    /// The same.
    pub fn mean<T: Element>(&self, values: &ArrayRef<T, Rank<1>>) -> Result<Vector<T::Real>> {
        if let Some(coded) = self.coded_for("mean", values)?
            && let Some(means) = coded.means(values, || self.counts())?
        {
            return coded.of_groups(means);
        }
        self.split(values)?.mean()
    }

    fn coded_for<T: Element>(
        &self,
        op: &'static str,
        values: &ArrayRef<T, Rank<1>>,
    ) -> Result<Option<&Coded<'_>>> {
        self.keys.device().require_same(op, values.device())?;
        let (rows, found) = (self.rows, values.size());
        ensure!(found == rows, Shape, op, "the keys have {rows} rows, but the values have {found}");
        Ok(self.coded.as_ref().filter(|_| rows < MOST_ROWS))
    }
}

impl Coded<'_> {
    /// `counts` gives those of the groups.
    fn means<'c, T: Element>(
        &'c self,
        values: &ArrayRef<T, Rank<1>>,
        counts: impl Fn() -> Result<&'c Vector<i64>>,
    ) -> Result<Option<Vector<T::Real>>> {
        let counts = || self.gaps.as_ref().map_or_else(&counts, |gaps| Ok(&gaps.counts));
        let of_floats = |values: &ArrayRef<T::Real, Rank<1>>| {
            let may_count = self.is_counted_late && T::Real::DTYPE == Dtype::F32;
            match may_count.then(|| self.codes.means(values, None)).transpose()?.flatten() {
                None => self.codes.means(values, Some(counts()?)),
                means => Ok(means),
            }
        };
        if const { T::IS_FLOAT && size_of::<T>() == size_of::<T::Real>() } {
            return of_floats(values.retyped());
        } else if const { T::IS_FLOAT } {
            return of_floats(&values.cast()?);
        }
        let sums: Vector<f64> = if const { size_of::<T>() < size_of::<u64>() } {
            self.codes.sums(values)?.cast()?
        } else if const { T::IS_SIGNED_INTEGER } {
            self.sums_by_halves(&values.part(0), &values.part::<i32>(1))?
        } else {
            self.sums_by_halves(&values.part(0), &values.part::<u32>(1))?
        };
        Ok(Some(sums.div(&counts()?.cast::<f64>()?)?.into_retyped()))
    }

    fn sums_by_halves<H: Element>(
        &self,
        low: &ArrayRef<u32, Rank<1>>,
        high: &ArrayRef<H, Rank<1>>,
    ) -> Result<Vector<f64>> {
        let (low, mut high) = (self.codes.sums(low)?, self.codes.sums(high)?.into_retyped::<i64>());
        // The carry is made first, as the two sums may all but cancel.
        high.add_in_place(&low.part::<u32>(1).cast::<i64>()?)?;
        let mut sums = low.part::<u32>(0).cast::<f64>()?;
        sums.axpy((1u64 << u32::BITS) as f64, &high.cast::<f64>()?).map(|()| sums)
    }
}
