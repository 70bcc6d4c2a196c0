//! Picks the kernel for a reduction and an element type.

use warpmat_kernels::reduce::entries::{
    reduce_arg, reduce_count, reduce_dot, reduce_extreme, reduce_integer_dot,
    reduce_integer_product, reduce_integer_sum, reduce_log_sum_exp, reduce_moments, reduce_norm,
    reduce_product, reduce_sum,
};
use warpmat_kernels::reduce::{
    Answers, ExactSum, Extreme, Moments, Ordered, Pairs, Positions, Reals, Spread, Sum, Totals,
};

use super::task::Companion;
use super::{Ddof, Norm, Task};
use crate::array::Erased;
use crate::element::with_instance;
use crate::error::ensure;
use crate::{Array, ArrayRef, Dtype, Element, Rank, Result, Vector, ix};

/// A reduction with one result.
#[derive(Clone, Copy)]
pub(super) enum Reduction {
    Sum,
    NanSum,
    Mean,
    NanMean,
    Product,
    Variance(Ddof),
    Sd(Ddof),
    NanSd(Ddof),
    Extreme(End),
    NanExtreme(End),
    Position(End),
    CountNonzero,
    Any,
    All,
    Norm(Norm),
    LogSumExp,
    /// With the task's companion.
    Dot,
}

#[derive(Clone, Copy)]
pub(super) enum End {
    Least,
    Greatest,
}

fn reals(output: &Erased) -> Reals {
    if output.dtype == Dtype::F32 {
        Reals::F32(output.ptr_mut())
    } else {
        Reals::F64(output.ptr_mut())
    }
}

fn moments<T>(spread: Spread, Ddof(ddof): Ddof) -> Moments<T> {
    Moments::new(spread, ddof as u64)
}

fn extreme<T: Ordered>(end: End, dtype: Dtype) -> Extreme<T> {
    let extreme = match end {
        End::Least => Extreme::MIN,
        End::Greatest => Extreme::MAX,
    };
    if matches!(dtype, Dtype::I32 | Dtype::I64) { extreme.signed() } else { extreme }
}

