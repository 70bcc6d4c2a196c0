//! Operations on the segments of jagged arrays, over four patterns of lengths.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use warpmat::{Ddof, Device, Direction, Jagged, Result};

use crate::harness::data::Lengths;
use crate::harness::{Suite, Timer, check, data};

const LEN: usize = 1 << 28;
const PATTERNS: [(&str, Lengths); 4] = [
    ("powerlaw", Lengths::PowerLaw),
    ("short", Lengths::Short),
    ("medium", Lengths::Medium),
    ("giant", Lengths::Giant),
];

type Body = fn(&Input, Timer) -> Result<Duration>;

const VARIANTS: [(&str, Body); 7] = [
    ("", sum),
    ("/build", build),
    ("/mean_sd", mean_sd),
    ("/min", min),
    ("/cumsum", cumsum),
    ("/spread", spread),
    ("/sort", sort),
];

pub fn add_cases(suite: &mut Suite) {
    // Making an input takes longer than timing a case, so the latest one is kept.
    let latest: Rc<RefCell<Option<(&str, Input)>>> = Rc::default();
    for (pattern, lengths) in PATTERNS {
        for (variant, body) in VARIANTS {
            let latest = latest.clone();
            suite.case(format!("segsum_{pattern}{variant}"), move |dev, timer| {
                let input = match latest.take() {
                    Some((made_for, input)) if made_for == pattern => input,
                    _ => Input::new(dev, LEN, lengths)?,
                };
                body(&latest.borrow_mut().insert((pattern, input)).1, timer)
            });
        }
    }
    suite.case("segsum_powerlaw/odd", |dev, timer| {
        sum(&Input::new(dev, LEN - 12345, Lengths::PowerLaw)?, timer)
    });
}

struct Input {
    values: Vec<f32>,
    offsets: Vec<i64>,
    jagged: Jagged<f32>,
}

impl Input {
    fn new(dev: &Device, len: usize, lengths: Lengths) -> Result<Self> {
        let values = data::uniform_f32(len, 1);
        let offsets = data::segment_offsets(len, lengths);
        let offsets: Vec<i64> = offsets.into_iter().map(|offset| offset as i64).collect();
        let jagged = Jagged::from_offsets(dev.vector(&values)?, &dev.vector(&offsets)?)?;
        Ok(Self { values, offsets, jagged })
    }
}

fn elements_of(offsets: &[i64], segment: usize) -> Range<usize> {
    offsets[segment] as usize..offsets[segment + 1] as usize
}

fn total(values: &[f32]) -> f64 {
    values.iter().copied().map(f64::from).sum()
}

fn sum(Input { values, offsets, jagged }: &Input, timer: Timer) -> Result<Duration> {
    let expected = |segment| total(&values[elements_of(offsets, segment)]);
    check::close(&jagged.sum()?.to_vec()?, jagged.len(), 1e-6, expected);
    timer.time(|| jagged.sum())
}

/// Checking the offsets and cutting the tiles, from data that is on the device.
fn build(Input { offsets, jagged, .. }: &Input, timer: Timer) -> Result<Duration> {
    check::equal(&jagged.offsets().to_vec()?, offsets.len(), |i| offsets[i]);
    let mut values = Some(jagged.values().try_clone()?);
    timer.time(|| {
        let built = Jagged::from_offsets(values.take().expect("put back"), jagged.offsets())?;
        values = Some(built.into_values());
        Ok(())
    })
}

fn mean_sd(Input { values, offsets, jagged }: &Input, timer: Timer) -> Result<Duration> {
    // The check takes NaN for an error, so an empty segment's stands as -1.
    let or_marked = |sd: f64| if sd.is_nan() { -1.0 } else { sd };
    let sds = jagged.mean_sd(Ddof(0))?.1.to_vec()?;
    let sds = data::tabulate(sds.len(), |segment| or_marked(sds[segment].into()));
    check::close(&sds, jagged.len(), 1e-6, |segment| {
        let row = &values[elements_of(offsets, segment)];
        let mean = total(row) / row.len() as f64;
        let squares: f64 = row.iter().map(|&value| (f64::from(value) - mean).powi(2)).sum();
        or_marked((squares / row.len() as f64).sqrt())
    });
    timer.time(|| jagged.mean_sd(Ddof(0)))
}

fn min(Input { values, offsets, jagged }: &Input, timer: Timer) -> Result<Duration> {
    let expected = |segment| values[elements_of(offsets, segment)].iter().copied().reduce(f32::min);
    check::equal(&jagged.amin()?.to_vec()?, jagged.len(), expected);
    timer.time(|| jagged.amin())
}

fn cumsum(Input { values, offsets, jagged }: &Input, timer: Timer) -> Result<Duration> {
    let sums = jagged.cumsum()?.values().to_vec()?;
    let halfway = |segment| {
        let Range { start, end } = elements_of(offsets, segment);
        start..end - (end - start) / 2
    };
    let found = data::tabulate(jagged.len(), |k| sums[halfway(k)].last().copied().unwrap_or(0.0));
    check::close(&found, jagged.len(), 1e-6, |segment| total(&values[halfway(segment)]));
    timer.time(|| jagged.cumsum())
}

fn spread(Input { offsets, jagged, .. }: &Input, timer: Timer) -> Result<Duration> {
    let sums = jagged.sum()?;
    let (expected, found) = (sums.to_vec()?, jagged.spread(&sums)?.values().to_vec()?);
    let is_filled = |k| found[elements_of(offsets, k)].iter().all(|&value| value == expected[k]);
    check::equal(&data::tabulate(jagged.len(), is_filled), jagged.len(), |_| true);
    timer.time(|| jagged.spread(&sums))
}

fn sort(Input { values, offsets, jagged }: &Input, timer: Timer) -> Result<Duration> {
    let sorted = jagged.sort(Direction::Ascending)?.values().to_vec()?;
    let checksum = |row: &[f32]| row.iter().map(|value| u64::from(value.to_bits())).sum::<u64>();
    let is_right = |segment| {
        let elements = elements_of(offsets, segment);
        let (found, given) = (&sorted[elements.clone()], &values[elements]);
        found.is_sorted() && checksum(found) == checksum(given)
    };
    check::equal(&data::tabulate(jagged.len(), is_right), jagged.len(), |_| true);
    timer.time(|| jagged.sort(Direction::Ascending))
}
