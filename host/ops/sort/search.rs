//! Where values belong in a sorted vector.

use crate::engine::sort::Search;
use crate::{Array, ArrayRef, Deferred, Element, Rank, Result};

const INTO: &str = "searchsorted_into";

/// Where a value goes among those equal to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SearchSide {
    /// Before them.
    Left,
    /// After them.
    Right,
}

impl<T: Element> ArrayRef<T, Rank<1>> {
    /// For each of `needles`, the position at which inserting it keeps this vector ascending, as
    /// [`sort`](Self::sort) leaves it. Waits.
    ///
    /// # Errors
    /// If this vector is not sorted.
    ///
    /// ```
    /// use warpmat::SearchSide;
    /// # let dev = warpmat::Device::from_env()?;
    /// let (edges, x) = (dev.vector(&[1.0, 2.0, 2.0])?, dev.vector(&[2.0, 0.5, 7.0])?);
    /// assert_eq!(edges.searchsorted(&x, SearchSide::Left)?.to_vec()?, [1, 0, 3]);
    /// assert_eq!(edges.searchsorted(&x, SearchSide::Right)?.to_vec()?, [3, 0, 3]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn searchsorted<R>(
        &self,
        needles: &ArrayRef<T, R>,
        side: SearchSide,
    ) -> Result<Array<i64, R>> {
        self.searchsorted_deferred(needles, side)?.wait()
    }

    /// As [`searchsorted`](Self::searchsorted), but does not wait. If the vector is not sorted, the
    /// positions still lie from 0 to its length.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors). The order is the verdict.
    ///
    /// ```
    /// # use warpmat::SearchSide;
    /// # let dev = warpmat::Device::from_env()?;
    /// let v = dev.vector(&[10, 20, 30])?;
    /// let places = v.searchsorted_deferred(&dev.vector(&[20, 25])?, SearchSide::Left)?;
    /// assert_eq!(places.wait()?.to_vec()?, [1, 2]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn searchsorted_deferred<R>(
        &self,
        needles: &ArrayRef<T, R>,
        side: SearchSide,
    ) -> Result<Deferred<Array<i64, R>>> {
        const OP: &str = "searchsorted";
        self.device().require_same(OP, needles.device())?;
        let mut order = None;
        let out = Array::written_by(OP, self.device(), needles.shape(), |out| {
            let search = Search::new(needles.any_rank(), side, out.any_rank_mut());
            self.check_and_search(OP, Some(search)).map(|verdict| order = Some(verdict))
        })?;
        Ok(order.expect("the search was queued").map(|()| out))
    }

    /// As [`searchsorted`](Self::searchsorted), into an existing array.
    ///
    /// # Errors
    /// Also if `out` has another shape than `needles`.
    ///
    /// ```
    /// # use warpmat::SearchSide;
    /// # let dev = warpmat::Device::from_env()?;
    /// let v = dev.vector(&[10, 20, 30])?;
    /// let (needles, mut out) = (dev.vector(&[20, 25])?, dev.zeros([2])?);
    /// v.searchsorted_into(&needles, SearchSide::Right, &mut out)?;
    /// assert_eq!(out.to_vec()?, [2, 2]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn searchsorted_into<R, Q>(
        &self,
        needles: &ArrayRef<T, R>,
        side: SearchSide,
        out: &mut ArrayRef<i64, Q>,
    ) -> Result<()> {
        let search = self.validated_search(needles.any_rank(), side, out.any_rank_mut())?;
        self.check_and_search(INTO, None)?.wait()?;
        self.search(search)
    }

    /// As [`searchsorted_deferred`](Self::searchsorted_deferred), into an existing array.
    ///
    /// # Errors
    /// If `out` has another shape than `needles`. The order is the verdict.
    ///
    /// ```
    /// # use warpmat::SearchSide;
    /// # let dev = warpmat::Device::from_env()?;
    /// let v = dev.vector(&[10, 20, 30])?;
    /// let (needles, mut out) = (dev.vector(&[20, 25])?, dev.zeros([2])?);
    /// v.searchsorted_into_deferred(&needles, SearchSide::Left, &mut out)?.check()?;
    /// assert_eq!(out.to_vec()?, [1, 2]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn searchsorted_into_deferred<R, Q>(
        &self,
        needles: &ArrayRef<T, R>,
        side: SearchSide,
        out: &mut ArrayRef<i64, Q>,
    ) -> Result<Deferred<()>> {
        let search = self.validated_search(needles.any_rank(), side, out.any_rank_mut())?;
        self.check_and_search(INTO, Some(search))
    }

    fn validated_search<'a>(
        &self,
        needles: &'a ArrayRef<T>,
        side: SearchSide,
        out: &'a mut ArrayRef<i64>,
    ) -> Result<Search<'a, T>> {
        self.device().require_same(INTO, needles.device())?;
        out.require_output(INTO, self.device(), needles.shape())?;
        Ok(Search::new(needles, side, out))
    }
}
