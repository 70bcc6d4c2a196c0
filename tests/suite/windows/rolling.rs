//! Windows of so many rows, against plain loops.

use std::ops::Range;

use warpmat::{Axis, Ddof, Element, Jagged, Nullable, Partitions, Result, Rolling, f16};

use super::{MISSING, lines_of, marked};
use crate::common::{
    assert_refused, assert_same, device, in_every_layout, large_or, unchecked_device, values,
};
use crate::order::assert_all_close;

type Plain = fn(&[f64]) -> f64;

fn sum(window: &[f64]) -> f64 {
    window.iter().sum()
}

fn mean(window: &[f64]) -> f64 {
    sum(window) / window.len() as f64
}

fn var(window: &[f64]) -> f64 {
    let mean = mean(window);
    window.iter().map(|value| (value - mean).powi(2)).sum::<f64>()
        / (window.len() as f64 - 1.0).max(0.0)
}

fn quantile(window: &[f64], fraction: f64) -> f64 {
    let (mut sorted, place) = (window.to_vec(), (window.len() as f64 - 1.0) * fraction);
    sorted.sort_by(f64::total_cmp);
    if window.is_empty() || sum(window).is_nan() {
        return f64::NAN;
    }
    sorted[place as usize]
        + (sorted[place.ceil() as usize] - sorted[place as usize]) * place.fract()
}

fn min(window: &[f64]) -> f64 {
    if sum(window).is_nan() { f64::NAN } else { window.iter().copied().fold(f64::NAN, f64::min) }
}

fn max(window: &[f64]) -> f64 {
    if sum(window).is_nan() { f64::NAN } else { window.iter().copied().fold(f64::NAN, f64::max) }
}

/// The values that are present in each window.
pub struct Reference {
    windows: Vec<Vec<f64>>,
    min_count: usize,
    tolerance: f64,
}

impl Reference {
    pub fn new<T: Element>(
        values: &[Option<T>],
        windows: impl Iterator<Item = Range<usize>>,
        min_count: usize,
    ) -> Self {
        let windows = windows
            .map(|window| values[window].iter().flatten().map(|value| value.cast()).collect());
        Self {
            windows: windows.collect(),
            min_count,
            tolerance: if T::IS_FLOAT && size_of::<T>() < 8 { 1e-6 } else { 1e-12 },
        }
    }

    fn of_rows<T: Element>(
        values: &[Option<T>],
        lengths: &[usize],
        rows: usize,
        is_centred: bool,
        min_count: usize,
    ) -> Self {
        let after = if is_centred { (rows - 1) / 2 } else { 0 };
        let window = |(row, line): (usize, Range<usize>)| {
            (row + after + 1).saturating_sub(rows).max(line.start)..(row + after + 1).min(line.end)
        };
        Self::new(values, lines_of(lengths).into_iter().enumerate().map(window), min_count)
    }

    #[track_caller]
    fn check_with<U: Element>(
        &self,
        found: Result<Nullable<U>>,
        plain: impl Fn(&[f64]) -> f64,
    ) -> Result<()> {
        let expected = self
            .windows
            .iter()
            .map(|it| if it.len() < self.min_count { MISSING } else { plain(it) });
        let longest = self.windows.iter().map(Vec::len).max();
        assert_all_close(
            &marked(found)?,
            &Vec::from_iter(expected),
            self.tolerance,
            (U::DTYPE, longest),
        );
        Ok(())
    }

    /// Those that slide, if they can.
    fn check_quick<T: Element>(&self, rolling: &Rolling<'_, T>) -> Result<()> {
        self.check_with(rolling.sum(), sum)?;
        self.check_with(rolling.mean(), mean)?;
        self.check_with(rolling.min(), min)?;
        self.check_with(rolling.max(), max)
    }

    pub fn check<T: Element>(&self, rolling: &Rolling<'_, T>) -> Result<()> {
        self.check_quick(rolling)?;
        self.check_with(rolling.count(), |window| window.len() as f64)?;
        self.check_with(rolling.var(Ddof(1)), var)?;
        self.check_with(rolling.median(), |window| quantile(window, 0.5))
    }
}

fn shaped<T: Element>(
    rolling: Rolling<'_, T>,
    is_centred: bool,
    min_count: usize,
) -> Result<Rolling<'_, T>> {
    if is_centred { rolling.centred() } else { rolling }.min_count(min_count)
}

