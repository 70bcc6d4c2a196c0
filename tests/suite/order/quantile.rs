//! Medians and quantiles.

use fastrand::Rng;
use warpmat::QuantileMethod::{self, *};
use warpmat::{Axis, Device, Direction, Element, Jagged, KeepDims, Result, bf16, f16};

use super::{SHORT, answer, assert_all_close, cut, mixed_lengths};
use crate::common::{
    assert_refused, assert_same, device, for_each_element, in_every_layout, large_or,
    unchecked_device, values,
};
use crate::sort::{awkward, stable_order};

const FRACTIONS: [f64; 6] = [0.5, 0.0, 1.0, 0.013, 0.75, 0.999];

/// By [`Lower`] and then by [`Higher`], which between them name both values that any method takes.
fn picked<T: Element>(line: &[T], fraction: f64, skips_nan: bool) -> [f64; 2] {
    let numbers = Vec::from_iter(line.iter().copied().filter(|value| !value.is_nan()));
    if numbers.is_empty() || (numbers.len() < line.len() && !skips_nan) {
        return [f64::NAN; 2];
    }
    let (sorted, place) =
        (stable_order(&numbers, Direction::Ascending).0, (numbers.len() - 1) as f64 * fraction);
    [place.floor(), place.ceil()].map(|place| sorted[place as usize].cast())
}

fn midpoints<T: Element>(lines: &[Vec<T>], fractions: &[f64], skips_nan: bool) -> Vec<f64> {
    let midpoint = |[low, high]: [f64; 2]| if low == high { low } else { low.midpoint(high) };
    let row =
        |&fraction: &f64| lines.iter().map(move |line| midpoint(picked(line, fraction, skips_nan)));
    fractions.iter().flat_map(row).collect()
}

fn check_rows(dev: &Device, values: &[f64], count: usize, fractions: &[f64]) -> Result<()> {
    let len = values.len() / count;
    let (x, lines) = (dev.matrix([count, len], values)?, cut(values, &vec![len; count]));
    let found = x.nanquantiles_axis(Axis(1), fractions, Midpoint)?;
    assert_eq!(found.shape(), [fractions.len(), count]);
    assert_same(&found.to_vec()?, &midpoints(&lines, fractions, true), (&x, fractions));
    assert_same(&x.median_axis(Axis(1))?.to_vec()?, &midpoints(&lines, &[0.5], false), &x);
    Ok(())
}

#[test]
fn every_method_agrees_with_numpy() -> Result<()> {
    const METHODS: [QuantileMethod; 13] = [
        InvertedCdf,
        AveragedInvertedCdf,
        ClosestObservation,
        InterpolatedInvertedCdf,
        Hazen,
        Weibull,
        Linear,
        MedianUnbiased,
        NormalUnbiased,
        Lower,
        Higher,
        Nearest,
        Midpoint,
    ];
    let (dev, fractions) = (device(), Vec::from_iter((0..=40).map(|i| f64::from(i) / 40.0)));
    let squares = Jagged::from_rows(
        &dev,
        &[1, 2, 3, 4, 5].map(|n| Vec::from_iter((0..n).map(|i| f64::from(i * i)))),
    )?;
    for (method, expected) in METHODS.into_iter().zip(answer(&dev, "quantiles")?.chunks(5 * 41)) {
        assert_all_close(
            &squares.quantiles(&fractions, method)?.t().to_vec()?,
            expected,
            1e-14,
            method,
        );
    }
    Ok(())
}

#[test]
fn every_type_has_quantiles_of_short_and_long_lines() -> Result<()> {
    fn check<T: Element>(dev: &Device) -> Result<()> {
        for (len, fractions) in [(70, &FRACTIONS[..3]), (70, &FRACTIONS), (9001, &FRACTIONS[..3])] {
            let values =
                Vec::from_iter(awkward::<T>(len).into_iter().filter(|value| !value.is_nan()));
            let values = Vec::from_iter(values.into_iter().cycle().take(len));
            let found = dev.vector(&values)?.quantiles(fractions, Midpoint)?;
            assert_same(&found, &midpoints(&[values], fractions, false), (T::DTYPE, len));
        }
        Ok(())
    }
    for_each_element!(check(&unchecked_device()): f32, f16, bf16, i8, u16, i32, i64, u64, bool);
    Ok(())
}

#[test]
fn rows_of_every_length_have_theirs() -> Result<()> {
    for len in [1, 2, 8, 9, 16, 17, 100, 512, 513, 1500, 4096, 4097, SHORT + 1] {
        let count = if len < 200 { large_or(70, 5) } else { 2 };
        let mut values = values::<f64>(count * len, 1);
        values[len / 2] = f64::NAN;
        check_rows(&device(), &values, count, &FRACTIONS[..2])?;
        check_rows(&unchecked_device(), &awkward(count * len), count, &FRACTIONS)?;
    }
    Ok(())
}

