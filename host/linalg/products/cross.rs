//! The cross product.

use crate::error::ensure;
use crate::layout::{Max, broadcast_shapes};
use crate::{AnyRank, Array, ArrayRef, Numeric, RankMarker, Result};

impl<T: Numeric, R: RankMarker> ArrayRef<T, R> {
    /// The cross products of vectors of three, which lie along the last axis. The other axes broadcast. Does not wait.
    ///
    /// # Errors
    /// If a last axis has another length, or the shapes do not broadcast.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let (x, y) = (dev.vector(&[1, 0, 0])?, dev.vector(&[0, 1, 0])?);
    /// assert_eq!(x.cross(&y)?.to_vec()?, [0, 0, 1]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cross<Q: RankMarker>(&self, other: &ArrayRef<T, Q>) -> Result<Array<T, Max<R, Q>>> {
        const OP: &str = "cross";
        let shapes @ [own, theirs] = [self.shape(), other.shape()];
        self.device().require_same(OP, other.device())?;
        ensure!(
            own.ends_with(&[3]) && theirs.ends_with(&[3]),
            Shape,
            OP,
            "shapes {own:?} and {theirs:?} must both end in 3"
        );
        let component =
            |array: &ArrayRef<T>, i: usize| array.layout().narrowed(array.rank() - 1, i % 3, 1);
        let term = |i: usize, j: usize| {
            let [a, b] = [(self.any_rank(), i), (other.any_rank(), j)]
                .map(|(array, i)| array.view().with_layout::<AnyRank>(component(array, i)));
            a.mul(&b)
        };
        Array::written_by(OP, self.device(), &broadcast_shapes(OP, &shapes)?, |out| {
            (0..3).try_for_each(|i| {
                let place = component(out.any_rank(), i);
                out.view_mut()
                    .with_layout::<AnyRank>(place)
                    .copy_from(&*term(i + 1, i + 2)?.sub(&term(i + 2, i + 1)?)?)
            })
        })
    }
}
