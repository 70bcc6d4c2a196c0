//! The catalogue of reductions. Each row becomes methods of arrays, along any axes, of the
//! segments of jagged arrays and groups, and of closures. A new one takes a [`Reducer`](crate::ops::reducers::Reducer), and a
//! line in each of these two tables.

/// Calls a macro with the reducers that are compiled.
#[doc(hidden)]
#[macro_export]
macro_rules! reducer_instances {
    ($then:path) => {
        $crate::with_sets!($then {
            [reduce::reduce_axes, reduce::reduce_short_axes, segments::reduce_each]<R<T>>
                for R in [Sum, Product, EuclideanNorm, LogSumExp] for T in all_floats;
            [reduce::reduce_axes, reduce::reduce_short_axes, segments::reduce_each]<R<T>>
                for R in [ComplexSum, ComplexProduct] for T in floats;
            [reduce::reduce_axes, reduce::reduce_short_axes, segments::reduce_each]<OfModuli<R<T>>>
                for R in [Sum, EuclideanNorm, Extreme] for T in floats;
            [reduce::reduce_axes, reduce::reduce_short_axes, segments::reduce_each]<CountNonzero<T>> for T in complex;
            [reduce::reduce_axes, reduce::reduce_short_axes, segments::reduce_each]<R<T>>
                for R in [ExactSum, IntegerProduct] for T in integers;
            [reduce::reduce_axes, reduce::reduce_short_axes, segments::reduce_each]<R<T>>
                for R in [Extreme, ArgExtreme, CountNonzero] for T in signless;
            [reduce::reduce_axes, reduce::reduce_short_axes, segments::reduce_each]<Moments<T>> for T in numbers;
            segments::reduce_each<WrappingSum<T>> for T in integers;
            segments::reduce_each<WidenedMoments>;
            reduce::reduce_pairs<T, Sum<T>> for T in floats;
            reduce::reduce_pairs<T, Sum<f32>> for T in narrow;
            reduce::reduce_pairs<Complex<T>, ComplexSum<T>> for T in floats;
            reduce::reduce_pairs<T, ExactSum<[T; 2]>> for T in integers;
        });
    };
}

