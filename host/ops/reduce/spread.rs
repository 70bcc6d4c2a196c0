//! The mean and the standard deviation, from one pass.

use warpmat_kernels::reduce::Spread;

use super::{Axes, Ddof, Task};
use crate::{Array, ArrayRef, Element, RankMarker, Result, Vector, ix};

impl<T: Element, R: RankMarker> ArrayRef<T, R> {
    /// The [`mean`](Self::mean) and the [`sd`](Self::sd), for the cost of one. Waits.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # use warpmat::{Axis, Ddof, Device};
    /// # let dev = Device::from_env()?;
    /// let m = dev.matrix([3, 2], &[1.0f64, 10.0, 2.0, 20.0, 3.0, 30.0])?;
    /// assert_eq!(m.mean_sd(Ddof(1))?.0, 11.0);
    /// let (means, sds) = m.mean_sd_axis(Axis(0), Ddof(1))?;
    /// assert_eq!((means.to_vec()?, sds.to_vec()?), (vec![2.0, 20.0], vec![1.0, 10.0]));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn mean_sd(&self, ddof: Ddof) -> Result<(f64, f64)> {
        let task = Task::new("mean_sd", self, &..)?;
        // SAFETY: the kernel writes both elements, which are floats and stay borrowed.
        let both = unsafe {
            let mut both: Vector<f64> = Array::uninit("mean_sd", self.device(), &[2])?;
            let mean = task.output(&mut *both.slice_mut(ix![0])?)?;
            let sd = task.output(&mut *both.slice_mut(ix![1])?)?;
            task.mean_and(Spread::Sd, ddof, [&mean, &sd])?;
            both.to_vec()?
        };
        Ok((both[0], both[1]))
    }

    /// [`mean_sd`](Self::mean_sd) over one axis, several or all: see [`Axes`]. Does not wait.
    ///
    /// # Errors
    /// If an axis does not exist or is named twice.
    #[allow(clippy::type_complexity, reason = "an alias would hide it from the reader")]
    pub fn mean_sd_axis<A: Axes>(
        &self,
        axes: A,
        ddof: Ddof,
    ) -> Result<(Array<T::Real, A::Left<R>>, Array<T::Real, A::Left<R>>)> {
        self.means_and("mean_sd_axis", axes, Spread::Sd, ddof)
    }

    #[allow(clippy::type_complexity, reason = "as above")]
    pub(crate) fn means_and<A: Axes>(
        &self,
        op: &'static str,
        axes: A,
        spread: Spread,
        ddof: Ddof,
    ) -> Result<(Array<T::Real, A::Left<R>>, Array<T::Real, A::Left<R>>)> {
        let task = Task::new(op, self, &axes)?;
        // SAFETY: the kernel writes every element of both, which have the rank that the axes leave.
        unsafe {
            let (mut means, mut spreads) = (task.new_output()?, task.new_output()?);
            task.mean_and(spread, ddof, [&task.output(&mut means)?, &task.output(&mut spreads)?])?;
            Ok((means, spreads))
        }
    }

    /// [`mean_sd_axis`](Self::mean_sd_axis) into existing arrays or views.
    ///
    /// # Errors
    /// As that, or if either has another shape than the result.
    pub fn mean_sd_axis_into<Q>(
        &self,
        axes: impl Axes,
        ddof: Ddof,
        means: &mut ArrayRef<T::Real, Q>,
        sds: &mut ArrayRef<T::Real, Q>,
    ) -> Result<()> {
        let task = Task::new("mean_sd_axis_into", self, &axes)?;
        // SAFETY: both hold floats, and are checked and borrowed.
        unsafe { task.mean_and(Spread::Sd, ddof, [&task.output(means)?, &task.output(sds)?]) }
    }
}
