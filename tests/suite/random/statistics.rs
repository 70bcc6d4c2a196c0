//! Seeded tests of the distributions. Each bound is five standard errors.

use std::f64::consts::TAU;

use warpmat::{Float, Random, Result, Vector};

use crate::common::{self, assert_close};

const DRAWS: usize = 200_000;

fn random(seed: u64, stream: u32) -> Result<Random> {
    Random::with_stream(&common::unchecked_device(), seed, stream)
}

fn widened<T: Float>(draws: Vector<T>) -> Result<Vec<f64>> {
    Ok(draws.to_vec()?.into_iter().map(|x| x.cast()).collect())
}

/// Pearson's test, that each draw falls into a bin with these chances.
#[track_caller]
fn assert_fits(bins: impl Iterator<Item = usize>, chances: &[f64]) {
    let mut counts = vec![0.0; chances.len()];
    bins.for_each(|bin| counts[bin] += 1.0);
    let expected = chances.iter().map(|chance| chance * DRAWS as f64);
    let chi_squared = counts.iter().zip(expected).map(|(n, mean)| (n - mean).powi(2) / mean).sum();
    let freedom = chances.len() as f64 - 1.0;
    assert_close(chi_squared, freedom, 5.0 * (2.0 * freedom).sqrt(), "chi squared");
}

/// For standard normal draws: neither they nor their squares go together.
#[track_caller]
fn assert_unrelated(a: &[f64], b: &[f64]) {
    let len = a.len().min(b.len()) as f64;
    let mean = |f: fn(f64) -> f64| a.iter().zip(b).map(|(&a, &b)| f(a) * f(b)).sum::<f64>() / len;
    assert_close(mean(|x| x), 0.0, 5.0 / len.sqrt(), "the correlation");
    assert_close(mean(|x| x * x - 1.0), 0.0, 10.0 / len.sqrt(), "that of the squares");
}

fn check_uniform<T: Float>() -> Result<()> {
    let draws = widened(random(1, 0)?.uniform(T::from_i32(-3)..T::from_i32(5), [DRAWS])?)?;
    assert!(draws.iter().all(|x| (-3.0..5.0).contains(x)));
    assert_fits(draws.iter().map(|x| ((x + 3.0) * 16.0) as usize), &[1.0 / 128.0; 128]);
    Ok(())
}

#[test]
fn uniform_numbers_are_even() -> Result<()> {
    check_uniform::<f32>().and_then(|()| check_uniform::<f64>())
}

fn check_normal<T: Float>() -> Result<()> {
    // Bins an eighth of a standard deviation wide, out to four; the outermost take the tails.
    let bin = |z: f64| (((z + 4.0) * 8.0) as usize).min(63);
    let mut chances = [0.0; 64];
    for z in (-8192..8192).map(|step| (f64::from(step) + 0.5) / 1024.0) {
        chances[bin(z)] += (-z * z / 2.0).exp() / TAU.sqrt() / 1024.0;
    }
    let draws = widened(random(2, 0)?.normal(T::from_i32(10), T::from_i32(2), [DRAWS])?)?;
    let scores: Vec<f64> = draws.iter().map(|x| (x - 10.0) / 2.0).collect();
    assert_fits(scores.iter().copied().map(bin), &chances);
    // Numbers from one draw lie 32 apart.
    [1, 32, 64, 96].into_iter().for_each(|lag| assert_unrelated(&scores, &scores[lag..]));
    Ok(())
}

#[test]
fn normal_numbers_follow_the_bell() -> Result<()> {
    check_normal::<f32>().and_then(|()| check_normal::<f64>())
}

#[test]
fn seeds_streams_and_calls_are_independent() -> Result<()> {
    let draw = |random: &mut Random| random.normal(0.0, 1.0, [DRAWS / 4])?.to_vec();
    let mut first = random(5, 0)?;
    let draws = draw(&mut first)?;
    for mut other in [first, random(6, 0)?, random(5, 1)?] {
        assert_unrelated(&draws, &draw(&mut other)?);
    }
    Ok(())
}

#[test]
fn integers_are_even() -> Result<()> {
    let draws = random(3, 0)?.integers(-50..=49, [DRAWS])?.to_vec()?;
    assert_fits(draws.iter().map(|n: &i32| (n + 50) as usize), &[0.01; 100]);
    Ok(())
}

/// Scaling alone would give every third number of this range twice the chance, and a remainder
/// would give that to its lowest third.
#[test]
fn integers_from_a_huge_range_have_no_bias() -> Result<()> {
    let draws = random(4, 0)?.integers(..3u64 << 62, [DRAWS])?.to_vec()?;
    assert_fits(draws.iter().map(|n| ((n >> 62) * 30 + n % 30) as usize), &[1.0 / 90.0; 90]);
    Ok(())
}