fn all_present<T: Copy>(values: &[T]) -> Vec<Option<T>> {
    values.iter().copied().map(Some).collect()
}

#[test]
fn floats_slide_at_every_length_of_window() -> Result<()> {
    let lengths = [3, 0, large_or(2200, 300), 1, 2, 9, 8, 500];
    let (dev, mut values) = (device(), values::<f32>(lengths.iter().sum(), 1));
    values[777] = f32::NAN;
    let counts = dev.vector(&lengths.map(|len| len as i64))?;
    let jagged = Jagged::from_lengths(dev.vector(&values)?, &counts)?;
    for (rows, is_centred) in [
        (1, false),
        (2, false),
        (3, true),
        (6, true),
        (8, false),
        (9, false),
        (10, true),
        (100, false),
        (17, false),
        (264, false),
        (265, true),
        (999, false),
    ] {
        let reference =
            Reference::of_rows(&all_present(&values), &lengths, rows, is_centred, rows.div_ceil(3));
        let rolling = shaped(jagged.rolling(rows)?, is_centred, rows.div_ceil(3))?;
        reference.check_with(rolling.mean(), mean)?;
        reference.check_with(rolling.max(), max)?;
    }
    Ok(())
}

#[test]
fn a_vector_with_a_step_rolls() -> Result<()> {
    let values = values::<f64>(large_or(4700, 320), 5);
    for stored in in_every_layout(&device(), &[values.len()], &values, f64::NAN)?.split_off(4) {
        let view = stored.view();
        let x = view.as_rank()?;
        for rows in [3, 20, 300] {
            let reference =
                Reference::of_rows(&all_present(&values), &[values.len()], rows, true, 1);
            let rolling = shaped(x.rolling(rows)?, true, 1)?;
            reference.check_with(rolling.mean(), mean)?;
            if rows == 3 {
                reference.check(&rolling)?;
            }
        }
    }
    Ok(())
}

#[test]
fn every_statistic_passes_over_gaps_and_stays_in_its_partition() -> Result<()> {
    let (dev, lengths) = (device(), [1, 30, 2, large_or(480, 50), 7]);
    let keys = Vec::from_iter(lines_of(&lengths).iter().map(|line| line.start as i32));
    let values = Vec::from_iter(
        values::<f64>(keys.len(), 2).into_iter().map(|it| (it < 0.6).then_some((it * 9.0).round())),
    );
    let (partitions, column) =
        (Partitions::runs(&dev.vector(&keys)?)?, Nullable::from_options(&dev, &values)?);
    for (rows, is_centred, min_count) in [(3, false, 3), (20, true, 1), (70, false, 9)] {
        let rolling = shaped(partitions.rolling(&column, rows)?, is_centred, min_count)?;
        Reference::of_rows(&values, &lengths, rows, is_centred, min_count).check(&rolling)?;
    }
    Ok(())
}

#[test]
fn every_kind_of_element_rolls() -> Result<()> {
    fn check<T: Element>(values: &[T]) -> Result<()> {
        let x = unchecked_device().vector(values)?;
        [(4, 4), (40, 1), (usize::MAX / 2, 2)].into_iter().try_for_each(|(rows, min_count)| {
            Reference::of_rows(&all_present(values), &[values.len()], rows, true, min_count)
                .check(&shaped(x.rolling(rows)?, true, min_count)?)
        })
    }
    check(&values::<f64>(300, 3))?;
    check(&values::<f32>(90, 3))?;
    check(&Vec::from_iter(values::<i8>(90, 3).into_iter().map(|it| f16::from(it / 4))))?;
    check(&values::<i8>(90, 3))?;
    check(&values::<u32>(90, 3))?;
    check(&values::<bool>(90, 3))?;
    check::<f64>(&[])
}

#[test]
fn a_long_window_climbs_the_whole_pyramid() -> Result<()> {
    let (len, rows) = large_or((30_000, 20_001), (3000, 2001));
    let x = unchecked_device().arange(0i64, len, 1)?;
    let total = |end: i64| end * (end - 1) / 2;
    let expected =
        Vec::from_iter((1..=len).map(|end| (total(end) - total((end - rows).max(0))) as f64));
    assert_same(&marked(x.rolling(rows as usize)?.min_count(1)?.sum())?, &expected, "rolled");
    assert_same(
        &marked(x.cast::<f64>()?.rolling(rows as usize)?.min_count(1)?.sum())?,
        &expected,
        "slid",
    );
    Ok(())
}

