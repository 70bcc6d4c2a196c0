//! The distinct elements of an array, and which are among those of another.

use super::Groups;
use crate::segments::LinedUp;
use crate::{
    Array, ArrayRef, Direction, Element, Partitions, Rank, RankMarker, Result, Vector, ix,
};

/// What [`unique_all`](ArrayRef::unique_all) tells of an array.
#[derive(Debug)]
#[non_exhaustive]
pub struct Unique<T: Element, R = Rank<1>> {
    /// The distinct elements, in ascending order.
    pub values: Vector<T>,
    /// Where each first occurs, in row-major order.
    pub indices: Vector<i64>,
    /// The place of each element among the `values`.
    pub inverse_indices: Array<i64, R>,
    /// How often each occurs.
    pub counts: Vector<i64>,
}

// Tuned on an H100.
/// Up to so many for each multiprocessor are sorted at once. A look at their range, or at a sample, would add too much to that.
const MOST_SORTED_INTEGERS: usize = 1 << 8;
const MOST_SORTED_FLOATS: usize = 1 << 17;

/// The distinct keys, and the offsets of their runs among all keys in order. Waits once.
pub(super) fn sorted_runs<K: Element>(
    keys: &ArrayRef<K, Rank<1>>,
) -> Result<(Vector<K>, Vector<i64>)> {
    let sorted = keys.sort(Direction::Ascending)?;
    let offsets = Partitions::runs(&sorted)?.offsets()?;
    let firsts = sorted.gather_deferred(ix![&offsets.slice(ix![..-1])?])?;
    Ok((firsts.unchecked(), offsets))
}

impl<T: Element, R: RankMarker> ArrayRef<T, R> {
    /// The distinct elements, in ascending order. All NaNs are one, which comes last, and -0 is the same as 0. Waits.
    ///
    /// # Errors
    /// If elements that must be sorted are 2^32 or more.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[9, 7, 9])?.unique()?.to_vec()?, [7, 9]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "unique_values")]
    pub fn unique(&self) -> Result<Vector<T>> {
        self.unique_counts().map(|(values, _)| values)
    }

    /// The [`unique`](Self::unique) elements, and how often each occurs.
    ///
    /// # Errors
    /// The same.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let (values, counts) = dev.vector(&[9, 7, 9])?.unique_counts()?;
    /// assert_eq!((values.to_vec()?, counts.to_vec()?), (vec![7, 9], vec![1, 2]));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "value_counts")]
    pub fn unique_counts(&self) -> Result<(Vector<T>, Vector<i64>)> {
        let keys = LinedUp::flat(self.view())?;
        let most = if T::IS_FLOAT { MOST_SORTED_FLOATS } else { MOST_SORTED_INTEGERS };
        let is_short = keys.size() <= most * self.device().limits().multiprocessors;
        if !is_short && let Some(groups) = Groups::without_sorting(&keys)? {
            return Ok(groups.into_keys_and_counts());
        }
        let (values, offsets) = sorted_runs(&keys)?;
        Ok((values, offsets.slice(ix![1..])?.sub(&offsets.slice(ix![..-1])?)?))
    }

    /// The [`unique`](Self::unique) elements, and the place of each element among them.
    ///
    /// # Errors
    /// The same.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[9, 7, 9])?.unique_inverse()?.1.to_vec()?, [1, 0, 1]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn unique_inverse(&self) -> Result<(Vector<T>, Array<i64, R>)> {
        let keys = LinedUp::flat(self.view())?;
        let groups = Groups::new(&keys)?;
        let inverse = groups.labels()?.into_shape(self.shape())?.into_rank()?;
        Ok((groups.keys, inverse))
    }

    /// The [`unique`](Self::unique) elements, with their first positions, the inverse and the counts.
    ///
    /// # Errors
    /// The same.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[9, 7, 9])?.unique_all()?.indices.to_vec()?, [1, 0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn unique_all(&self) -> Result<Unique<T, R>> {
        let keys = LinedUp::flat(self.view())?;
        let groups = Groups::new(&keys)?;
        let (indices, inverse_indices) =
            (groups.first_rows()?, groups.labels()?.into_shape(self.shape())?.into_rank()?);
        let (values, counts) = groups.into_keys_and_counts();
        Ok(Unique { values, indices, inverse_indices, counts })
    }

    /// Whether each element equals one of `others`, which NaN never does. Does not wait.
    ///
    /// # Errors
    /// If `others` has 2^32 elements or more.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[9, 7, 4])?.isin(&dev.vector(&[4, 9])?)?.to_vec()?, [true, false, true]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn isin<Q>(&self, others: &ArrayRef<T, Q>) -> Result<Array<bool, R>> {
        self.device().require_same("isin", others.device())?;
        LinedUp::flat(others.view())?.sort(Direction::Ascending)?.holds("isin", self)
    }
}
