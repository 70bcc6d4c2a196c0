//! Distinct keys and their groups, by each way of finding them.

use fastrand::Rng;
use warpmat::Direction::Ascending;
use warpmat::{Device, Element, Groups, Nullable, Random, Result, f16, ix};

use super::assert_all_close;
use crate::common::{
    assert_refused, assert_same, device, large_cases, large_or, unchecked_device, values,
};
use crate::sort::{awkward, stable_order};

/// A running sum of many would be less accurate than what it is to check.
fn exact_sum(terms: &[f64]) -> f64 {
    let unit = 2f64.powi(-80);
    terms.iter().map(|term| (term / unit) as i128).sum::<i128>() as f64 * unit
}

fn check<K: Element>(dev: &Device, keys: &[K]) -> Result<()> {
    let order = stable_order(keys, Ascending).1;
    let is_same = |&a: &i64, &b: &i64| {
        let (a, b) = (keys[a as usize], keys[b as usize]);
        a == b || (a.is_nan() && b.is_nan())
    };
    let (rows, mut labels) = (Vec::from_iter(order.chunk_by(is_same)), vec![0; keys.len()]);
    (0..)
        .zip(&rows)
        .for_each(|(group, rows)| rows.iter().for_each(|&row| labels[row as usize] = group));
    let firsts = Vec::from_iter(rows.iter().map(|rows| rows[0]));
    let distinct = Vec::from_iter(firsts.iter().map(|&row| keys[row as usize]));
    let counts = Vec::from_iter(rows.iter().map(|rows| rows.len() as i64));

    let k = dev.vector(keys)?;
    let (all, counted) = (k.unique_all()?, k.unique_counts()?);
    assert_same(&all.values.to_vec()?, &distinct, &k);
    assert_same(&counted.0.to_vec()?, &distinct, &k);
    for (found, expected) in [
        (all.indices, &firsts),
        (all.inverse_indices, &labels),
        (all.counts, &counts),
        (counted.1, &counts),
    ] {
        assert_same(&found.to_vec()?, expected, &k);
    }

    let (groups, x) = (Groups::new(&k)?, values::<f64>(keys.len(), 1));
    let members = Vec::from_iter(
        rows.iter().map(|rows| Vec::from_iter(rows.iter().map(|&row| x[row as usize]))),
    );
    let (sums, x) = (Vec::from_iter(members.iter().map(|it| exact_sum(it))), dev.vector(&x)?);
    let means = Vec::from_iter(sums.iter().zip(counts).map(|(sum, count)| sum / count as f64));
    assert_all_close(&groups.sum(&x)?.to_vec()?, &sums, 1e-12, &k);
    assert_all_close(&groups.mean(&x)?.to_vec()?, &means, 1e-14, &k);
    assert_eq!(groups.split(&x)?.to_rows()?, members);
    Ok(())
}

#[test]
fn dense_keys_are_their_own_codes() -> Result<()> {
    let (dev, near) = (device(), values::<i32>(900, 2));
    check(&dev, &near)?;
    check(&dev, &Vec::from_iter(near.iter().map(|key| 3 * key.abs())))?;
    check(&dev, &Vec::from_iter(near.iter().map(|&key| i64::MIN + 100 + i64::from(key))))?;
    check(&dev, &[u64::MAX, u64::MAX - 2])?;
    check(&dev, &[i8::MAX, i8::MIN, i8::MAX])?;
    check(&dev, &[true, false, true])?;
    check::<i32>(&dev, &[])
}

#[test]
fn keys_that_lie_far_apart_are_sorted() -> Result<()> {
    check(&device(), &awkward::<i64>(700))?;
    check(&device(), &awkward::<f64>(700))
}

#[test]
fn a_few_keys_get_a_dictionary_though_the_sample_misses_some() -> Result<()> {
    if !large_cases() {
        return Ok(());
    }
    let (dev, few, mut rng) = (unchecked_device(), awkward::<f64>(50), Rng::with_seed(1));
    let rows = if dev.is_simulator() { 50_000 } else { 3_000_000 };
    let mut keys = Vec::from_iter((0..rows).map(|_| few[rng.usize(..few.len())]));
    (keys[1], keys[rows - 3]) = (0.125, -77.5);
    check(&dev, &keys)?;
    // Too many for a dictionary, between the rows of the sample.
    let step = (rows / 8192) | 1;
    check(&dev, &Vec::from_iter((0..rows).map(|row| f64::from((row % step * row) as u32))))
}

#[test]
fn inexact_means_of_views_repeat_to_the_bit() -> Result<()> {
    let (dev, rows) = (unchecked_device(), large_or(60_000, 3000));
    let mut random = Random::new(&dev, 1)?;
    let (keys, x) =
        (random.integers(0..500i16, [rows])?, random.normal(0.0f64, 1.0, [rows])?.exp()?);
    let (keys, x) = (keys.slice(ix![..;-2])?, x.slice(ix![..;-2])?);
    let means = Groups::new(&keys)?.mean(&x)?.to_vec()?;
    assert_same(
        &Groups::new(&keys.try_clone()?)?.mean(&x.try_clone()?)?.to_vec()?,
        &means,
        "again",
    );
    assert_all_close(&Groups::new(&keys)?.split(&x)?.mean()?.to_vec()?, &means, 1e-14, "sorted");
    Ok(())
}

