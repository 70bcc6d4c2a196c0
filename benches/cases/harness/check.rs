//! Checks of a result against `expected(index)`, on all cores. They panic at a wrong element.

use std::fmt::Debug;

use rayon::prelude::*;

use super::data::{CHUNK, random_below};

/// Asserts that there are `len` elements, each exactly as expected.
#[track_caller]
pub fn equal<T>(found: &[T], len: usize, expected: impl Fn(usize) -> T + Sync)
where
    T: Debug + PartialEq + Sync,
{
    assert_eq!(found.len(), len, "the length of the result");
    if let Some(i) = first_where(len, |i| found[i] != expected(i)) {
        panic!("element {i} is {:?}, not {:?}", found[i], expected(i));
    }
}

/// Asserts that there are `len` elements, each within `tolerance` of what is expected: relative to
/// it where its magnitude is above 1, and absolute below. NaN is close to nothing.
#[track_caller]
pub fn close<T>(found: &[T], len: usize, tolerance: f64, expected: impl Fn(usize) -> f64 + Sync)
where
    T: Copy + Into<f64> + Sync,
{
    assert_eq!(found.len(), len, "the length of the result");
    close_at(found, len, |i| i, tolerance, expected);
}

/// As [`close`], at the two ends and at random places: for a reference that is slow to work out.
#[track_caller]
pub fn close_at_samples<T>(
    found: &[T],
    len: usize,
    tolerance: f64,
    expected: impl Fn(usize) -> f64 + Sync,
) where
    T: Copy + Into<f64> + Sync,
{
    const SAMPLES: usize = 2048;
    assert_eq!(found.len(), len, "the length of the result");
    let place = |sample| match sample {
        0 => 0,
        1 => len - 1,
        _ => random_below(len, 0, sample),
    };
    close_at(found, SAMPLES, place, tolerance, expected);
}

#[track_caller]
fn close_at<T: Copy + Into<f64> + Sync>(
    found: &[T],
    count: usize,
    place: impl Fn(usize) -> usize + Sync,
    tolerance: f64,
    expected: impl Fn(usize) -> f64 + Sync,
) {
    let is_close = |i: usize| {
        let (found, expected) = (found[i].into(), expected(i));
        found == expected || (found - expected).abs() / expected.abs().max(1.0) <= tolerance
    };
    if let Some(i) = first_where(count, |k| !is_close(place(k))).map(&place) {
        let (found, expected) = (found[i].into(), expected(i));
        panic!("element {i} is {found}, not within {tolerance:e} of {expected}");
    }
}

fn first_where(len: usize, is_wrong: impl Fn(usize) -> bool + Sync) -> Option<usize> {
    // A short result may have a costly reference, so it too is spread over the cores.
    let step = (len / 256).clamp(1, CHUNK);
    let starts = (0..len).into_par_iter().step_by(step);
    starts.find_map_first(|start| (start..len.min(start + step)).find(|&i| is_wrong(i)))
}