#[test]
fn the_nan_forms_skip_it() -> Result<()> {
    let values = Vec::from_iter(
        values::<f64>(200, 4).into_iter().map(|it| if it < 0.0 { f64::NAN } else { it }),
    );
    let (x, reference) =
        (device().vector(&values)?, Reference::of_rows(&all_present(&values), &[200], 4, false, 4));
    let rolling = x.rolling(4)?;
    let forms: [(_, Plain); 7] = [
        (rolling.nansum(), sum),
        (rolling.nanmean(), mean),
        (rolling.nansd(Ddof(1)), |window| var(window).sqrt()),
        (rolling.nanmin(), min),
        (rolling.nanmax(), max),
        (rolling.nanmedian(), |window| quantile(window, 0.5)),
        (rolling.nanquantile(0.9), |window| quantile(window, 0.9)),
    ];
    let numbers = |window: &[f64]| Vec::from_iter(window.iter().copied().filter(|it| !it.is_nan()));
    forms.into_iter().try_for_each(|(found, plain)| {
        reference.check_with(found, |window| plain(&numbers(window)))
    })?;
    reference.check(&rolling)
}

#[test]
fn a_value_that_has_left_leaves_no_trace() -> Result<()> {
    let (dev, nan, infinity) = (device(), f64::NAN, f64::INFINITY);
    let x = dev.vector(&[2f64.powi(60), 1.0, 2.0, 3.0, 3.0, 3.0])?;
    assert_all_close(&marked(x.rolling(3)?.var(Ddof(1)))?[3..5], &[1.0, 1.0 / 3.0], 1e-15, "var");
    assert_eq!(marked(x.rolling(3)?.var(Ddof(1)))?[5], 0.0);
    assert_eq!(marked(x.rolling(3)?.mean())?[3..], [2.0, 8.0 / 3.0, 3.0]);
    let x = dev.vector(&[nan, nan, 4.0, infinity, infinity])?;
    assert_same(&marked(x.rolling(2)?.nanmin())?, &[MISSING, nan, 4.0, 4.0, infinity], "skipping");
    assert_same(&marked(x.rolling(2)?.min())?, &[MISSING, nan, nan, 4.0, infinity], "keeping");
    assert_same(&marked(x.rolling(2)?.mean())?, &[MISSING, nan, nan, infinity, infinity], "mean");
    assert_eq!(marked(dev.vector(&[f64::MAX; 30])?.rolling(12)?.mean())?[11..], [f64::MAX; 19]);
    assert_eq!(marked(dev.vector(&[1i64, 2, 3])?.add(1 << 60)?.rolling(3)?.sd(Ddof(1)))?[2], 1.0);
    assert_eq!(marked(dev.vector(&[i64::MAX; 2])?.rolling(2)?.mean())?[1], i64::MAX as f64);
    Ok(())
}

#[test]
fn results_go_back_to_their_rows_and_axes() -> Result<()> {
    let dev = device();
    for stored in in_every_layout(&dev, &[3, 2], &[1.0, 10.0, 2.0, 20.0, 4.0, 40.0], f64::NAN)? {
        let sums = stored.view().rolling_axis(Axis(0), 2)?.sum()?;
        assert_eq!(
            (sums.shape(), sums.to_vec()?),
            (&[3, 2][..], vec![None, None, Some(3.0), Some(30.0), Some(6.0), Some(60.0)])
        );
    }
    let (shop, day) = (dev.vector(&[7, 9, 7, 7])?, dev.vector(&[3, 1, 1, 2])?);
    let (shops, sales) =
        (Partitions::groups_ordered_by(&shop, &day)?, dev.vector(&[4.0, 8.0, 1.0, 2.0f64])?);
    assert_eq!(shops.rolling(&sales, 2)?.sum()?.to_vec()?, [Some(6.0), None, None, Some(3.0)]);
    assert_refused(sales.rolling(0), &["rolling", "0 rows"]);
    assert_refused(sales.rolling(2)?.min_count(3), &["2 rows", "3 values"]);
    assert_refused(sales.rolling(2)?.min_count(0), &["not 0"]);
    assert_refused(sales.rolling(2)?.quantile(1.5), &["1.5"]);
    Ok(())
}
