//! How the results of the built-in reducers are stored.

use super::{Form, Outcome, Target, Targets};
use crate::ops::reducers::{Answer, Candidate, Total, WithMean};
use crate::{Complex, Real, Scalar};

/// An `f64` may be narrowed. All else is stored as it is.
impl<T: Scalar> Outcome for T {
    fn fits(target: Target) -> bool {
        target.is_of_floats() == T::IS_FLOAT
            && (is_f64::<T>() || target.bytes as usize == size_of::<T>())
    }

    #[inline]
    unsafe fn store(self, [target, _]: Targets, [offset, _]: [i64; 2]) {
        if const { is_f64::<T>() } {
            target.store_float(offset, self.cast());
        } else {
            target.array.cast().store(offset, self);
        }
    }

    #[inline]
    unsafe fn store_narrowed(self, target: Target, offset: i64) {
        match target.bytes {
            _ if T::IS_FLOAT => self.store([target; 2], [offset; 2]),
            1 => target.array.store(offset, self.cast()),
            2 => target.array.cast::<u16>().store(offset, self.cast()),
            4 => target.array.cast::<u32>().store(offset, self.cast()),
            _ => target.array.cast::<u64>().store(offset, self.cast()),
        }
    }
}

const fn is_f64<T: Scalar>() -> bool {
    T::IS_FLOAT && size_of::<T>() == size_of::<f64>()
}

impl<F: Real> Outcome for Complex<F> {
    fn fits(target: Target) -> bool {
        target.form == Form::Complex && target.bytes as usize == size_of::<Self>()
    }

    #[inline]
    unsafe fn store(self, [target, _]: Targets, [offset, _]: [i64; 2]) {
        target.array.cast().store(offset, self);
    }
}

impl Outcome for WithMean {
    fn fits(target: Target) -> bool {
        target.is_of_floats()
    }

    #[inline]
    unsafe fn store(self, targets: Targets, offsets: [i64; 2]) {
        targets[0].store_float(offsets[0], self.statistic);
        targets[1].store_float(offsets[1], self.mean);
    }
}

impl Outcome for Answer {
    fn fits(target: Target) -> bool {
        target.form == Form::Integers && matches!(target.bytes, 1 | 8)
    }

    #[inline]
    unsafe fn store(self, [target, _]: Targets, [offset, _]: [i64; 2]) {
        if target.bytes == 1 {
            target.array.cast().store(offset, self.0 != 0);
        } else {
            target.array.cast().store(offset, self.0);
        }
    }
}

/// Only the place is kept.
impl<T: Copy> Outcome for Candidate<T> {
    const IS_POSITION: bool = true;

    fn fits(target: Target) -> bool {
        target.form == Form::Integers && target.bytes as usize == size_of::<u64>()
    }

    #[inline]
    unsafe fn store(self, [target, _]: Targets, [offset, _]: [i64; 2]) {
        target.array.cast().store(offset, self.position);
    }

    #[inline]
    fn counted_from(self, first: u64) -> Self {
        Self { position: if self.position == u64::MAX { 0 } else { self.position - first }, ..self }
    }
}

/// Floats take the mean.
impl Outcome for Total {
    const MAY_WRAP: bool = true;

    fn fits(target: Target) -> bool {
        target.is_of_floats() || target.bytes as usize == size_of::<u64>()
    }

    #[inline]
    unsafe fn store(self, [target, _]: Targets, [offset, _]: [i64; 2]) {
        let totals = target.array.cast();
        match target.form {
            Form::Integers => totals.store(offset, self.wrapped),
            Form::CheckedTotal => totals.store_array(0, [self.wrapped, self.is_exact.into()]),
            _ => target.store_float(offset, self.mean),
        }
    }
}
