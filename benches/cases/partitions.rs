//! Lag within partitions, from the keys: the time includes making the partitions.

use std::mem;

use warpmat::{Partitions, gpu, ix};

use crate::harness::{Suite, check, data};

const ROWS: usize = 1 << 28;

/// A lag within runs of `run` rows, of views that leave out the first `skipped` rows.
fn add_lag(suite: &mut Suite, name: &str, rows: usize, skipped: usize, run: usize, offset: usize) {
    suite.case(name, move |dev, timer| {
        let host = data::uniform_f32(skipped + rows, 1);
        let keys = dev.vector(&data::tabulate(host.len(), |row| (row / run) as i32))?;
        let values = dev.vector(&host)?;
        let (keys, values) = (keys.slice(ix![skipped..])?, values.slice(ix![skipped..])?);
        let lag = || Partitions::runs(&keys)?.lag_or(&values, offset as i64, 0.0);
        check::equal(&lag()?.to_vec()?, rows, |i| {
            let row = skipped + i;
            if i >= offset && row % run >= offset { host[row - offset] } else { 0.0 }
        });
        timer.time(lag)
    });
}

/// The same lag by one row, but for the first row, as one closure that makes no partitions.
fn add_lag_in_closure(suite: &mut Suite, name: &str, run: usize) {
    suite.case(name, move |dev, timer| {
        let host = data::uniform_f32(ROWS, 1);
        let keys = dev.vector(&data::tabulate(ROWS, |row| (row / run) as i32))?;
        let values = dev.vector(&host)?;
        let lag = || {
            gpu!(
                (keys.slice(ix![1..])?, keys.slice(ix![..-1])?, values.slice(ix![..-1])?)
                    .map(|key: i32, last: i32, value: f32| if key == last { value } else { 0.0 })
            )
        };
        check::equal(
            &lag()?.to_vec()?,
            ROWS - 1,
            |i| if (i + 1) % run > 0 { host[i] } else { 0.0 },
        );
        timer.time(lag)
    });
}

/// A lag by one row within groups whose rows lie anywhere.
fn add_grouped_lag(suite: &mut Suite, name: &str, rows: usize, groups: usize) {
    suite.case(name, move |dev, timer| {
        let (host_keys, host) =
            (data::integers::<i32>(rows, groups, 2), data::uniform_f32(rows, 1));
        let (keys, values) = (dev.vector(&host_keys)?, dev.vector(&host)?);
        let lag = || Partitions::groups(&keys)?.lag_or(&values, 1, 0.0);
        let mut latest = vec![0.0; groups];
        let step = |(&key, &value): (&i32, &f32)| mem::replace(&mut latest[key as usize], value);
        let expected: Vec<f32> = host_keys.iter().zip(&host).map(step).collect();
        check::equal(&lag()?.to_vec()?, rows, |i| expected[i]);
        timer.time(lag)
    });
}

pub fn add_cases(suite: &mut Suite) {
    add_lag(suite, "lag", ROWS, 0, 100, 1);
    add_lag(suite, "lag/odd", ROWS - 12_345, 0, 97, 3);
    add_lag(suite, "lag/offset", ROWS, 1, 100, 1);
    add_lag(suite, "lag/far", ROWS, 0, 10_000_000, 1_000_001);
    add_lag_in_closure(suite, "lag/closure", 100);
    add_grouped_lag(suite, "lag_grouped", 1 << 26, 1 << 20);
    add_grouped_lag(suite, "lag_grouped/odd", (1 << 26) + 12_345, 1_000_003);
}
