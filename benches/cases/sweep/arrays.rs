//! The sweep's element-wise operations, reductions and scans.

use std::time::Duration;

use warpmat::{Array, Axis, Ddof, Device, Element, Floating, Number, Random, RankMarker, Result};
use warpmat_kernels::Scalar;

use super::case::{Case, Op, View};
use super::input::{Input, Lines, SAMPLES, bound, check_samples};
use crate::harness::{Timer, data};

/// Checks the result of `call`, and times it.
pub fn measure<U: Element, R: RankMarker>(
    (case, timer): (&Case, Timer),
    call: impl Fn() -> Result<Array<U, R>>,
    len: usize,
    expected: impl Fn(usize) -> f64 + Sync,
) -> Result<Duration> {
    check_samples(&call()?, len, case.tolerance(), expected)?;
    timer.time(call)
}

pub fn of_number<T: Number>(case: &Case, dev: &Device, timer: Timer) -> Result<Duration> {
    let (input, lines) = (Input::<T>::of(case, dev)?, Lines::of(case));
    let (x, axis, len, run) = (input.view()?, Axis(case.axis), input.len(), (case, timer));
    let (line, count) = (|index| lines.values(&input, index), len / lines.len);
    let largest = |index| line(index).fold(f64::MIN, f64::max);
    match case.op {
        Op::Copy => measure(run, || x.try_clone(), len, |i| input.at(i)),
        Op::Add | Op::AddRow => {
            let first_axis = if case.op == Op::Add { 0 } else { case.sizes.len() - 1 };
            let other = Input::<T>::new(dev, &case.sizes[first_axis..], View::Dense, 2)?;
            let y = other.view()?;
            measure(run, || x.add(&y), len, |i| input.at(i) + other.at(i % other.len()))
        }
        Op::Sum => measure(run, || x.sum_axis(axis), count, |i| line(i).sum()),
        Op::Prod => measure(run, || x.prod_axis(axis), count, |i| line(i).product()),
        Op::Amax => measure(run, || x.amax_axis(axis), count, largest),
        Op::Argmax => measure(
            run,
            || x.argmax_axis(axis),
            count,
            |i| {
                let largest = largest(i);
                line(i).take_while(|&value| value < largest).count() as f64
            },
        ),
        Op::Cumsum => measure(
            run,
            || x.cumsum_axis(axis),
            len,
            |i| {
                let (index, place) = lines.locate(i);
                line(index).take(place + 1).sum()
            },
        ),
        _ => unreachable!("it takes other types"),
    }
}

pub fn of_float<T: Floating>(case: &Case, dev: &Device, timer: Timer) -> Result<Duration> {
    let (input, lines) = (Input::<T>::of(case, dev)?, Lines::of(case));
    let (x, axis, len, run) = (input.view()?, Axis(case.axis), input.len(), (case, timer));
    let (line, count) = (|index| lines.values(&input, index), len / lines.len);
    let mean = |index| line(index).sum::<f64>() / lines.len as f64;
    match case.op {
        Op::Exp => measure(run, || x.exp(), len, |i| input.at(i).exp()),
        Op::Mean => measure(run, || x.mean_axis(axis), count, mean),
        Op::Sd => measure(
            run,
            || x.sd_axis(axis, Ddof(1)),
            count,
            |i| {
                let mean = mean(i);
                (line(i).map(|x| (x - mean).powi(2)).sum::<f64>() / (lines.len - 1) as f64).sqrt()
            },
        ),
        Op::Softmax => {
            let total = |index| line(index).map(f64::exp).sum::<f64>();
            // Where lines are few and long, many samples fall in each.
            let known = if count <= SAMPLES { data::tabulate(count, total) } else { Vec::new() };
            measure(
                run,
                || x.softmax(axis),
                len,
                |i| {
                    let (index, _) = lines.locate(i);
                    input.at(i).exp() / known.get(index).copied().unwrap_or_else(|| total(index))
                },
            )
        }
        _ => unreachable!("it takes any number"),
    }
}

pub fn integers<T: Number + Into<i128>>(
    case: &Case,
    dev: &Device,
    timer: Timer,
) -> Result<Duration> {
    let (mut random, len, end) = (Random::new(dev, 1)?, case.sizes[0], bound(T::DTYPE));
    let mut draw = || random.integers(T::ZERO..end.cast(), [len]);
    let (drawn, end) = (draw()?, f64::from(end));
    let standard_error = end / (12.0 * len as f64).sqrt();
    assert!(drawn.amin()?.into() >= 0 && drawn.amax()?.into() < end as i128);
    assert!((drawn.mean()? - (end - 1.0) / 2.0).abs() < 5.0 * standard_error);
    timer.time(draw)
}
