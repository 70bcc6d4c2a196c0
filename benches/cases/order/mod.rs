//! Order statistics, windows, histograms and groups, on even data and on the kinds that slow some methods down.

mod counts;
mod selection;
mod windows;

use std::time::Duration;

use warpmat::{Device, Result};

use crate::harness::{Suite, Timer, data};

const LEN: usize = 1 << 28;

/// Values from 0 up to 1.
#[derive(Clone, Copy, PartialEq)]
enum Data {
    Uniform,
    /// The same, with one element fewer along each axis.
    Odd,
    Equal,
    Sorted,
    /// Half are zero, and the others crowd towards that.
    Skewed,
}

impl Data {
    const VARIANTS: [(&str, Self); 5] = [
        ("", Self::Uniform),
        ("/odd", Self::Odd),
        ("/equal", Self::Equal),
        ("/sorted", Self::Sorted),
        ("/skewed", Self::Skewed),
    ];

    fn len(self, len: usize) -> usize {
        len - usize::from(self == Self::Odd)
    }

    fn values(self, len: usize) -> Vec<f32> {
        let uniform = || data::uniform_f32(len, 1);
        match self {
            Self::Uniform | Self::Odd => uniform(),
            Self::Equal => vec![0.5; len],
            Self::Sorted => {
                data::tabulate(len, |i| ((i as f64 / len as f64) as f32).min(1f32.next_down()))
            }
            Self::Skewed => {
                let uniform = uniform();
                data::tabulate(len, |i| (2.0 * uniform[i] - 1.0).max(0.0).powi(4))
            }
        }
    }
}

type Body = fn(&Device, Timer, Data) -> Result<Duration>;

pub fn add_cases(suite: &mut Suite) {
    let cases: [(&str, Body); 12] = [
        ("median", selection::median),
        ("median_rows", selection::median_rows),
        ("quantiles_axis0", selection::quartiles),
        ("top_1000", |dev, timer, data| selection::top(dev, timer, data, [1, LEN, 1000])),
        ("top_16_rows", |dev, timer, data| selection::top(dev, timer, data, [1 << 16, 4096, 16])),
        ("sort_rows", selection::sort_rows),
        ("histogram_256", counts::histogram),
        ("unique_counts", counts::unique),
        ("group_mean_100", |dev, timer, data| counts::group_mean(dev, timer, data, 100)),
        ("group_mean_1m", |dev, timer, data| counts::group_mean(dev, timer, data, 1 << 20)),
        ("rolling_mean_100", |dev, timer, data| windows::mean(dev, timer, data, 100)),
        ("rolling_max_100", |dev, timer, data| windows::max(dev, timer, data, 100)),
    ];
    for (name, body) in cases {
        // What a window holds has no bearing on its work.
        let variants =
            if name.starts_with("rolling") { &Data::VARIANTS[..2] } else { &Data::VARIANTS };
        for &(variant, data) in variants {
            suite.case(format!("{name}{variant}"), move |dev, timer| {
                body(dev, timer.only_in_rounds(), data)
            });
        }
    }
    for rows in [5, 10_000, 10_000_000] {
        suite.case(format!("rolling_max_100/{rows}"), move |dev, timer| {
            windows::max(dev, timer.only_in_rounds(), Data::Uniform, rows)
        });
    }
    suite.case("rolling_mean_100/partitions", |dev, timer| {
        windows::in_partitions(dev, timer.only_in_rounds())
    });
    suite.case("rolling_mean_100/sd", |dev, timer| windows::sd(dev, timer.only_in_rounds()));
    suite
        .case("rolling_mean_100/median", |dev, timer| windows::median(dev, timer.only_in_rounds()));
    suite.case("rolling_mean_100/ewm", |dev, timer| windows::ewm(dev, timer.only_in_rounds()));
    suite.case("group_mean_100/any_keys", |dev, timer| {
        counts::group_mean_of_any(dev, timer.only_in_rounds())
    });
}
