//! Random orders and choices.

use super::slices;
use crate::error::ensure;
use crate::{
    Array, ArrayRef, Axis, Direction, Number, Random, Rank, Result, SearchSide, Storable, Vector,
    ix,
};

/// Whether an item can be drawn again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Replacement {
    /// Each draw is from all items.
    With,
    /// Each draw is from the items that are left.
    Without,
}

impl Random {
    /// The numbers below `len` in a random order. Does not wait.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let order = warpmat::Random::new(&dev, 1)?.permutation(4)?;
    /// assert_eq!(order.sort(warpmat::Direction::Ascending)?.to_vec()?, [0, 1, 2, 3]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "randperm")]
    pub fn permutation(&mut self, len: usize) -> Result<Vector<i64>> {
        self.stream().permutation("permutation", len, len)
    }

    /// Puts the slices of `array` along `axis` in a random order. Does not wait.
    ///
    /// # Errors
    /// If there is no such axis.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut rows = dev.matrix([3, 2], &[1, 2, 3, 4, 5, 6])?;
    /// warpmat::Random::new(&dev, 1)?.shuffle(&mut rows, warpmat::Axis(0))?;
    /// assert_eq!(rows.sum_axis(warpmat::Axis(0))?.to_vec()?, [9i64, 12]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn shuffle<T: Storable, R>(
        &mut self,
        array: &mut ArrayRef<T, R>,
        axis: Axis,
    ) -> Result<()> {
        const OP: &str = "shuffle";
        let len = self.items_along(OP, array, axis)?;
        let shuffled = array.take(&self.stream().permutation(OP, len, len)?, axis)?;
        array.copy_from(&shuffled)
    }

    /// `count` of the `items`, each as likely as any other: elements of a vector, or rows. Does not wait.
    ///
    /// # Errors
    /// If there are no items to draw, or without replacement fewer than `count`.
    ///
    /// ```
    /// # use warpmat::{Random, Replacement};
    /// # let dev = warpmat::Device::from_env()?;
    /// let hand = Random::new(&dev, 1)?.choice(&dev.arange(0, 52, 1)?, 5, Replacement::Without)?;
    /// assert_eq!(hand.unique()?.len(), 5);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "sample")]
    pub fn choice<T: Storable, R>(
        &mut self,
        items: &ArrayRef<T, R>,
        count: usize,
        replacement: Replacement,
    ) -> Result<Array<T, R>> {
        const OP: &str = "choice";
        let len = self.items_along(OP, items, Axis(0))?;
        require_enough(OP, count, replacement, len, "items")?;
        let drawn = match replacement {
            Replacement::With if count > 0 => {
                self.integers(0..len as i64, [count])?.into_indices_for(len)
            }
            _ => self.stream().permutation(OP, len, count)?,
        };
        items.take(&drawn, Axis(0))
    }

    /// As [`choice`](Self::choice), with each item as likely as its weight says. One of weight 0 is never drawn. Waits.
    ///
    /// # Errors
    /// Unless there is a weight for each item, finite and not negative. As `choice`, where only items of some weight count.
    ///
    /// ```
    /// # use warpmat::{Random, Replacement};
    /// # let dev = warpmat::Device::from_env()?;
    /// let (items, weights) = (dev.vector(&[7, 8, 9])?, dev.vector(&[0.0, 2.5, 0.0])?);
    /// assert_eq!(Random::new(&dev, 1)?.choice_weighted(&items, &weights, 2, Replacement::With)?.to_vec()?, [8, 8]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "multinomial")]
    pub fn choice_weighted<T: Storable, W: Number, R>(
        &mut self,
        items: &ArrayRef<T, R>,
        weights: &ArrayRef<W, Rank<1>>,
        count: usize,
        replacement: Replacement,
    ) -> Result<Array<T, R>> {
        const OP: &str = "choice_weighted";
        let (len, found) = (self.items_along(OP, items, Axis(0))?, weights.size());
        items.device().require_same(OP, weights.device())?;
        ensure!(found == len, Shape, OP, "there are {len} items, but {found} weights");
        let (least, greatest): (f64, f64) =
            if len > 0 { (weights.amin()?.cast(), weights.amax()?.cast()) } else { (0.0, 0.0) };
        for weight in [least, greatest] {
            ensure!(
                weight >= 0.0 && weight.is_finite(),
                Argument,
                OP,
                "weights must be finite and not negative, but one is {weight}"
            );
        }
        let possible = if least > 0.0 { len } else { weights.count_nonzero()? as usize };
        require_enough(OP, count, replacement, possible, "items with a weight above 0")?;
        let drawn = match replacement {
            Replacement::With if count > 0 => self.by_running_sum(weights, greatest, count)?,
            _ => self.by_race(weights, count)?,
        };
        items.take(&drawn, Axis(0))
    }

    /// A draw falls within one item's stretch of the running sum.
    fn by_running_sum<W: Number>(
        &mut self,
        weights: &ArrayRef<W, Rank<1>>,
        greatest: f64,
        count: usize,
    ) -> Result<Vector<i64>> {
        let (mut sums, mut total) = (weights.device().zeros::<f64, _>([weights.size()])?, 0.0);
        for rows in slices(weights.size()) {
            let (mut shares, mut sums) =
                (weights.slice(ix![rows.clone()])?.cast::<f64>()?, sums.slice_mut(ix![rows])?);
            shares.div_in_place(greatest)?;
            shares.cumsum_axis_into(Axis(0), &mut sums)?;
            sums.add_in_place(total)?;
            total = sums.slice(ix![-1])?.item()?;
        }
        sums.searchsorted(&self.uniform(0.0..total, [count])?, SearchSide::Right)
    }

    /// After Efraimidis and Spirakis: each item waits an exponential time at the rate of its weight, and the first are drawn.
    fn by_race<W: Number>(
        &mut self,
        weights: &ArrayRef<W, Rank<1>>,
        count: usize,
    ) -> Result<Vector<i64>> {
        let mut waits = self.uniform(f64::MIN_POSITIVE..1.0, [weights.size()])?;
        waits.ln_in_place()?;
        waits.neg_in_place()?;
        waits.ln_in_place()?;
        for rows in slices(weights.size()) {
            let mut rates = weights.slice(ix![rows.clone()])?.cast::<f64>()?;
            rates.ln_in_place()?;
            waits.slice_mut(ix![rows])?.sub_in_place(&rates)?;
        }
        Ok(waits.top_k(count, Direction::Ascending)?.1)
    }

    fn items_along<T: Storable, R>(
        &mut self,
        op: &'static str,
        items: &ArrayRef<T, R>,
        axis: Axis,
    ) -> Result<usize> {
        self.stream().device.require_same(op, items.device())?;
        Ok(items.shape()[items.layout().axis(op, axis)?])
    }
}

fn require_enough(
    op: &'static str,
    count: usize,
    replacement: Replacement,
    possible: usize,
    what: &str,
) -> Result<()> {
    let needed = if replacement == Replacement::With { count.min(1) } else { count };
    ensure!(needed <= possible, Argument, op, "{count} cannot be drawn from {possible} {what}");
    Ok(())
}
