//! Indexing by arrays and masks. Index checks are included in every time.

use std::time::Duration;

use rayon::prelude::*;
use warpmat::{Device, Result, ix};

use crate::harness::{Suite, Timer, check, data};

/// 1 GiB of `f32`.
const LEN: usize = 1 << 28;

pub fn add_cases(suite: &mut Suite) {
    suite.case("gather_rows", |dev, timer| gather_rows(dev, timer, [1 << 22, 64], 0));
    suite.case("gather_rows/odd", |dev, timer| gather_rows(dev, timer, [4_129_777, 65], 0));
    suite.case("gather_rows/offset", |dev, timer| gather_rows(dev, timer, [1 << 22, 64], 1));
    suite.case("gather_flat", |dev, timer| gather_flat(dev, timer, 1 << 26, 0));
    suite.case("gather_flat/offset", |dev, timer| gather_flat(dev, timer, (1 << 26) - 3, 1));
    suite.case("gather_mixed", |dev, timer| gather_mixed(dev, timer, [1024, 256, 1024]));
    suite.case("gather_mixed/odd", |dev, timer| gather_mixed(dev, timer, [1023, 257, 1021]));
    suite.case("copycols", |dev, timer| copycols(dev, timer, [16384, 8192], 4096));
    suite.case("copycols/odd", |dev, timer| copycols(dev, timer, [16383, 8193], 4095));
    suite.case("mask_select", |dev, timer| mask_select(dev, timer, 0));
    suite.case("mask_select/offset", |dev, timer| mask_select(dev, timer, 3));
    suite.case("scatter_add_rows", |dev, timer| {
        scatter_add_rows(dev, timer, [1 << 22, 64], 1 << 22)
    });
    suite.case("scatter_add_rows/odd", |dev, timer| {
        scatter_add_rows(dev, timer, [4_129_777, 65], 4_129_777)
    });
    suite.case("scatter_add_rows/one_target", |dev, timer| {
        scatter_add_rows(dev, timer, [1 << 22, 64], 1)
    });
}

/// The matrix starts `offset` elements into its memory.
fn gather_rows(
    dev: &Device,
    timer: Timer,
    [rows, width]: [usize; 2],
    offset: usize,
) -> Result<Duration> {
    let (values, picks) =
        (data::uniform_f32(offset + rows * width, 1), data::integers::<i64>(rows, rows, 2));
    let (storage, indices) = (dev.vector(&values)?, dev.vector(&picks)?);
    let m = storage.slice(ix![offset..])?.reshape([rows, width])?;
    let expected = |i: usize| values[offset + picks[i / width] as usize * width + i % width];
    check::equal(&m.gather(ix![&indices])?.to_vec()?, rows * width, expected);
    timer.time(|| m.gather_deferred(ix![&indices]))
}

fn gather_flat(dev: &Device, timer: Timer, count: usize, offset: usize) -> Result<Duration> {
    let (values, picks) =
        (data::uniform_f32(LEN, 1), data::integers::<i64>(offset + count, LEN - offset, 2));
    let (storage, indices) = (dev.vector(&values)?, dev.vector(&picks)?);
    let (v, indices) = (storage.slice(ix![offset..])?, indices.slice(ix![offset..])?);
    let expected = |i: usize| values[offset + picks[offset + i] as usize];
    check::equal(&v.gather(ix![&indices])?.to_vec()?, count, expected);
    timer.time(|| v.gather_deferred(ix![&indices]))
}

fn gather_mixed(dev: &Device, timer: Timer, shape: [usize; 3]) -> Result<Duration> {
    const PAIRS: usize = 1 << 18;
    let [planes, rows, columns] = shape;
    let values = data::uniform_f32(planes * rows * columns, 1);
    let (is, js) =
        (data::integers::<i64>(PAIRS, planes, 2), data::integers::<i64>(PAIRS, columns, 3));
    let (a, i, j) = (dev.array(shape, &values)?, dev.vector(&is)?, dev.vector(&js)?);
    let expected = |n: usize| {
        values[(is[n / rows] as usize * rows + n % rows) * columns + js[n / rows] as usize]
    };
    check::equal(&a.gather(ix![&i, .., &j])?.to_vec()?, PAIRS * rows, expected);
    timer.time(|| a.gather_deferred(ix![&i, .., &j]))
}

fn copycols(
    dev: &Device,
    timer: Timer,
    [rows, columns]: [usize; 2],
    count: usize,
) -> Result<Duration> {
    let (values, picks) =
        (data::uniform_f64(rows * columns, 1), data::integers::<i64>(count, columns, 2));
    let (m, indices) = (dev.matrix([rows, columns], &values)?, dev.vector(&picks)?);
    let expected = |i: usize| values[i / count * columns + picks[i % count] as usize];
    check::equal(&m.copycols(&indices)?.to_vec()?, rows * count, expected);
    timer.time(|| m.gather_deferred(ix![.., &indices]))
}

fn mask_select(dev: &Device, timer: Timer, offset: usize) -> Result<Duration> {
    let values = data::uniform_f32(LEN, 1);
    let (v, mask) = (dev.vector(&values)?, dev.vector(&data::tabulate(LEN, |i| values[i] < 0.5))?);
    let (v, mask) = (v.slice(ix![offset..])?, mask.slice(ix![offset..])?);
    let kept: Vec<f32> =
        values[offset..].par_iter().copied().filter(|&value| value < 0.5).collect();
    check::equal(&v.gather(ix![&mask])?.to_vec()?, kept.len(), |i| kept[i]);
    timer.time(|| v.gather(ix![&mask]))
}

/// Adds each row of one matrix to one of the first `targets` rows of another.
fn scatter_add_rows(
    dev: &Device,
    timer: Timer,
    shape: [usize; 2],
    targets: usize,
) -> Result<Duration> {
    let [rows, width] = shape;
    let (values, picks) =
        (data::uniform_f32(rows * width, 1), data::integers::<i64>(rows, targets, 2));
    let (added, indices, mut sums) =
        (dev.matrix(shape, &values)?, dev.vector(&picks)?, dev.zeros(shape)?);
    sums.scatter_add(ix![&indices], &added)?;

    let mut order: Vec<usize> = (0..rows).collect();
    order.par_sort_by_key(|&row| picks[row]);
    let starts =
        data::tabulate(rows + 1, |target| order.partition_point(|&row| picks[row] < target as i64));
    let expected = |i: usize| {
        let rows = &order[starts[i / width]..starts[i / width + 1]];
        rows.iter().map(|row| f64::from(values[row * width + i % width])).sum()
    };
    check::close(&sums.to_vec()?, rows * width, 1e-6, expected);
    timer.time(|| sums.scatter_add_deferred(ix![&indices], &added))
}
