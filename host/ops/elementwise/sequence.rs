//! Evenly spaced values.

use warpmat_kernels::{Floating as _, Scalar, Value as _};

use crate::engine::map::sequence;
use crate::error::ensure;
use crate::{Device, Floating, Number, Result, Vector, ix};

const OP: &str = "arange";

/// How far a float may lie from the number that was meant: not at all if its digits are exact, as
/// those of 3 and 0.25 are.
fn uncertainty<T: Number>(value: T, epsilon: f64) -> f64 {
    let decimals = value.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let magnitude = value.cast::<f64>().abs();
    let in_halvings = magnitude * 2f64.powi(decimals as i32);
    let is_exact = in_halvings.fract() == 0.0 && in_halvings * epsilon <= 2.0;
    if is_exact {
        0.0
    } else if size_of::<T>() < size_of::<f32>() {
        // Narrow floats are so sparse that room for more than one rounding would swallow a value.
        (magnitude - T::AsFloat::from_f64(magnitude).next_down().cast::<f64>()) / 2.0
    } else {
        magnitude * epsilon
    }
}

fn count_floats<T: Number>(start: T, stop: T, step: T) -> Result<usize> {
    let [from, to, by] = [start, stop, step].map(T::cast::<f64>);
    if from == to || (from < to) != (by > 0.0) {
        return Ok(0);
    }
    let epsilon = T::AsFloat::EPSILON.cast();
    let steps = if (to - from).is_finite() { (to - from) / by } else { to / by - from / by };
    let doubt = uncertainty(start, epsilon)
        + uncertainty(stop, epsilon)
        + steps * uncertainty(step, epsilon);
    // A value within rounding error of `stop` is `stop`.
    let is_whole = (steps - steps.round()).abs() <= doubt / by.abs();
    let mut count = if is_whole { steps.round() } else { steps.ceil() }.max(1.0);
    let value = |index: f64| T::from_f64(by.mul_add(index, from)).cast::<f64>();

    let largest = from.abs().max(by.mul_add(count - 1.0, from).abs());
    let binade = f64::from_bits(largest.next_down().to_bits() & f64::INFINITY.to_bits());
    ensure!(
        count == 1.0 || by.abs() >= binade * epsilon,
        Argument,
        OP,
        "steps of {step:?} are finer than {} is on the way from {start:?} to {stop:?}; use longer steps or a wider type",
        T::DTYPE
    );
    if count > 1.0 && value(count - 1.0) == to {
        count -= 1.0;
    }
    Ok(count as usize)
}

fn count<T: Number>(start: T, stop: T, step: T) -> Result<usize> {
    let is_finite = |value: T| value.cast::<f64>().is_finite();
    ensure!(
        step != T::ZERO && [start, stop, step].into_iter().all(is_finite),
        Argument,
        OP,
        "cannot go from {start:?} to {stop:?} in steps of {step:?}"
    );
    if T::IS_FLOAT {
        return count_floats(start, stop, step);
    }
    let exact = |value: T| {
        if value < T::ZERO {
            i128::from(value.cast::<i64>())
        } else {
            i128::from(value.cast::<u64>())
        }
    };
    let (distance, step) = (exact(stop) - exact(start), exact(step));
    Ok(((distance + step - step.signum()) / step).max(0) as usize)
}

/// Halves keep the multiples of a step in range.
fn scale_between(start: f64, stop: f64) -> f64 {
    if (stop - start).is_finite() { 1.0 } else { 0.5 }
}

/// `start` and `step` are already multiplied by `scale`.
fn scaled_sequence<T: Number>(
    op: &'static str,
    device: &Device,
    len: usize,
    [start, step, scale]: [f64; 3],
) -> Result<Vector<T>> {
    let mut values = sequence(op, device, len, [start, step])?;
    if scale != 1.0 {
        values.mul_in_place(T::from_f64(1.0 / scale))?;
    }
    Ok(values)
}

impl Device {
    /// `len` evenly spaced values from `start` to `stop`, both included. Does not wait.
    ///
    /// # Errors
    /// If either is infinite or NaN.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.linspace(0.0, 1.0, 5)?.to_vec()?, [0.0, 0.25, 0.5, 0.75, 1.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn linspace<T: Floating>(&self, start: T, stop: T, len: usize) -> Result<Vector<T>> {
        const OP: &str = "linspace";
        let [from, to] = [start, stop].map(T::cast::<f64>);
        ensure!(
            from.is_finite() && to.is_finite(),
            Argument,
            OP,
            "cannot go from {start} to {stop}"
        );
        let scale = scale_between(from, to);
        let step = (to * scale - from * scale) / (len.max(2) - 1) as f64;
        let mut output = scaled_sequence(OP, self, len, [from * scale, step, scale])?;
        if len > 1 {
            output.slice_mut(ix![-1])?.fill(stop)?;
        }
        Ok(output)
    }

    /// `start`, `start + step` and so on, up to but not including `stop`. A float within rounding
    /// error of `stop` counts as `stop`. Does not wait.
    ///
    /// # Errors
    /// If `step` is zero, an argument is infinite or NaN, `step` is finer than the floats that it
    /// passes, or there are more than 2^56 values.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.arange(5, 0, -2)?.to_vec()?, [5, 3, 1]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn arange<T: Number>(&self, start: T, stop: T, step: T) -> Result<Vector<T>> {
        let len = count(start, stop, step)?;
        if !T::IS_FLOAT {
            let words = sequence::<T::Word, u64>(OP, self, len, [start.cast(), step.cast()])?;
            return Ok(words.into_retyped());
        }
        let [start, stop, step] = [start, stop, step].map(T::cast::<f64>);
        let scale = scale_between(start, stop);
        scaled_sequence(OP, self, len, [start * scale, step * scale, scale])
    }
}
