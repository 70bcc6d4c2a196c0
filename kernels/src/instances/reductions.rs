//! The catalogue of reductions. Each row becomes methods of arrays, along any axes, and of the
//! segments of jagged arrays and groups. A new one takes a [`Reducer`](crate::reduce::Reducer), and a
//! line in each of these two tables.

/// Calls a macro with the reducers that are compiled.
#[doc(hidden)]
#[macro_export]
macro_rules! reducer_instances {
    ($then:path) => {
        $crate::with_sets!($then {
            [reduce::reduce_axes, segments::reduce_each]<R<T>>
                for R in [Sum, Product, EuclideanNorm, LogSumExp] for T in floats;
            [reduce::reduce_axes, segments::reduce_each]<R<T>>
                for R in [ExactSum, IntegerProduct] for T in integers;
            [reduce::reduce_axes, segments::reduce_each]<R<T>>
                for R in [Extreme, ArgExtreme, CountNonzero] for T in signless;
            [reduce::reduce_axes, segments::reduce_each]<Moments<T>> for T in numbers;
            segments::reduce_each<WrappingSum<T>> for T in integers;
            segments::reduce_each<WidenedMoments>;
            reduce::reduce_pairs<T, Sum<T>> for T in floats;
            reduce::reduce_pairs<T, ExactSum<[T; 2]>> for T in integers;
        });
    };
}