#[test]
fn long_lines_narrow_down_whatever_their_data() -> Result<()> {
    let (len, mut rng) = (large_or(90_001, 9001), Rng::with_seed(1));
    let kinds: [&mut dyn FnMut(usize) -> f64; 6] = [
        &mut |_| rng.f64() - 0.5,
        &mut |_| 7.0,
        &mut |i| i as f64,
        &mut |i| (i % 2) as f64,
        &mut |i| if i % 2 == 0 { 0.0 } else { (i * 7919 % 1000) as f64 },
        &mut |i| if i % 3000 == 1 { i as f64 } else { f64::NAN },
    ];
    let values =
        Vec::from_iter(kinds.into_iter().flat_map(|kind| Vec::from_iter((0..len).map(kind))));
    check_rows(&unchecked_device(), &values, 6, &[0.5, 0.0, 1.0, 0.25])
}

/// The values at the places of the first sample are all far too low, so its bracket misses.
#[test]
fn a_sample_that_misleads_costs_only_time() -> Result<()> {
    const LEN: u32 = 1 << 14;
    let mut values = values::<f64>(LEN as usize, 2);
    for index in 0..2048u32 {
        let once = (index + 1).wrapping_mul(0x9e37_79b9);
        let place = index << 21 | (once ^ once >> 15).wrapping_mul(0x9e37_79b9) >> 11;
        values[(place >> 18) as usize] -= 10.0;
    }
    check_rows(&unchecked_device(), &values, 1, &[0.5])
}

#[test]
fn short_and_long_segments_have_theirs() -> Result<()> {
    let (dev, lengths) = (device(), mixed_lengths());
    let rows = cut(&awkward::<f64>(lengths.iter().sum()), &lengths);
    let jagged = Jagged::from_rows(&dev, &rows)?;
    let found = jagged.nanquantiles(&FRACTIONS[..5], Midpoint)?.to_vec()?;
    assert_same(&found, &midpoints(&rows, &FRACTIONS[..5], true), "skipping");
    assert_same(&jagged.median()?.to_vec()?, &midpoints(&rows, &[0.5], false), "keeping");
    Ok(())
}

#[test]
fn any_axes_of_any_view_have_theirs() -> Result<()> {
    let (dev, shape, values) = (device(), [3, 4, 5], values::<f64>(60, 3));
    let lines = cut(&dev.array(shape, &values)?.permute(&[1, 0, 2])?.to_vec()?, &[15; 4]);
    for stored in in_every_layout(&dev, &shape, &values, f64::NAN)? {
        let found = stored.view().median_axis(KeepDims([Axis(2), Axis(0)]))?;
        assert_eq!(
            (found.shape(), found.to_vec()?),
            (&[1, 4, 1][..], midpoints(&lines, &[0.5], false))
        );
        assert_eq!(
            [stored.view().median()?],
            midpoints(std::slice::from_ref(&values), &[0.5], false)[..]
        );
    }
    let empty = dev.zeros::<f64, _>([2, 0])?;
    assert_same(&empty.median_axis(Axis(1))?.to_vec()?, &[f64::NAN; 2], "empty lines");
    assert!(empty.median()?.is_nan() && empty.median_axis(Axis(0))?.is_empty());
    Ok(())
}

#[test]
fn nan_spreads_and_neither_overflow_nor_infinity_does() -> Result<()> {
    let (dev, large) = (device(), 2f32.powi(127));
    let rows = dev.matrix([2, 5], &[8.0, f64::NAN, 1.0, 4.0, 2.0, 8.0, 6.0, 1.0, 4.0, 2.0])?;
    assert_same(&rows.median_axis(Axis(1))?.to_vec()?, &[f64::NAN, 4.0], "rows");
    assert_eq!(dev.vector(&[large, 1.5 * large])?.median_axis(..)?.item()?, 1.25 * large);
    assert_all_close(
        &[dev.vector(&[-f64::MAX, f64::MAX])?.quantile(0.75)?],
        &[f64::MAX / 2.0],
        1e-15,
        "far",
    );
    let unbounded = dev.vector(&[1.0, 7.0, f64::INFINITY])?;
    assert_eq!(
        unbounded.quantiles(&[0.5, 0.75, 1.0], Linear)?,
        [7.0, f64::INFINITY, f64::INFINITY]
    );
    for fraction in [1.5, -0.25, f64::NAN] {
        assert_refused(unbounded.quantile(fraction), &["quantile", &fraction.to_string()]);
    }
    Ok(())
}

#[test]
fn many_quantiles_come_from_a_sort() -> Result<()> {
    let fractions = Vec::from_iter((0..=32).map(|step| f64::from(step) / 32.0));
    check_rows(&unchecked_device(), &awkward(2 * (SHORT + 77)), 2, &fractions)?;
    let rows = cut(&awkward::<i16>(SHORT + 600), &[0, SHORT + 500, 1, 99]);
    let found =
        Jagged::from_rows(&device(), &rows)?.quantiles(&fractions, Midpoint)?.cast::<f64>()?;
    assert_all_close(&found.to_vec()?, &midpoints(&rows, &fractions, false), 0.0, "segments");
    Ok(())
}

#[test]
fn large_integers_are_rounded_last() -> Result<()> {
    assert_eq!(device().vector(&[-1i64 << 60, (1 << 60) + 2])?.median()?, 1.0);
    assert_eq!(device().vector(&[i64::MIN, i64::MAX])?.median()?, -0.5);
    Ok(())
}
