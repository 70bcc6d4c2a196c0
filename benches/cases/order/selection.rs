//! Quantiles, heads and sorted rows.

use std::time::Duration;

use rayon::prelude::*;
use warpmat::Direction::{Ascending, Descending};
use warpmat::{Axis, Device, QuantileMethod, Result};

use super::{Data, LEN};
use crate::harness::{Timer, check, data};

const ROW: usize = 1024;

fn quantile_of(mut values: Vec<f32>, fraction: f64) -> f64 {
    let place = (values.len() - 1) as f64 * fraction;
    let (_, &mut low, above) = values.select_nth_unstable_by(place as usize, f32::total_cmp);
    let high = above.iter().copied().fold(f32::INFINITY, f32::min);
    f64::from(low) + f64::from(high - low) * place.fract()
}

pub fn median(dev: &Device, timer: Timer, data: Data) -> Result<Duration> {
    let values = data.values(data.len(LEN));
    let x = dev.vector(&values)?;
    let median = x.median()?;
    for side in [f64::lt, f64::gt] {
        let beyond = values.par_iter().filter(|&&value| side(&value.into(), &median)).count();
        assert!(beyond <= values.len() / 2, "{beyond} values lie to one side of {median}");
    }
    timer.time(|| x.median_axis(..))
}

pub fn median_rows(dev: &Device, timer: Timer, data: Data) -> Result<Duration> {
    let [rows, len] = [LEN / ROW, ROW].map(|it| data.len(it));
    let values = data.values(rows * len);
    let x = dev.matrix([rows, len], &values)?;
    let expected = |row: usize| quantile_of(values[row * len..][..len].to_vec(), 0.5);
    check::close_at_samples(&x.median_axis(Axis(1))?.to_vec()?, rows, 1e-7, expected);
    timer.time(|| x.median_axis(Axis(1)))
}

pub fn quartiles(dev: &Device, timer: Timer, data: Data) -> Result<Duration> {
    const QUARTILES: [f64; 3] = [0.25, 0.5, 0.75];
    const CHECKED_STEP: usize = 47;
    let [rows, columns] = [1 << 20, 256].map(|it| data.len(it));
    let values = data.values(rows * columns);
    let x = dev.matrix([rows, columns], &values)?;
    let call = || x.quantiles_axis(Axis(0), &QUARTILES, QuantileMethod::Linear);
    let found = Vec::from_iter(call()?.to_vec()?.into_iter().step_by(CHECKED_STEP));
    check::close(&found, (3 * columns).div_ceil(CHECKED_STEP), 1e-7, |sample| {
        let (which, column) = (sample * CHECKED_STEP / columns, sample * CHECKED_STEP % columns);
        quantile_of(values[column..].iter().copied().step_by(columns).collect(), QUARTILES[which])
    });
    timer.time(call)
}

pub fn top(dev: &Device, timer: Timer, data: Data, [rows, len, k]: [usize; 3]) -> Result<Duration> {
    let (rows, len) = (data.len(rows).max(1), data.len(len));
    let values = data.values(rows * len);
    let x = dev.matrix([rows, len], &values)?;
    let (best, places) = x.top_k_axis(Axis(1), k, Descending)?;
    let (best, places) = (best.to_vec()?, places.to_vec()?);
    check::equal(&best, rows * k, |i| values[i / k * len + places[i] as usize]);
    let is_right = |row: usize| {
        let key = |place: usize| (-values[row * len + place], place);
        let keys = Vec::from_iter(places[row * k..][..k].iter().map(|&place| key(place as usize)));
        let ahead = (0..len)
            .into_par_iter()
            .with_min_len(1 << 16)
            .filter(|&place| key(place) <= keys[k - 1]);
        keys.is_sorted_by(|a, b| a < b) && ahead.count() == k
    };
    check::equal(&data::tabulate(rows, is_right), rows, |_| true);
    timer.time(|| x.top_k_axis(Axis(1), k, Descending))
}

pub fn sort_rows(dev: &Device, timer: Timer, data: Data) -> Result<Duration> {
    const CHECKED_STEP: usize = 61;
    let [rows, len] = [LEN / ROW, ROW].map(|it| data.len(it));
    let values = data.values(rows * len);
    let x = dev.matrix([rows, len], &values)?;
    let (sorted, order) = x.sort_and_argsort_axis(Axis(1), Ascending)?;
    let some = || warpmat::ix![..;CHECKED_STEP];
    let (sorted, order) = (sorted.slice(some())?.to_vec()?, order.slice(some())?.to_vec()?);
    check::equal(&sorted, order.len(), |i| {
        values[i / len * CHECKED_STEP * len + order[i] as usize]
    });
    let is_stable =
        |(row, order): (&[f32], &[i64])| row.iter().zip(order).is_sorted_by(|a, b| a < b);
    assert!(sorted.chunks(len).zip(order.chunks(len)).all(is_stable), "a row is out of order");
    timer.time(|| x.sort_and_argsort_axis(Axis(1), Ascending))
}
