//! Counting values into bins.

mod bincount;
mod bins;

pub use bins::Bins;
pub(crate) use bins::MOST_BINS;

use crate::error::ensure;
use crate::segments::LinedUp;
use crate::{
    Array, ArrayRef, Element, Error, Matrix, Number, Rank, RankMarker, Result, SearchSide, Vector,
    ix,
};

/// A matrix with a row for each bin of the first coordinate, and the edges of both.
type Plane<C> = (Matrix<C>, [Vector<f64>; 2]);

impl<T: Element, R: RankMarker> ArrayRef<T, R> {
    /// How many elements lie in each of the `bins`, and the edges of those. The two always agree: an element is compared
    /// with the very edges that are returned. NaN, and what lies outside, is not counted. Waits only for [`Bins::even`].
    ///
    /// # Errors
    /// If there are no bins or over 2^30, given edges fall, or a range is empty or not finite.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let (counts, edges) = dev.vector(&[0.0, 49.0, 98.0])?.histogram(warpmat::Bins::even(2))?;
    /// assert_eq!((counts.to_vec()?, edges.to_vec()?), (vec![1, 2], vec![0.0, 49.0, 98.0]));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn histogram(&self, bins: Bins) -> Result<(Vector<i64>, Vector<f64>)> {
        let values = LinedUp::stepped(self.view())?;
        let (counts, edges) = bins.binning("histogram", &values)?.counts(&values)?;
        Ok((counts, edges.expect("bins have edges")))
    }

    /// As [`histogram`](Self::histogram), with the sum of each bin's `weights`. It is the same on every run.
    ///
    /// # Errors
    /// As that, or if `weights` has another shape.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let (x, weights) = (dev.vector(&[0.5, 3.0, 0.2])?, dev.vector(&[1.0f64, 2.0, 4.0])?);
    /// let (sums, _) = x.histogram_weighted(warpmat::Bins::edges(&[0.0, 1.0, 5.0]), &weights)?;
    /// assert_eq!(sums.to_vec()?, [5.0, 2.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn histogram_weighted<W: Number>(
        &self,
        bins: Bins,
        weights: &ArrayRef<W, R>,
    ) -> Result<(Vector<W::Sum>, Vector<f64>)> {
        const OP: &str = "histogram_weighted";
        let weights = self.beside(OP, weights)?;
        let (labels, edges) = self.labelled(OP, bins)?;
        Ok((weights.sums_by(&labels, edges.size())?.slice(ix![..-1])?.try_clone()?, edges))
    }

    /// The [`histogram`](Self::histogram) of the points that have these first coordinates, and `others` as their second.
    ///
    /// # Errors
    /// As that, or if `others` has another shape, or there are over 2^30 bins in all.
    ///
    /// ```
    /// # use warpmat::Bins;
    /// # let dev = warpmat::Device::from_env()?;
    /// let (x, y) = (dev.vector(&[0.0, 0.0, 2.0])?, dev.vector(&[1.0, 3.0, 3.0])?);
    /// let (counts, _) = x.histogram2d(&y, [Bins::even(2), Bins::over(2, 0.0..=4.0)])?;
    /// assert_eq!(counts.to_vec()?, [1, 1, 0, 1]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn histogram2d<U: Element>(
        &self,
        others: &ArrayRef<U, R>,
        bins: [Bins; 2],
    ) -> Result<Plane<i64>> {
        self.plane("histogram2d", others, bins, |labels, len| labels.counts_below(len))
    }

    /// As [`histogram2d`](Self::histogram2d), with the sum of each bin's `weights`.
    ///
    /// # Errors
    /// As that, or if `weights` has another shape.
    pub fn histogram2d_weighted<U: Element, W: Number>(
        &self,
        others: &ArrayRef<U, R>,
        bins: [Bins; 2],
        weights: &ArrayRef<W, R>,
    ) -> Result<Plane<W::Sum>> {
        const OP: &str = "histogram2d_weighted";
        let weights = self.beside(OP, weights)?;
        self.plane(OP, others, bins, |labels, len| weights.sums_by(labels, len))
    }

    /// The bin of each element, as NumPy numbers them: 0 below the first of `edges`, and their number past the last and
    /// for NaN. An element that equals an edge goes to that `side` of it; NumPy's default is [`SearchSide::Right`]. Waits.
    ///
    /// # Errors
    /// If the edges fall, or one is NaN.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let (x, edges) = (dev.vector(&[0.5, 1.0, 7.0])?, dev.vector(&[1.0, 2.0])?);
    /// assert_eq!(x.digitize(&edges, warpmat::SearchSide::Right)?.to_vec()?, [0, 1, 2]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "bucketize", alias = "cut")]
    pub fn digitize(
        &self,
        edges: &ArrayRef<T, Rank<1>>,
        side: SearchSide,
    ) -> Result<Array<i64, R>> {
        const OP: &str = "digitize";
        self.device().require_same(OP, edges.device())?;
        let edge = |place: usize| edges.slice(ix![place])?.item();
        let bins = edges.searchsorted_deferred(self, side)?;
        if let Err(Error::Argument { .. }) = bins.check() {
            let rises = edges.slice(ix![..-1])?.less_equal(&edges.slice(ix![1..])?)?;
            let place = rises.argmin()? as usize + 1;
            let (earlier, later) = (edge(place - 1)?, edge(place)?);
            let problem =
                format!("the edges are not in order: edge {place} is {later}, after {earlier}");
            return Err(Error::Argument { op: OP, problem });
        }
        let last = edges.size().saturating_sub(1);
        ensure!(
            !T::IS_FLOAT || edges.is_empty() || !edge(last)?.is_nan(),
            Argument,
            OP,
            "edge {last} is NaN"
        );
        bins.wait()
    }

    /// Another array with an element for each of these, in row-major order.
    fn beside<'a, U: Element>(
        &self,
        op: &'static str,
        other: &'a ArrayRef<U, R>,
    ) -> Result<LinedUp<'a, U>> {
        self.device().require_same(op, other.device())?;
        let (shape, found) = (self.shape(), other.shape());
        ensure!(
            shape == found,
            Shape,
            op,
            "the values have shape {shape:?}, but what goes with them has {found:?}"
        );
        LinedUp::flat(other.view())
    }

    fn labelled(&self, op: &'static str, bins: Bins) -> Result<(Vector<u32>, Vector<f64>)> {
        let values = LinedUp::stepped(self.view())?;
        let (labels, edges) = bins.binning(op, &values)?.labels(&values)?;
        Ok((labels, edges.expect("bins have edges")))
    }

    /// `add_up` gets each point's label, and how many labels there are.
    fn plane<U: Element, C: Number>(
        &self,
        op: &'static str,
        others: &ArrayRef<U, R>,
        [down, across]: [Bins; 2],
        add_up: impl FnOnce(&Vector<u32>, usize) -> Result<Vector<C>>,
    ) -> Result<Plane<C>> {
        bins::require_countable(op, down.count(op)? * across.count(op)?)?;
        let (mut labels, across) = self.beside(op, others)?.labelled(op, across)?;
        let (rows, down) = self.labelled(op, down)?;
        let shape @ [height, width] = [down.size(), across.size()];
        labels.axpy(width as u32, &rows)?;
        let totals =
            add_up(&labels.into_indices_for(height * width), height * width)?.into_shape(shape)?;
        Ok((totals.slice(ix![..-1, ..-1])?.try_clone()?, [down, across]))
    }
}
