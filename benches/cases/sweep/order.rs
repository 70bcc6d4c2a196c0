//! The sweep's order statistics, windows and counts.

use std::time::Duration;

use rayon::prelude::*;
use warpmat::{Axis, Bins, Device, Direction, Number, Result};

use super::arrays::measure;
use super::case::{Case, Op};
use super::indexing::vector;
use super::input::{Input, Lines, SAMPLES, check_samples};
use crate::harness::Timer;

/// `top_k` keeps the root of the length, up to this.
const MOST_KEPT: usize = 100;

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values = Vec::from_iter(values);
    values.par_sort_unstable_by(f64::total_cmp);
    values
}

pub fn along_axis<T: Number>(case: &Case, dev: &Device, timer: Timer) -> Result<Duration> {
    let (input, lines) = (Input::<T>::of(case, dev)?, Lines::of(case));
    let (x, axis, count, run) =
        (input.view()?, Axis(case.axis), input.len() / lines.len, (case, timer));
    // Where lines are few and long, many samples fall in each.
    let known = if count <= SAMPLES { 0..count } else { 0..0 };
    let known: Vec<_> =
        known.into_par_iter().map(|line| sorted(lines.values(&input, line))).collect();
    let nth = |line: usize, place: usize| match known.get(line) {
        Some(values) => values[place],
        None => {
            *Vec::from_iter(lines.values(&input, line))
                .select_nth_unstable_by(place, f64::total_cmp)
                .1
        }
    };
    let kept = lines.with_len(lines.len.isqrt().min(MOST_KEPT));
    match case.op {
        Op::Sort => measure(
            run,
            || x.sort_axis(axis, Direction::Ascending),
            input.len(),
            |index| {
                let (line, place) = lines.locate(index);
                nth(line, place)
            },
        ),
        Op::Median => measure(
            run,
            || x.median_axis(axis),
            count,
            |line| nth(line, (lines.len - 1) / 2).midpoint(nth(line, lines.len / 2)),
        ),
        _ => measure(
            run,
            || Ok(x.top_k_axis(axis, kept.len, Direction::Descending)?.0),
            count * kept.len,
            |index| {
                let (line, place) = kept.locate(index);
                nth(line, lines.len - 1 - place)
            },
        ),
    }
}

pub fn of_vector<T: Number>(case: &Case, dev: &Device, timer: Timer) -> Result<Duration> {
    let input = vector::<T>(case, dev)?;
    let (view, len, second) = (input.view()?, input.len(), case.sizes.get(1).copied().unwrap_or(0));
    let x = view.as_rank()?;
    if case.op == Op::RollingMax {
        let peak = |end: usize| {
            (end.saturating_sub(second - 1)..=end).map(|at| input.at(at)).fold(0.0, f64::max)
        };
        return measure(
            (case, timer),
            || Ok(x.rolling(second)?.min_count(1)?.max()?.into_parts().0),
            len,
            peak,
        );
    }
    let values = sorted((0..len).map(|at| input.at(at)));
    let below = |limit: f64| values.partition_point(|&value| value < limit) as f64;
    if case.op == Op::Histogram {
        let call = || x.histogram(Bins::over(second, 0.0..=1.0));
        let edges = call()?.1.to_vec()?;
        let end = |bin: usize| if bin + 1 < second { below(edges[bin + 1]) } else { len as f64 };
        return measure(
            (case, timer),
            || Ok(call()?.0),
            second,
            |bin| end(bin) - below(edges[bin]),
        );
    }
    let runs = Vec::from_iter(values.chunk_by(|a, b| a == b));
    check_samples(&x.unique()?, runs.len(), 0.0, |run| runs[run][0])?;
    measure((case, timer), || Ok(x.unique_counts()?.1), runs.len(), |run| runs[run].len() as f64)
}