impl Task<'_> {
    /// Waits for the result of a task that keeps no axis.
    ///
    /// # Safety
    /// `U` must be a type that `reduction` gives for the input's.
    pub(super) unsafe fn value<U: Element>(self, reduction: Reduction) -> Result<U> {
        if !U::IS_FLOAT && matches!(reduction, Reduction::Sum | Reduction::Product | Reduction::Dot)
        {
            return self.exact_total(reduction);
        }
        // SAFETY: as the caller promises.
        unsafe { self.array::<U, Rank<0>>(reduction) }?.item()
    }

    /// Waits for a sum or product of integers, and refuses one that has wrapped.
    fn exact_total<U: Element>(self, reduction: Reduction) -> Result<U> {
        // SAFETY: the kernel writes both words, which stay borrowed.
        let words = unsafe {
            let mut words: Vector<u64> = Array::uninit(self.op, self.device, &[2])?;
            let first = self.output(&mut *words.slice_mut(ix![0])?)?;
            self.run(reduction, &first, Totals::Checked(first.ptr_mut()))?;
            words.to_vec()?
        };
        let (op, dtype) = (self.op, U::DTYPE);
        ensure!(
            words[1] == 1,
            Arithmetic,
            op,
            "the result is past the range of {dtype}; cast to f64 first, or call `{op}_axis`, which wraps"
        );
        Ok(U::from_u64(words[0]))
    }

    /// # Safety
    /// As [`value`](Self::value), and `Q` must be the rank that is left.
    pub(super) unsafe fn array<U: Element, Q>(self, reduction: Reduction) -> Result<Array<U, Q>> {
        // SAFETY: the kernel writes every element, and the caller vouches for the types.
        unsafe {
            let mut output = self.new_output()?;
            self.write(reduction, &mut output).map(|()| output)
        }
    }

    /// # Safety
    /// As [`value`](Self::value).
    pub(super) unsafe fn write<U: Element, Q>(
        self,
        reduction: Reduction,
        output: &mut ArrayRef<U, Q>,
    ) -> Result<()> {
        let output = self.output(output)?;
        // SAFETY: the output is checked and borrowed, and the caller vouches for its type.
        unsafe { self.run(reduction, &output, Totals::Wrapped(output.ptr_mut())) }
    }

    /// # Safety
    /// `out` must be this task's output, with elements of the type that `reduction` gives. A total
    /// of integers goes to `totals`, which must write it.
    unsafe fn run(mut self, reduction: Reduction, out: &Erased, totals: Totals) -> Result<()> {
        use Reduction as R;
        if matches!(reduction, R::Extreme(_) | R::NanExtreme(_) | R::Position(_)) {
            self.require_elements()?;
        }
        if let R::Position(_) = reduction {
            self.companion = Companion::Position;
        }
        let (input, dtype) = (&self.input, self.input.dtype);
        let is_float = matches!(dtype, Dtype::F32 | Dtype::F64);
        let second = if let Companion::Array(second) = &self.companion { second } else { input };
        macro_rules! launch {
            ($family:ident, $kernel:ident, $reducer:expr, $sink:expr) => {
                launch!($family, $kernel, $reducer, input.ptr(), $sink)
            };
            ($family:ident, $kernel:ident, $reducer:expr, $source:expr, $sink:expr) => {
                // SAFETY: the instance reads elements of the input's size, and writes the type that
                // the caller vouches for.
                with_instance!($family, dtype, T => unsafe {
                    self.launch($kernel::<T>::kernel(), ($reducer, $source, $sink), [out, out])
                })
            };
        }
        let spread = [Reals::Unwanted, reals(out)];
        match reduction {
            R::Sum if is_float => launch!(floats, reduce_sum, Sum::TOTAL, reals(out)),
            R::Sum => launch!(integers, reduce_integer_sum, ExactSum::NEW, totals),
            R::NanSum => launch!(floats, reduce_sum, Sum::SKIPPING_NAN, reals(out)),
            R::Mean if is_float => launch!(floats, reduce_sum, Sum::MEAN, reals(out)),
            R::Mean => {
                launch!(integers, reduce_integer_sum, ExactSum::NEW, Totals::Means(reals(out)))
            }
            R::NanMean => {
                let mean = [reals(out), Reals::Unwanted];
                launch!(
                    floats,
                    reduce_moments,
                    moments(Spread::Variance, Ddof(0)).skipping_nan(),
                    mean
                )
            }
            R::Product if is_float => {
                launch!(floats, reduce_product, Default::default(), reals(out))
            }
            R::Product => launch!(integers, reduce_integer_product, Default::default(), totals),
            R::Variance(ddof) => {
                launch!(numbers, reduce_moments, moments(Spread::Variance, ddof), spread)
            }
            R::Sd(ddof) => launch!(numbers, reduce_moments, moments(Spread::Sd, ddof), spread),
            R::NanSd(ddof) => {
                launch!(floats, reduce_moments, moments(Spread::Sd, ddof).skipping_nan(), spread)
            }
            R::Extreme(end) => launch!(words, reduce_extreme, extreme(end, dtype), out.ptr_mut()),
            R::NanExtreme(end) => {
                launch!(floats, reduce_extreme, extreme(end, dtype).skipping_nan(), out.ptr_mut())
            }
            R::Position(end) => {
                launch!(words, reduce_arg, extreme(end, dtype).position(), Positions(out.ptr_mut()))
            }
            R::CountNonzero => {
                launch!(words, reduce_count, Default::default(), Answers::Count(out.ptr_mut()))
            }
            R::Any => launch!(words, reduce_count, Default::default(), Answers::Any(out.ptr_mut())),
            R::All => launch!(words, reduce_count, Default::default(), Answers::All(out.ptr_mut())),
            R::Norm(Norm::L1) => launch!(floats, reduce_sum, Sum::OF_MAGNITUDES, reals(out)),
            R::Norm(Norm::L2) => launch!(floats, reduce_norm, Default::default(), reals(out)),
            R::Norm(Norm::Infinity) => {
                launch!(floats, reduce_extreme, Extreme::MAX_MAGNITUDE, out.ptr_mut())
            }
            R::LogSumExp => launch!(floats, reduce_log_sum_exp, Default::default(), out.ptr_mut()),
            R::Dot if is_float => {
                launch!(
                    floats,
                    reduce_dot,
                    Sum::TOTAL,
                    Pairs::new([input.ptr(), second.ptr()]),
                    reals(out)
                )
            }
            R::Dot => {
                launch!(
                    integers,
                    reduce_integer_dot,
                    ExactSum::NEW,
                    Pairs::new([input.ptr(), second.ptr()]),
                    totals
                )
            }
        }
    }

    /// # Safety
    /// `outputs` must hold floats, have passed [`output`](Self::output), and still be borrowed.
    pub(super) unsafe fn mean_and(
        &self,
        spread: Spread,
        ddof: Ddof,
        outputs: [&Erased; 2],
    ) -> Result<()> {
        with_instance!(numbers, self.input.dtype, T => {
            let arguments = (moments(spread, ddof), self.input.ptr(), outputs.map(reals));
            // SAFETY: the instance reads elements of the input's size; the caller vouches for the rest.
            unsafe { self.launch(reduce_moments::<T>::kernel(), arguments, outputs) }
        })?;
        if matches!(self.input.dtype, Dtype::I64 | Dtype::U64) {
            // Their deviations are rounded, which a mean near zero cannot bear.
            let means = outputs[0];
            // SAFETY: as the caller promises.
            unsafe { self.run(Reduction::Mean, means, Totals::Means(reals(means))) }?;
        }
        Ok(())
    }
}