/// Calls a macro with the reductions of each kind of element `T`. A row has an example: a
/// matrix of two rows, an argument, and the result for the whole and for each row. Then it names three
/// methods, their further argument, the type of the value on the host and of an array of them, and
/// what to run.
#[doc(hidden)]
#[macro_export]
macro_rules! reductions {
    ($then:ident) => {
        $then! { of_all<T: Primitive> for T;
            /// The sum; 0 of no elements. Integers add up exactly, and a sum past the range of 64 bits
            /// is an [error](crate::Error::Arithmetic); along axes it wraps, as in NumPy.
            ///
            /// A float sum of any length errs by at most 1e-6 (`f32`) or 1e-14 (`f64`) of the sum of
            /// magnitudes, and is the same on every run.
            example { [1.0f64, 2.0, 3.0, 6.0] () => 12.0, [3.0, 9.0] }
            fn sum, sum_axis, sum_axis_into() -> T::Total, T::Total = |job| if T::IS_COMPLEX {
                job.run(ComplexSum(Sum::<T::IfComplex>::TOTAL))
            } else if T::IS_FLOAT {
                job.run(Sum::<T::IfFloat>::TOTAL)
            } else {
                job.run_apart(ExactSum::<T::IfInteger>::NEW, WrappingSum::<T::IfInteger>::default())
            };

            /// The product; 1 of no elements. One of integers is refused, or wraps, as their
            /// [`sum`](Self::sum) is. Floats neither overflow nor underflow on the way.
            example { [1i32, 2, 3, 6] () => 36, [2, 18] }
            fn prod, prod_axis, prod_axis_into() -> T::Total, T::Total = |job| if T::IS_COMPLEX {
                job.run(ComplexProduct::<T::IfComplex>::default())
            } else if T::IS_FLOAT {
                job.run(Product::<T::IfFloat>::default())
            } else {
                job.run(IntegerProduct::<T::IfInteger>::default())
            };

            /// Whether any element is true, or not zero.
            example { [0, 0, 3, 6] () => true, [false, true] }
            fn any, any_axis, any_axis_into() -> bool, bool =
                |job| nonzero::<T, _>(job, Question::Any);

            /// Whether no element is false, or zero.
            example { [0, 0, 3, 6] () => false, [false, true] }
            fn all, all_axis, all_axis_into() -> bool, bool =
                |job| nonzero::<T, _>(job, Question::All);

            /// How many elements are true, or not zero. NaN counts.
            example { [0, 0, 3, 6] () => 2, [0, 2] }
            fn count_nonzero, count_nonzero_axis, count_nonzero_axis_into() -> i64, i64 =
                |job| nonzero::<T, _>(job, Question::Count);
        }

        $then! { of_elements<T: Element> for T;
            /// The mean; NaN of no elements. It is right even where the sum would overflow.
            example { [1i32, 2, 3, 6] () => 3.0, [1.5, 4.5] }
            fn mean, mean_axis, mean_axis_into() -> f64, T::Real = |job| if T::IS_FLOAT {
                job.run(Sum::<T::IfFloat>::MEAN)
            } else {
                job.run(ExactSum::<T::IfInteger>::NEW)
            };

            /// The variance; NaN unless there are more than `ddof` elements. A large mean costs no
            /// digits.
            example { [1i32, 2, 3, 6] (Ddof(0)) => 3.5, [0.25, 2.25] }
            fn var, var_axis, var_axis_into(ddof: Ddof) -> f64, T::Real =
                |job| moments::<T, _>(job, Statistic::Variance, ddof);

            /// The standard deviation: the root of [`var`](Self::var). It is right even where that
            /// would overflow or underflow.
            example { [1i32, 5, 5, 1] (Ddof(0)) => 2.0, [2.0, 2.0] }
            fn sd, sd_axis, sd_axis_into(ddof: Ddof) -> f64, T::Real =
                |job| moments::<T, _>(job, Statistic::Sd, ddof);

            /// The least element, or NaN if there is one.
            example { [5, 2, 1, 9] () => 1, [2, 1] }
            fn amin, amin_axis, amin_axis_into() -> T, T, unless empty =
                |job| job.run(Extreme::<T::Ordered>::MIN.of::<T>());

            /// The greatest element, or NaN if there is one.
            example { [5, 2, 1, 9] () => 9, [5, 9] }
            fn amax, amax_axis, amax_axis_into() -> T, T, unless empty =
                |job| job.run(Extreme::<T::Ordered>::MAX.of::<T>());

            /// The position of the first least element, or of the first NaN. It counts in row-major
            /// order through the axes that are reduced.
            example { [5, 2, 1, 9] () => 2, [1, 0] }
            fn argmin, argmin_axis, argmin_axis_into() -> i64, i64, unless empty =
                |job| job.run(Extreme::<T::Ordered>::MIN.of::<T>().position());

            /// The position of the first greatest element, or of the first NaN, as in
            /// [`argmin`](Self::argmin).
            example { [5, 2, 1, 9] () => 3, [0, 1] }
            fn argmax, argmax_axis, argmax_axis_into() -> i64, i64, unless empty =
                |job| job.run(Extreme::<T::Ordered>::MAX.of::<T>().position());
        }

        $then! { of_floats<T: Floating> for T;
            /// The norm of all elements, taken as one vector; 0 of none.
            example { [3.0, -4.0, 0.0, 12.0] (Norm::L2) => 13.0, [5.0, 12.0] }
            fn norm, norm_axis, norm_axis_into(norm: Norm) -> T, T = |job| match norm {
                Norm::L1 => job.run(Sum::<T::IfFloat>::OF_MAGNITUDES),
                Norm::L2 => job.run(EuclideanNorm::<T::IfFloat>::default()),
                Norm::Infinity => job.run(Extreme::<T::IfFloat>::MAX_MAGNITUDE),
            };

            /// `ln(sum(exp(x)))`, with no overflow on the way; minus infinity of no elements.
            example { [1000.0, 0.0, -1000.0, 2.0] () => 1000.0, [1000.0, 2.0] }
            fn log_sum_exp, log_sum_exp_axis, log_sum_exp_axis_into() -> T, T =
                |job| job.run(LogSumExp::<T::IfFloat>::default());

            /// The [`sum`](Self::sum) of the elements that are not NaN.
            example { [1.0, f64::NAN, 3.0, 8.0] () => 12.0, [1.0, 11.0] }
            fn nansum, nansum_axis, nansum_axis_into() -> T, T =
                |job| job.run(Sum::<T::IfFloat>::SKIPPING_NAN);

            /// The [`mean`](Self::mean) of the elements that are not NaN.
            example { [1.0, f64::NAN, 3.0, 8.0] () => 4.0, [1.0, 5.5] }
            fn nanmean, nanmean_axis, nanmean_axis_into() -> f64, T::Real =
                |job| job.run(Moments::<T::Measured>::new(Statistic::Mean, 0).skipping_nan());

            /// The [`sd`](Self::sd) of the elements that are not NaN.
            example { [1.0, f64::NAN, f64::NAN, 5.0] (Ddof(0)) => 2.0, [0.0, 0.0] }
            fn nansd, nansd_axis, nansd_axis_into(ddof: Ddof) -> f64, T::Real =
                |job| job.run(Moments::<T::Measured>::new(Statistic::Sd, ddof.0).skipping_nan());

            /// The least element that is not NaN; NaN if all are.
            example { [1.0, f64::NAN, 3.0, 8.0] () => 1.0, [1.0, 3.0] }
            fn nanmin, nanmin_axis, nanmin_axis_into() -> T, T, unless empty =
                |job| job.run(Extreme::<T::Ordered>::MIN.skipping_nan());

            /// The greatest element that is not NaN; NaN if all are.
            example { [1.0, f64::NAN, 3.0, 8.0] () => 8.0, [1.0, 8.0] }
            fn nanmax, nanmax_axis, nanmax_axis_into() -> T, T, unless empty =
                |job| job.run(Extreme::<T::Ordered>::MAX.skipping_nan());
        }

        // Apart, so that the types which those of real numbers give need not be inferred.
        $then! { of_complex<T: Float> for Complex<T>;
            /// The mean of complex numbers; NaN of none.
            example { [Complex::new(1.0, 2.0); 4] () => Complex::new(1.0, 2.0), [Complex::new(1.0, 2.0); 2] }
            fn mean, mean_axis, mean_axis_into() -> Complex<T>, Complex<T> =
                |job| job.run(ComplexSum(Sum::<T::IfComplex>::MEAN));

            /// The norm of all complex numbers, which is that of their absolute values.
            example { [Complex::new(3.0, 4.0); 4] (Norm::L1) => 20.0, [10.0, 10.0] }
            fn norm, norm_axis, norm_axis_into(norm: Norm) -> T, T = |job| match norm {
                Norm::L1 => job.run(OfModuli(Sum::<T::IfComplex>::TOTAL)),
                Norm::L2 => job.run(OfModuli(EuclideanNorm::<T::IfComplex>::default())),
                Norm::Infinity => job.run(OfModuli(Extreme::<T::IfComplex>::MAX_MAGNITUDE)),
            };
        }
    };
}
