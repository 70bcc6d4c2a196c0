//! The mean and the standard deviation, from one pass.

use warpmat_kernels::ops::reducers::Statistic;

use super::{Ddof, catalogue};
use crate::engine::reduce::Task;
use crate::{Array, ArrayRef, Axes, Axis, Element, Float, RankMarker, Result, Vector};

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
        let both = Vector::<f64>::written_by("mean_sd", self.device(), &[2], |both| {
            let (mut mean, mut sd) = both.split_at_mut(Axis(0), 1)?;
            let outputs = [&mut *mean.squeeze_mut(..)?, &mut *sd.squeeze_mut(..)?];
            means_and::<T, _, _>(&task, Statistic::Sd, ddof, outputs)
        })?;
        let both = both.to_vec()?;
        Ok((both[0], both[1]))
    }

    /// [`mean_sd`](Self::mean_sd) over one axis, several or all: see [`Axes`]. Does not wait.
    ///
    /// # Errors
    /// If an axis does not exist or is named twice.
    ///
    /// ```
    /// # use warpmat::{Axis, Ddof};
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1i32, 2, 3, 4])?;
    /// let (means, sds) = m.mean_sd_axis(Axis(0), Ddof(0))?;
    /// assert_eq!((means.to_vec()?, sds.to_vec()?), (vec![2.0, 3.0], vec![1.0, 1.0]));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[allow(clippy::type_complexity, reason = "an alias would hide it from the reader")]
    pub fn mean_sd_axis<A: Axes>(
        &self,
        axes: A,
        ddof: Ddof,
    ) -> Result<(Array<T::Real, A::Left<R>>, Array<T::Real, A::Left<R>>)> {
        self.means_and("mean_sd_axis", axes, Statistic::Sd, ddof)
    }

    #[allow(clippy::type_complexity, reason = "as above")]
    pub(crate) fn means_and<A: Axes>(
        &self,
        op: &'static str,
        axes: A,
        statistic: Statistic,
        ddof: Ddof,
    ) -> Result<(Array<T::Real, A::Left<R>>, Array<T::Real, A::Left<R>>)> {
        let task = Task::new(op, self, &axes)?;
        task.pair_written_by(|pair| means_and::<T, _, _>(&task, statistic, ddof, pair))
    }

    /// [`mean_sd_axis`](Self::mean_sd_axis) into existing arrays or views.
    ///
    /// # Errors
    /// As that, or if either has another shape than the result.
    ///
    /// ```
    /// # use warpmat::{Axis, Ddof};
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1i32, 2, 3, 4])?;
    /// let (mut means, mut sds) = (dev.zeros([2])?, dev.zeros([2])?);
    /// m.mean_sd_axis_into(Axis(0), Ddof(0), &mut means, &mut sds)?;
    /// assert_eq!((means.to_vec()?, sds.to_vec()?), (vec![2.0, 3.0], vec![1.0, 1.0]));
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn mean_sd_axis_into<Q>(
        &self,
        axes: impl Axes,
        ddof: Ddof,
        means: &mut ArrayRef<T::Real, Q>,
        sds: &mut ArrayRef<T::Real, Q>,
    ) -> Result<()> {
        let task = Task::new("mean_sd_axis_into", self, &axes)?;
        means_and::<T, _, _>(&task, Statistic::Sd, ddof, [means, sds])
    }
}

fn means_and<T: Element, F: Float, Q>(
    task: &Task<'_>,
    statistic: Statistic,
    ddof: Ddof,
    [means, others]: [&mut ArrayRef<F, Q>; 2],
) -> Result<()> {
    task.write(others, Some(means), |job| catalogue::moments::<T, _>(job, statistic, ddof))?;
    if const { catalogue::rounds_deviations::<T>() } {
        task.write(means, None, |job| catalogue::of_elements::mean::<T, _>(job))?;
    }
    Ok(())
}
