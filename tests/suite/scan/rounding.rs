//! What rounding and range must not do to a running sum.

use warpmat::{Axis, Device, Float, Jagged, Result, SearchSide};

use super::TILES;
use crate::common::{self, assert_same};

/// Over many orders of magnitude, with zeros alone and in long stretches.
fn weights<T: Float>(len: usize) -> Vec<T> {
    let mut rng = fastrand::Rng::with_seed(len as u64);
    let mut weight = |i: usize| match i / 9001 % 4 {
        1 if i % 9001 > 100 => 0.0,
        2 => rng.f64() * 1e-13,
        _ if rng.bool() => 0.0,
        _ => rng.f64() * 0.5f64.powi(rng.i32(0..60)),
    };
    (0..len).map(|i| T::from_f64(weight(i))).collect()
}

/// `earlier` gives the place before each one in its line.
#[track_caller]
fn assert_rises_with<T: Float>(
    sums: &[T],
    weights: &[T],
    earlier: impl Fn(usize) -> Option<usize>,
) {
    for (i, (&sum, &weight)) in sums.iter().zip(weights).enumerate() {
        let before = earlier(i).map_or(T::ZERO, |place| sums[place]);
        let is_right = if weight == T::ZERO { sum == before } else { sum >= before };
        assert!(is_right, "{before:?} and {weight:?} make {sum:?}, at {i} of {}", sums.len());
    }
}

fn check<T: Float>(dev: &Device, len: usize) -> Result<()> {
    let weights = weights::<T>(len);
    let v = dev.vector(&weights)?;
    let sums = v.cumsum()?;
    assert_rises_with(&sums.to_vec()?, &weights, |i| i.checked_sub(1));
    let drawn = sums.searchsorted(&sums, SearchSide::Right)?.to_vec()?;
    assert!(drawn.iter().all(|&i| weights.get(i as usize) != Some(&T::ZERO)));
    for columns in [1, 3, 16, 40] {
        let rows = len / columns;
        let m = dev.matrix([rows, columns], &weights[..rows * columns])?;
        assert_rises_with(&m.cumsum_axis(Axis(0))?.to_vec()?, &weights, |i| i.checked_sub(columns));
        let sums = m.reshape([columns, rows])?.cumsum_axis(Axis(1))?.to_vec()?;
        assert_rises_with(&sums, &weights, |i| (i % rows > 0).then(|| i - 1));
    }
    let offsets = [0, 5, 5, len / 7, len / 7 + 40, len];
    let jagged = Jagged::from_offsets(v, &dev.vector(&offsets.map(|offset| offset as i64))?)?;
    let sums = jagged.cumsum()?.values().to_vec()?;
    assert_rises_with(&sums, &weights, |i| (!offsets.contains(&i)).then(|| i - 1));
    Ok(())
}

#[test]
fn a_sum_of_weights_never_falls_and_stays_level_at_a_zero() -> Result<()> {
    check::<f64>(&common::device(), 3 * TILES[1])?;
    let dev = common::unchecked_device();
    // Past the near families, and on a GPU through three levels of the look-back.
    let tiles = if dev.is_simulator() { 170 } else { common::large_or(2300, 40) };
    check::<f64>(&dev, tiles * TILES[1] + 7)?;
    check::<f32>(&dev, if dev.is_simulator() { 5 } else { tiles } * TILES[0] + 7)
}

#[test]
fn f32_is_rounded_once_at_either_end_of_its_range() -> Result<()> {
    let (dev, noise) = (common::unchecked_device(), common::values::<f32>(9000, 1));
    let scaled = |scale: f32| Vec::from_iter(noise.iter().map(|x| (x * 8e6).round() * scale));
    let (huge, infinite) = (
        [-3e38, 3e38, 3e38, 3e38, -3e38, -3e38].repeat(1500),
        [1.0, f32::INFINITY, -2.0].repeat(3000),
    );
    for terms in [
        scaled(1.0),
        scaled(f32::from_bits(1)),
        scaled(2f32.powi(100)),
        huge,
        [[2f32.powi(127); 300], [-(2f32.powi(127)); 300], [0.0; 300]].concat().repeat(10),
        infinite,
        vec![-0.0; 9000],
    ] {
        let exact = terms.iter().scan(-0.0, |sum, &term| {
            *sum += f64::from(term);
            Some((*sum as f32).to_bits())
        });
        let (expected, v) = (Vec::from_iter(exact), dev.vector(&terms)?);
        let columns =
            v.reshape([9000, 1])?.broadcast([9000, 20])?.try_clone()?.cumsum_axis(Axis(0))?;
        let of_one = Jagged::from_lengths(v.try_clone()?, &dev.vector(&[9000])?)?.cumsum()?;
        for found in
            [v.cumsum()?.to_vec()?, columns.get_col(19)?.to_vec()?, of_one.values().to_vec()?]
        {
            assert_same(&Vec::from_iter(found.into_iter().map(f32::to_bits)), &expected, terms[1]);
        }
    }
    Ok(())
}

#[test]
fn no_prefix_overflows_unless_it_must() -> Result<()> {
    let (dev, len) = (common::unchecked_device(), 40_000);
    let values = [-1e308, 1e308, 1e308, -1e308].repeat(len / 4);
    let expected = [-1e308, 0.0, 1e308, 0.0].repeat(len / 4);
    let v = dev.vector(&values)?;
    assert_same(&v.cumsum()?.to_vec()?, &expected, "a vector");
    for columns in [3, 33] {
        let m = dev.matrix([len, 1], &values)?.broadcast([len, columns])?.try_clone()?;
        assert_same(&m.cumsum_axis(Axis(0))?.get_col(columns - 1)?.to_vec()?, &expected, columns);
    }
    let jagged = Jagged::from_lengths(v, &dev.vector(&[4, len as i64 - 4])?)?;
    assert_same(&jagged.cumsum()?.values().to_vec()?, &expected, "segments");
    let tiny = dev.vector(&[1e308, -1e308, 5e-324, 5e-324, 1e308, 1e308])?.cumsum()?;
    assert_eq!(tiny.to_vec()?, [1e308, 0.0, 5e-324, 1e-323, 1e308, f64::INFINITY]);
    Ok(())
}
