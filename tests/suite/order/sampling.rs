//! Random orders and choices.

use std::collections::BTreeMap;

use warpmat::Replacement::{With, Without};
use warpmat::{Axis, Random, Result};

use crate::common::{assert_refused, device, large_cases, unchecked_device};

/// Pearson's statistic lies within five standard deviations of its mean.
#[track_caller]
fn assert_likely(counts: &[f64], chances: &[f64]) {
    let (draws, freedom) = (counts.iter().sum::<f64>(), (chances.len() - 1) as f64);
    let terms = counts
        .iter()
        .zip(chances)
        .map(|(count, chance)| (count - draws * chance).powi(2) / (draws * chance));
    assert_eq!(counts.len(), chances.len());
    assert!(terms.sum::<f64>() < freedom + 5.0 * (2.0 * freedom).sqrt(), "{counts:?}");
}

#[test]
fn a_permutation_has_each_number_once_and_follows_its_seed() -> Result<()> {
    let dev = device();
    for len in [0, 1, 2, 256, 257, 4096, 4097] {
        let [mut first, again] = [(); 2]
            .map(|()| Random::new(&dev, 5).unwrap().permutation(len).unwrap().to_vec().unwrap());
        assert_eq!(first, again);
        first.sort_unstable();
        assert_eq!(first, Vec::from_iter(0..len as i64));
    }
    Ok(())
}

#[test]
fn every_order_is_as_likely_and_neighbours_are_unrelated() -> Result<()> {
    if !large_cases() {
        return Ok(());
    }
    let (mut random, mut seen) = (Random::new(&unchecked_device(), 1)?, BTreeMap::new());
    for _ in 0..480 {
        *seen.entry(random.permutation(4)?.to_vec()?).or_insert(0.0) += 1.0;
    }
    assert_likely(&Vec::from_iter(seen.into_values()), &[1.0 / 24.0; 24]);

    let (order, mut high, mut low) =
        (random.permutation(1 << 15)?.to_vec()?, [0.0; 256], [0.0; 256]);
    for (place, pair) in (0..).zip(order.windows(2)) {
        high[(pair[0] >> 11 << 4 | pair[1] >> 11) as usize] += 1.0;
        low[(pair[0] % 16 * 16 + place % 16) as usize] += 1.0;
    }
    [high, low].iter().for_each(|counts| assert_likely(counts, &[1.0 / 256.0; 256]));
    Ok(())
}

#[test]
fn slices_move_whole() -> Result<()> {
    let dev = device();
    let (mut random, mut m) = (Random::new(&dev, 2)?, dev.arange(0, 60, 1)?.into_shape([2, 30])?);
    let drawn = random.choice(&m.t(), 30, Without)?.t().to_vec()?;
    random.shuffle(&mut m, Axis(1))?;
    for mut values in [drawn, m.to_vec()?] {
        assert!(
            !values.is_sorted() && (0..30).all(|i| values[i] + 30 == values[30 + i]),
            "{values:?}"
        );
        values.sort_unstable();
        assert_eq!(values, Vec::from_iter(0..60));
    }
    Ok(())
}

#[test]
fn choices_follow_their_weights_at_any_scale() -> Result<()> {
    let dev = unchecked_device();
    let (mut random, items) = (Random::new(&dev, 3)?, dev.arange(0, 5, 1)?);
    let counts = |drawn: warpmat::Vector<i32>| drawn.bincount(5)?.cast::<f64>()?.to_vec();
    assert_likely(&counts(random.choice(&items, 4000, With)?)?, &[0.2; 5]);
    for scale in [1.0, 4e307, 1e-320] {
        let weights = dev.vector(&[0.0, 1.0, 4.0, 3.0, 0.0])?.mul(scale)?;
        let found = counts(random.choice_weighted(&items, &weights, 4000, With)?)?;
        assert_eq!([found[0], found[4]], [0.0; 2]);
        assert_likely(&found[1..4], &[0.125, 0.5, 0.375]);
        assert_eq!(
            counts(random.choice_weighted(&items, &weights, 3, Without)?)?,
            [0.0, 1.0, 1.0, 1.0, 0.0]
        );
    }
    // So few of so many are drawn that they hardly change the chances.
    let kinds = dev.vector(&[0, 1].repeat(20_000))?;
    let drawn = random.choice_weighted(&kinds, &*kinds.mul(2)?.add(1)?, 400, Without)?;
    assert_likely(&counts(drawn)?[..2], &[0.25, 0.75]);
    Ok(())
}

#[test]
fn impossible_choices_are_refused() -> Result<()> {
    let dev = device();
    let (mut random, items) = (Random::new(&dev, 4)?, dev.vector(&[7, 8, 9])?);
    assert_refused(random.choice(&items, 4, Without), &["choice", "4", "3 items"]);
    assert_refused(random.choice(&dev.zeros::<i32, _>([0])?, 1, With), &["0 items"]);
    assert!(random.choice(&dev.zeros::<i32, _>([0])?, 0, With)?.is_empty());
    for (weights, word) in [
        (&[1.0, -2.5, 1.0][..], "-2.5"),
        (&[1.0, f64::NAN, 1.0], "NaN"),
        (&[1.0, f64::INFINITY, 1.0], "inf"),
        (&[1.0, 0.0, 0.0], "1 items"),
        (&[1.0, 1.0], "2 weights"),
    ] {
        assert_refused(random.choice_weighted(&items, &*dev.vector(weights)?, 2, Without), &[word]);
    }
    Ok(())
}

#[test]
fn a_few_weights_among_many_zeros_are_found() -> Result<()> {
    const PLACES: [usize; 3] = [7, 1 << 15, 40_000];
    let (dev, mut weights) = (unchecked_device(), vec![0u8; 40_010]);
    PLACES.iter().for_each(|&place| weights[place] = 3);
    let (items, weights) = (dev.arange(0, weights.len() as u32, 1)?, dev.vector(&weights)?);
    for (count, replacement) in [(60, With), (3, Without)] {
        let drawn = Random::new(&dev, 1)?.choice_weighted(&items, &weights, count, replacement)?;
        assert_eq!(drawn.unique()?.to_vec()?, PLACES.map(|place| place as u32));
    }
    Ok(())
}
