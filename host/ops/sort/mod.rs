//! Sorting, order statistics, and searching what is sorted.

mod axis;
mod quantile;
mod rank;
mod search;

pub use search::SearchSide;
pub use warpmat_kernels::algorithms::sort::ties::Ties;
pub use warpmat_kernels::ops::quantile::QuantileMethod;

use crate::engine::sort::RadixSort;
use crate::{ArrayRef, Element, Rank, Result, Vector};

/// Which way to sort. Either way ties keep their order, -0 ties with 0, and NaNs come last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// The smallest first.
    Ascending,
    /// The largest first.
    Descending,
}

impl<T: Element> ArrayRef<T, Rank<1>> {
    /// A sorted copy. Does not wait.
    ///
    /// # Errors
    /// If there are 2^32 elements or more.
    ///
    /// ```
    /// use warpmat::Direction::Descending;
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[2, 9, -4])?.sort(Descending)?.to_vec()?, [9, 2, -4]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn sort(&self, direction: Direction) -> Result<Vector<T>> {
        RadixSort::new("sort", self).direction(direction).keys()
    }

    /// The positions of the elements in sorted order. The sort is stable. Does not wait.
    ///
    /// # Errors
    /// If there are 2^32 elements or more.
    ///
    /// ```
    /// use warpmat::Direction::Ascending;
    /// # let dev = warpmat::Device::from_env()?;
    /// let v = dev.vector(&[0.5, f32::NAN, -1.0, 0.5])?;
    /// assert_eq!(v.argsort(Ascending)?.to_vec()?, [2, 0, 3, 1]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn argsort(&self, direction: Direction) -> Result<Vector<i64>> {
        RadixSort::new("argsort", self)
            .direction(direction)
            .order()
            .map(|order| order.into_indices_for(self.size()))
    }

    /// The results of [`sort`](Self::sort) and [`argsort`](Self::argsort), for about the cost of
    /// one. Does not wait.
    ///
    /// # Errors
    /// If there are 2^32 elements or more.
    ///
    /// ```
    /// # use warpmat::Direction::Ascending;
    /// # let dev = warpmat::Device::from_env()?;
    /// let (sorted, order) = dev.vector(&[9, 2, 5])?.sort_and_argsort(Ascending)?;
    /// assert_eq!((sorted.to_vec()?, order.to_vec()?), (vec![2, 5, 9], vec![1, 2, 0]));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn sort_and_argsort(&self, direction: Direction) -> Result<(Vector<T>, Vector<i64>)> {
        let sort = RadixSort::new("sort_and_argsort", self).direction(direction);
        let (sorted, order) = sort.keys_and_order()?;
        Ok((sorted, order.into_indices_for(self.size())))
    }
}
