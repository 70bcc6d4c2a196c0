//! Running extremes and products.

use warpmat::{Axis, Jagged, Nullable, Partitions, Result};

use super::lines_of;
use crate::common::{assert_same, device, large_or, values};

fn running<T: Copy>(values: &[T], lengths: &[usize], step: impl Fn(T, T) -> T) -> Vec<T> {
    let mut results = values.to_vec();
    for (row, _) in lines_of(lengths).iter().enumerate().filter(|(row, line)| *row > line.start) {
        results[row] = step(results[row - 1], values[row]);
    }
    results
}

#[test]
fn each_segment_starts_afresh() -> Result<()> {
    let (dev, lengths) = (device(), [2, 0, large_or(2500, 300), 30]);
    let whole = values::<i32>(lengths.iter().sum(), 1);
    let falling = Vec::from_iter(
        (0..).zip(&whole).map(|(row, &it)| if row == 200 { f32::NAN } else { (it - row) as f32 }),
    );
    let integers =
        Jagged::from_lengths(dev.vector(&whole)?, &dev.vector(&lengths.map(|len| len as i64))?)?;
    let floats = integers.with_values(dev.vector(&falling)?)?;
    assert_same(
        &integers.cummax()?.values().to_vec()?,
        &running(&whole, &lengths, i32::max),
        "max",
    );
    let spreading = |a: f32, b: f32| if (a + b).is_nan() { f32::NAN } else { a.min(b) };
    assert_same(
        &floats.cummin()?.values().to_vec()?,
        &running(&falling, &lengths, spreading),
        "min",
    );
    assert_same(
        &floats.nancummin()?.values().to_vec()?,
        &running(&falling, &lengths, f32::min),
        "nanmin",
    );
    let odd = Vec::from_iter(whole.iter().map(|&it| i64::from(it | 1)));
    let products = integers.with_values(dev.vector(&odd)?.cast::<i32>()?)?.cumprod()?;
    assert_same(
        &products.values().to_vec()?,
        &running(&odd, &lengths, i64::wrapping_mul),
        "product",
    );
    Ok(())
}

#[test]
fn axes_and_partitions_run_too() -> Result<()> {
    let dev = device();
    let m = dev.matrix([2, 2], &[3u8, 200, 5, 100])?;
    assert_eq!(
        (m.cummax_axis(Axis(0))?.to_vec()?, m.t().cummin()?.to_vec()?),
        (vec![3, 200, 5, 200], vec![3; 4])
    );
    let shops = Partitions::groups(&dev.vector(&[7, 9, 7, 7, 7])?)?;
    let growth =
        Nullable::from_options(&dev, &[Some(1e300), Some(3.0), None, Some(1e300), Some(0.0f64)])?;
    assert_eq!(
        shops.cumprod(&growth)?.to_vec()?,
        [Some(1e300), Some(3.0), None, Some(f64::INFINITY), Some(0.0)]
    );
    assert_eq!(
        shops.cummin(&growth)?.to_vec()?,
        [Some(1e300), Some(3.0), None, Some(1e300), Some(0.0)]
    );
    Ok(())
}