#[test]
fn zeros_are_one_key_and_so_are_nans() -> Result<()> {
    let dev = device();
    let keys = dev.vector(&[0.0, f32::NAN, -0.0, f32::from_bits(0xFFC0_0000), 2.0])?;
    let groups = Groups::new(&keys)?;
    assert_same(&groups.keys().to_vec()?, &[0.0, 2.0, f32::NAN], "keys");
    assert_eq!(groups.counts()?.to_vec()?, [2, 1, 2]);
    assert_eq!(
        groups.sum(&*dev.vector(&[1.0, 2.0, 4.0, 8.0, 16.0f64])?)?.to_vec()?,
        [5.0, 16.0, 10.0]
    );
    assert_eq!(
        keys.isin(&dev.vector(&[f32::NAN, 0.0, -1.0])?)?.to_vec()?,
        [true, false, true, false, false]
    );
    assert_eq!(keys.isin(&dev.zeros([0])?)?.to_vec()?, [false; 5]);
    assert_eq!(dev.vector(&[u8::MAX, 0])?.isin(&dev.vector(&[u8::MAX])?)?.to_vec()?, [true, false]);
    Ok(())
}

#[test]
fn means_survive_infinity_and_sums_that_overflow() -> Result<()> {
    let (dev, infinity, far) = (device(), f64::INFINITY, 1i64 << 62);
    let keys = dev.vector(&[0, 1, 0, 1, 2, 2])?;
    let (groups, x) =
        (Groups::new(&keys)?, dev.vector(&[infinity, 1.0, 2.0, 3.0, infinity, -infinity])?);
    assert_same(&groups.sum(&x)?.to_vec()?, &[infinity, 4.0, f64::NAN], "sums");
    assert_same(&groups.mean(&x)?.to_vec()?, &[infinity, 2.0, f64::NAN], "means");
    assert_eq!(
        groups.mean(&*dev.vector(&[far, 1, far, 2, -1, -2])?)?.to_vec()?,
        [far as f64, 1.5, -1.5]
    );
    assert_eq!(groups.mean(&*dev.vector(&[u64::MAX; 6])?)?.to_vec()?, [u64::MAX as f64; 3]);
    assert_eq!(groups.mean(&*dev.vector(&[i32::MIN; 6])?)?.to_vec()?, [f64::from(i32::MIN); 3]);
    assert_eq!(groups.mean(&*dev.vector(&[f64::MAX; 6])?)?.to_vec()?, [f64::MAX; 3]);
    assert_eq!(groups.mean(&*dev.vector(&[f32::MAX; 6])?)?.to_vec()?, [f32::MAX; 3]);
    assert_eq!(groups.mean(&*dev.vector(&[f16::MAX; 6])?)?.to_vec()?, [65504.0; 3]);
    assert_refused(groups.mean(&*x.slice(ix![1..])?), &["mean", "6 rows", "5"]);
    Ok(())
}

#[test]
fn a_mean_over_many_known_keys_counts_for_itself() -> Result<()> {
    const KEYS: usize = 8200;
    let (dev, mut rng) = (device(), Rng::with_seed(1));
    let rows = if dev.is_simulator() { 3000 } else { large_or(9_000_000, 3000) };
    let keys = Vec::from_iter(
        (0..rows).map(|row| rng.i16(0..if row % 2 == 0 { 9 } else { KEYS as i16 - 1 })),
    );
    let k = dev.vector(&keys)?;
    for first in [0.5, 1e-30, f32::INFINITY] {
        let (mut x, mut members) = (values::<f32>(rows, 1), vec![Vec::new(); KEYS]);
        x[0] = first;
        keys.iter().zip(&x).for_each(|(&key, &x)| members[key as usize].push(f64::from(x)));
        let expected =
            Vec::from_iter(members.iter().map(|it| it.iter().sum::<f64>() / it.len() as f64));
        let groups = Groups::below(&k, KEYS)?;
        let means = groups.mean(&*dev.vector(&x)?)?.cast::<f64>()?;
        assert_all_close(&means.to_vec()?, &expected, 1e-7, first);
        assert_same(
            &groups.counts()?.to_vec()?,
            &Vec::from_iter(members.iter().map(|it| it.len() as i64)),
            first,
        );
    }
    assert_refused(Groups::below(&*dev.vector(&[1i16, -3])?, KEYS), &["key -3"]);
    assert_refused(Groups::below(&*dev.vector(&[KEYS as i16])?, KEYS), &["key 8200", "0..8200"]);
    Ok(())
}

#[test]
fn known_keys_keep_their_empty_groups() -> Result<()> {
    let dev = device();
    let (keys, x) =
        (dev.vector(&[2, 0, 2])?, Nullable::from_options(&dev, &[Some(1.0), None, Some(4.0)])?);
    let groups = Groups::below(&keys, 4)?;
    assert_same(&groups.mean(x.values())?.to_vec()?, &[0.0, f64::NAN, 2.5, f64::NAN], "means");
    assert_eq!(groups.split(&x)?.to_rows()?, [vec![], vec![], vec![1.0, 4.0], vec![]]);
    assert_eq!(
        (groups.first_rows()?.to_vec()?, groups.labels()?.to_vec()?),
        (vec![1, -1, 0, -1], vec![2, 0, 2])
    );
    assert_refused(Groups::below(&keys, 2), &["key 2", "0..2"]);
    assert_refused(Groups::below(&keys, 0), &["key 2", "0..0"]);
    assert_refused(Groups::below(&*dev.vector(&[1i8, -3])?, 128), &["key -3"]);
    assert_refused(Groups::below(&*dev.vector(&[1i8])?, 129), &["129", "i8"]);
    Ok(())
}