/// Calls a macro of the host's with the reductions of each kind of element `T`. A row names three
/// methods, their further argument, the type of the value on the host and of an array of them, and
/// what to run.
#[doc(hidden)]
#[macro_export]
macro_rules! reductions {
    ($then:ident) => {
        $then! { T: Element;
            /// The sum; 0 of no elements. Integers add up exactly, and a sum past the range of 64 bits
            /// is an [error](crate::Error::Arithmetic); along axes it wraps, as in NumPy.
            ///
            /// A float sum of any length errs by at most 1e-6 (`f32`) or 1e-14 (`f64`) of the sum of
            /// magnitudes, and is the same on every run.
            fn sum, sum_axis, sum_axis_into() -> T::Sum, T::Sum = |job| if T::IS_FLOAT {
                job.run(Sum::<T::Real>::TOTAL)
            } else {
                job.run_apart(ExactSum::<T::Numeric>::NEW, WrappingSum::<T::Numeric>::default())
            };

            /// The product; 1 of no elements. One of integers is refused, or wraps, as their
            /// [`sum`](Self::sum) is. Floats neither overflow nor underflow on the way.
            fn prod, prod_axis, prod_axis_into() -> T::Sum, T::Sum = |job| if T::IS_FLOAT {
                job.run(Product::<T::Real>::default())
            } else {
                job.run(IntegerProduct::<T::Numeric>::default())
            };

            /// The mean; NaN of no elements. It is right even where the sum would overflow.
            ///
            /// ```
            /// # use warpmat::{Axis, Device, ix};
            /// # let dev = Device::from_env()?;
            /// let m = dev.matrix([2, 2], &[1.0f32, 2.0, 3.0, 6.0])?;
            /// assert_eq!(m.slice(ix![.., 1])?.mean()?, 4.0); // a view: nothing is copied
            /// assert_eq!(m.mean_axis(Axis(1))?.to_vec()?, [1.5, 4.5]);
            /// # Ok::<(), warpmat::Error>(())
            /// ```
            fn mean, mean_axis, mean_axis_into() -> f64, T::Real = |job| if T::IS_FLOAT {
                job.run(Sum::<T::Real>::MEAN)
            } else {
                job.run(ExactSum::<T::Numeric>::NEW)
            };

            /// The variance; NaN unless there are more than `ddof` elements. A large mean costs no
            /// digits.
            fn var, var_axis, var_axis_into(ddof: Ddof) -> f64, T::Real =
                |job| moments::<T>(job, Statistic::Variance, ddof);

            /// The standard deviation: the root of [`var`](Self::var). It is right even where that
            /// would overflow or underflow.
            fn sd, sd_axis, sd_axis_into(ddof: Ddof) -> f64, T::Real =
                |job| moments::<T>(job, Statistic::Sd, ddof);

            /// The least element, or NaN if there is one.
            fn amin, amin_axis, amin_axis_into() -> T, T, unless empty =
                |job| job.run(Extreme::<T::Signless>::MIN.of::<T>());

            /// The greatest element, or NaN if there is one.
            fn amax, amax_axis, amax_axis_into() -> T, T, unless empty =
                |job| job.run(Extreme::<T::Signless>::MAX.of::<T>());

            /// The position of the first least element, or of the first NaN. It counts in row-major
            /// order through the axes that are reduced.
            ///
            /// ```
            /// # use warpmat::{Axis, Device};
            /// # let dev = Device::from_env()?;
            /// let m = dev.matrix([2, 3], &[5, 2, 7, 1, 9, 1])?;
            /// assert_eq!(m.argmin()?, 3);
            /// assert_eq!(m.argmin_axis(Axis(1))?.to_vec()?, [1, 0]);
            /// # Ok::<(), warpmat::Error>(())
            /// ```
            fn argmin, argmin_axis, argmin_axis_into() -> i64, i64, unless empty =
                |job| job.run(Extreme::<T::Signless>::MIN.of::<T>().position());

            /// The position of the first greatest element, or of the first NaN, as in
            /// [`argmin`](Self::argmin).
            fn argmax, argmax_axis, argmax_axis_into() -> i64, i64, unless empty =
                |job| job.run(Extreme::<T::Signless>::MAX.of::<T>().position());

            /// Whether any element is true, or not zero.
            fn any, any_axis, any_axis_into() -> bool, bool =
                |job| job.run(CountNonzero::<T::Signless>::ANY);

            /// Whether no element is false, or zero.
            fn all, all_axis, all_axis_into() -> bool, bool =
                |job| job.run(CountNonzero::<T::Signless>::ALL);

            /// How many elements are true, or not zero. NaN counts.
            fn count_nonzero, count_nonzero_axis, count_nonzero_axis_into() -> i64, i64 =
                |job| job.run(CountNonzero::<T::Signless>::COUNT);
        }

        $then! { T: Float;
            /// The norm of all elements, taken as one vector; 0 of none.
            ///
            /// ```
            /// # use warpmat::{Device, Norm::{Infinity, L1, L2}};
            /// # let dev = Device::from_env()?;
            /// let v = dev.vector(&[3.0, -4.0])?;
            /// assert_eq!([v.norm(L1)?, v.norm(L2)?, v.norm(Infinity)?], [7.0, 5.0, 4.0]);
            /// # Ok::<(), warpmat::Error>(())
            /// ```
            fn norm, norm_axis, norm_axis_into(norm: Norm) -> T, T = |job| match norm {
                Norm::L1 => job.run(Sum::<T>::OF_MAGNITUDES),
                Norm::L2 => job.run(EuclideanNorm::<T>::default()),
                Norm::Infinity => job.run(Extreme::<T::Signless>::MAX_MAGNITUDE),
            };

            /// `ln(sum(exp(x)))`, with no overflow on the way; minus infinity of no elements.
            fn log_sum_exp, log_sum_exp_axis, log_sum_exp_axis_into() -> T, T =
                |job| job.run(LogSumExp::<T>::default());

            /// The [`sum`](Self::sum) of the elements that are not NaN.
            fn nansum, nansum_axis, nansum_axis_into() -> T, T =
                |job| job.run(Sum::<T>::SKIPPING_NAN);

            /// The [`mean`](Self::mean) of the elements that are not NaN.
            fn nanmean, nanmean_axis, nanmean_axis_into() -> f64, T =
                |job| job.run(Moments::<T::Numeric>::new(Statistic::Mean, 0).skipping_nan());

            /// The [`sd`](Self::sd) of the elements that are not NaN.
            fn nansd, nansd_axis, nansd_axis_into(ddof: Ddof) -> f64, T =
                |job| job.run(Moments::<T::Numeric>::new(Statistic::Sd, ddof.0).skipping_nan());

            /// The least element that is not NaN; NaN if all are.
            fn nanmin, nanmin_axis, nanmin_axis_into() -> T, T, unless empty =
                |job| job.run(Extreme::<T::Signless>::MIN.skipping_nan());

            /// The greatest element that is not NaN; NaN if all are.
            fn nanmax, nanmax_axis, nanmax_axis_into() -> T, T, unless empty =
                |job| job.run(Extreme::<T::Signless>::MAX.skipping_nan());
        }
    };
}
