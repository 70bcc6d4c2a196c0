//! Histograms, distinct values and groups.

use std::time::Duration;

use rayon::prelude::*;
use warpmat::{Bins, Device, Groups, Result};

use super::{Data, LEN};
use crate::harness::{Timer, check, data};

const KEYS: usize = 1 << 26;

/// For each bin, the sum of the terms that `term` gives it.
fn totals(len: usize, bins: usize, term: impl Fn(usize) -> (usize, f64) + Sync) -> Vec<f64> {
    let add = |mut sums: Vec<f64>, (bin, term): (usize, f64)| {
        sums[bin] += term;
        sums
    };
    let parts =
        (0..len).into_par_iter().with_min_len(len / 16).map(&term).fold(|| vec![0.0; bins], add);
    parts.reduce(|| vec![0.0; bins], |sums, more| more.into_iter().enumerate().fold(sums, add))
}

fn keys_below(end: usize, data: Data) -> Vec<i32> {
    let fractions = data.values(data.len(KEYS));
    data::tabulate(fractions.len(), |i| (f64::from(fractions[i]) * end as f64) as i32)
}

pub fn histogram(dev: &Device, timer: Timer, data: Data) -> Result<Duration> {
    const BINS: usize = 256;
    let values = data.values(data.len(LEN));
    let x = dev.vector(&values)?;
    let call = || x.histogram(Bins::over(BINS, 0.0..=1.0));
    let expected = totals(values.len(), BINS, |i| ((values[i] * BINS as f32) as usize, 1.0));
    check::equal(&call()?.0.to_vec()?, BINS, |bin| expected[bin] as i64);
    timer.time(call)
}

pub fn unique(dev: &Device, timer: Timer, data: Data) -> Result<Duration> {
    const END: usize = 1 << 20;
    let keys = keys_below(END, data);
    let (x, counts) = (dev.vector(&keys)?, totals(keys.len(), END, |i| (keys[i] as usize, 1.0)));
    let expected = Vec::from_iter((0..END as i32).filter(|&key| counts[key as usize] > 0.0));
    let found = x.unique_counts()?;
    check::equal(&found.0.to_vec()?, expected.len(), |i| expected[i]);
    check::equal(&found.1.to_vec()?, expected.len(), |i| counts[expected[i] as usize] as i64);
    timer.time(|| x.unique_counts())
}

/// An empty group's NaN stands as -1.
fn check_means(found: &[f32], keys: &[i32], values: &[f32]) {
    let sums = totals(keys.len(), found.len(), |i| (keys[i] as usize, values[i].into()));
    let counts = totals(keys.len(), found.len(), |i| (keys[i] as usize, 1.0));
    let found = Vec::from_iter(found.iter().map(|mean| mean.max(-1.0)));
    check::close(&found, sums.len(), 1e-7, |group| (sums[group] / counts[group]).max(-1.0));
}

pub fn group_mean(dev: &Device, timer: Timer, data: Data, groups: usize) -> Result<Duration> {
    let keys = keys_below(groups, data);
    let values = data::uniform_f32(keys.len(), 2);
    let (k, x) = (dev.vector(&keys)?, dev.vector(&values)?);
    let call = || Groups::below(&k, groups)?.mean(&x);
    check_means(&call()?.to_vec()?, &keys, &values);
    timer.time(call)
}

/// A hundred keys that lie far apart.
pub fn group_mean_of_any(dev: &Device, timer: Timer) -> Result<Duration> {
    let (keys, values) = (keys_below(100, Data::Uniform), data::uniform_f32(KEYS, 2));
    let (k, x) = (dev.vector(&keys)?.mul(10_000_019)?, dev.vector(&values)?);
    let call = || Groups::new(&k)?.mean(&x);
    check_means(&call()?.to_vec()?, &keys, &values);
    timer.time(call)
}
