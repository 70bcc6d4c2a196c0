//! Rolling and exponentially weighted windows.

use std::ops::Range;
use std::time::Duration;

use warpmat::{Axis, Ddof, Device, Nullable, Partitions, Result, Vector};

use super::{Data, LEN};
use crate::harness::{Timer, check, data};

const ROWS: usize = 100;
const SAMPLES: usize = 64;

/// Checks `call` on the windows of so many `rows` at some places, and times it.
fn measure(
    (dev, timer): (&Device, Timer),
    values: &[f32],
    window: impl Fn(usize) -> Range<usize> + Sync,
    expected: impl Fn(&[f32]) -> f64 + Sync,
    call: impl Fn(&Vector<f32>) -> Result<Vector<f32>>,
) -> Result<Duration> {
    let (x, mut places) = (dev.vector(values)?, data::integers::<i64>(SAMPLES, values.len(), 3));
    places.push(values.len() as i64 - 1);
    let found = call(&x)?.take(&dev.vector(&places)?, Axis(0))?.to_vec()?;
    check::close(&found, places.len(), 1e-6, |i| expected(&values[window(places[i] as usize)]));
    timer.time(|| call(&x))
}

fn ending(rows: usize) -> impl Fn(usize) -> Range<usize> {
    move |row| (row + 1).saturating_sub(rows)..row + 1
}

fn values_of(results: Result<Nullable<f32>>) -> Result<Vector<f32>> {
    Ok(results?.into_parts().0)
}

fn mean_of(window: &[f32]) -> f64 {
    window.iter().copied().map(f64::from).sum::<f64>() / window.len() as f64
}

pub fn mean(dev: &Device, timer: Timer, data: Data, rows: usize) -> Result<Duration> {
    let call = |x: &Vector<f32>| values_of(x.rolling(data.len(rows))?.mean());
    measure((dev, timer), &data.values(data.len(LEN)), ending(data.len(rows)), mean_of, call)
}

pub fn max(dev: &Device, timer: Timer, data: Data, rows: usize) -> Result<Duration> {
    let call = |x: &Vector<f32>| values_of(x.rolling(data.len(rows))?.max());
    let peak = |window: &[f32]| window.iter().copied().fold(0.0, f32::max).into();
    measure((dev, timer), &data.values(data.len(LEN)), ending(data.len(rows)), peak, call)
}

pub fn in_partitions(dev: &Device, timer: Timer) -> Result<Duration> {
    const EACH: usize = 1001;
    let partitions =
        Partitions::runs(&dev.vector(&data::tabulate(LEN, |row| (row / EACH) as u32))?)?;
    let window = |row: usize| ending(ROWS)(row).start.max(row / EACH * EACH)..row + 1;
    let call = |x: &Vector<f32>| values_of(partitions.rolling(x, ROWS)?.min_count(1)?.mean());
    measure((dev, timer), &Data::Uniform.values(LEN), window, mean_of, call)
}

pub fn sd(dev: &Device, timer: Timer) -> Result<Duration> {
    let sd_of = |window: &[f32]| {
        let squares = window.iter().map(|&value| (f64::from(value) - mean_of(window)).powi(2));
        (squares.sum::<f64>() / window.len() as f64).sqrt()
    };
    let call = |x: &Vector<f32>| values_of(x.rolling(ROWS)?.sd(Ddof(0)));
    measure((dev, timer), &Data::Uniform.values(LEN), ending(ROWS), sd_of, call)
}

pub fn median(dev: &Device, timer: Timer) -> Result<Duration> {
    let median_of = |window: &[f32]| {
        let mut sorted = window.to_vec();
        sorted.sort_by(f32::total_cmp);
        mean_of(&sorted[(sorted.len() - 1) / 2..=sorted.len() / 2])
    };
    let call = |x: &Vector<f32>| values_of(x.rolling(ROWS)?.median());
    measure((dev, timer), &Data::Uniform.values(LEN), ending(ROWS), median_of, call)
}

pub fn ewm(dev: &Device, timer: Timer) -> Result<Duration> {
    const ALPHA: f64 = 0.02;
    /// Nothing is left of any earlier weight.
    const MEMORY: usize = 2000;
    let smoothed = |window: &[f32]| {
        window
            .iter()
            .copied()
            .map(f64::from)
            .reduce(|mean, value| mean + ALPHA * (value - mean))
            .expect("it has a row")
    };
    let call = |x: &Vector<f32>| x.ewm(ALPHA)?.unadjusted().mean();
    measure((dev, timer), &Data::Uniform.values(LEN), ending(MEMORY), smoothed, call)
}
