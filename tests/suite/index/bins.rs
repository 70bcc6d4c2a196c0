//! Scatters of single elements, which go through bins: many windows of them, crowds, and floats of any range.

use warpmat::{Device, Float, Result, ix};

use super::{indices, position};
use crate::common::{
    assert_close, assert_refused, assert_same, device, has_few_multiprocessors, large_cases,
    unchecked_device, values,
};

fn added<T: Float>(dev: &Device, old: &[T], targets: &[i32], terms: &[T]) -> Result<Vec<T>> {
    let mut sums = dev.vector(old)?;
    sums.scatter_add(ix![&dev.vector(targets)?], &dev.vector(terms)?)?;
    sums.to_vec()
}

#[test]
fn a_table_of_several_windows_is_written_whole_or_not_at_all() -> Result<()> {
    if !large_cases() {
        return Ok(());
    }
    let dev = unchecked_device();
    let len = if has_few_multiprocessors(&dev) { 130_001 } else { 5_500_001 };
    let (mut picks, new) =
        (indices(len / 2, len, 1), Vec::from_iter((1..=len as i32 / 2).map(f64::from)));
    let (mut last, mut sums) = (vec![0.0; len], vec![0.0; len]);
    for (&pick, &value) in picks.iter().zip(&new) {
        last[position(pick, len)] = value;
        sums[position(pick, len)] += value;
    }
    let (index, new) = (dev.vector(&picks)?, dev.vector(&new)?);
    let (mut written, mut floats, mut integers) =
        (dev.zeros([len])?, dev.zeros([len])?, dev.zeros([len])?);
    written.scatter(ix![&index], &new)?;
    floats.scatter_add(ix![&index], &new)?;
    integers.scatter_add(ix![&index], &new.cast::<i64>()?)?;

    picks[len / 2 - 1] = len as _;
    assert_refused(floats.scatter_add(ix![&dev.vector(&picks)?], &new), &[&format!("index {len}")]);
    assert_same(&written.to_vec()?, &last, "written");
    assert_same(&floats.to_vec()?, &sums, "floats");
    assert_same(&integers.cast::<f64>()?.to_vec()?, &sums, "integers");
    Ok(())
}

#[test]
fn each_sum_keeps_its_digits_however_large_the_others_are() -> Result<()> {
    fn check<T: Float>(scales: &[f64], tolerance: f64) -> Result<()> {
        let (bins, noise) = (scales.len(), values::<f64>(3000, 1));
        let targets = Vec::from_iter((0..noise.len()).map(|i| (i * i / 7 % bins) as i32));
        let terms = Vec::from_iter(
            noise.iter().zip(&targets).map(|(x, &bin)| T::from_f64(x * scales[bin as usize])),
        );
        let found = added(&device(), &vec![T::ZERO; bins], &targets, &terms)?;
        for (bin, found) in found.into_iter().enumerate() {
            let own = targets
                .iter()
                .zip(&terms)
                .filter(|it| *it.0 == bin as i32)
                .map(|it| it.1.cast::<f64>());
            let size: f64 = own.clone().map(f64::abs).sum();
            assert_close(found.cast(), own.sum(), tolerance * size, (T::DTYPE, scales, bin));
        }
        Ok(())
    }
    for scales in [&[1.0, 1.0, 1.0][..], &[1e4, 1.0, 1e-4], &[1e30, 1.0, 1e-30, 1e-42, 1e-8]] {
        check::<f32>(scales, 1e-7)?;
        check::<f64>(scales, 1e-15)?;
    }
    check::<f64>(&[1e300, 1e-300, 1e-320], 1e-15)
}

#[test]
fn terms_that_cancel_leave_the_small_one_exactly() -> Result<()> {
    assert_eq!(added(&device(), &[0.0], &[0; 3], &[1e9f32, 0.1, -1e9])?, [0.1]);
    assert_eq!(added(&device(), &[0.0], &[0; 4], &[1e308, 1e308, -1e308, -0.5e308])?, [0.5e308]);
    Ok(())
}

#[test]
fn infinities_nan_and_minus_zero_stay_in_their_bins() -> Result<()> {
    fn check<T: Float>() -> Result<()> {
        const INFINITY: f64 = f64::INFINITY;
        let cases: [(f64, &[f64], f64); 9] = [
            (1.0, &[INFINITY, 3e38], INFINITY),
            (1.0, &[-INFINITY, -INFINITY], -INFINITY),
            (1.0, &[INFINITY, -INFINITY], f64::NAN),
            (1.0, &[2.0, f64::NAN], f64::NAN),
            (1.0, &[2.0, 0.5], 3.5),
            (-0.0, &[], -0.0),
            (-0.0, &[-0.0], -0.0),
            (-0.0, &[0.0], 0.0),
            (-0.0, &[1.0, -1.0], 0.0),
        ];
        for cases in [&cases[..], &cases[4..]] {
            let old = Vec::from_iter(cases.iter().map(|case| T::from_f64(case.0)));
            let terms = (0..)
                .zip(cases)
                .flat_map(|(bin, case)| case.1.iter().map(move |&x| (bin, T::from_f64(x))));
            let (targets, terms): (Vec<_>, Vec<_>) = terms.unzip();
            for (found, case) in added(&device(), &old, &targets, &terms)?.into_iter().zip(cases) {
                assert_eq!(
                    format!("{:?}", found.cast::<f64>()),
                    format!("{:?}", case.2),
                    "{case:?}"
                );
            }
        }
        Ok(())
    }
    check::<f32>()?;
    check::<f64>()
}

#[test]
fn what_lies_beside_a_view_does_not_sway_its_sums() -> Result<()> {
    let (dev, picks) = (unchecked_device(), 100_000);
    let [rows, columns] =
        [(200, 1), (3, 2)].map(|(len, seed)| dev.vector(&indices(picks, len, seed)));
    let (rows, columns) = (rows?, columns?);
    let terms = dev.vector(&values::<f64>(picks, 3))?.mul(10.0)?.sin()?.pow(3.0)?;
    let sums = |beside: f64| {
        let mut all = dev.full([200, 5], beside)?;
        let mut view = all.slice_mut(ix![.., ..3])?;
        view.fill(0.0)?;
        view.scatter_add(ix![&rows, &columns], &terms)?;
        view.to_vec()
    };
    assert_same(&sums(-0.0)?, &sums(0.0)?, "beside minus zero");
    Ok(())
}

/// More items than the blocks sample, which is the first 1024 of each one's share.
fn past_the_sample(dev: &Device) -> usize {
    if has_few_multiprocessors(dev) { 20_000 } else { 1_000_000 }
}

#[test]
fn a_term_that_the_sample_misses_is_added_exactly() -> Result<()> {
    fn check<T: Float>(bins: usize) -> Result<()> {
        let dev = device();
        let (len, odd_at) = (past_the_sample(&dev), 1500);
        let mut targets = Vec::from_iter((0..len).map(|i| (1 + i % (bins - 1)) as i32));
        let mut terms =
            Vec::from_iter((0..len).map(|i| T::from_f64(if i % 3 == 0 { -1.0 } else { 1.5 })));
        targets[odd_at] = 0;
        for odd in [20.0, 1e6 / 3.0, 1e30, 1e-30, f64::INFINITY, f64::NAN] {
            terms[odd_at] = T::from_f64(odd);
            let mut expected = vec![T::ZERO; bins];
            targets.iter().zip(&terms).for_each(|(&bin, &term)| expected[bin as usize] += term);
            assert_same(
                &added(&dev, &vec![T::ZERO; bins], &targets, &terms)?,
                &expected,
                (T::DTYPE, bins, odd),
            );
        }
        Ok(())
    }
    // In shared memory, and not.
    [50, 12_000].into_iter().try_for_each(|bins| check::<f32>(bins).and(check::<f64>(bins)))
}

#[test]
fn crowded_bins_wrap_their_sums_and_keep_their_last_item() -> Result<()> {
    let dev = device();
    let len = 5 * past_the_sample(&dev);
    let mut rng = fastrand::Rng::with_seed(1);
    let terms = Vec::from_iter((0..len).map(|_| rng.i64(..) >> rng.u32(..64)));
    for bins in [3, 700, 20_000] {
        let (picks, mut sums, mut last) = (indices(len, bins, 1), vec![0i64; bins], vec![0; bins]);
        for (&pick, &term) in picks.iter().zip(&terms) {
            let bin = position(pick, bins);
            (sums[bin], last[bin]) = (sums[bin].wrapping_add(term), term);
        }
        let (index, terms) = (dev.vector(&picks)?, dev.vector(&terms)?);
        let (mut added, mut written) = (dev.zeros([bins])?, dev.zeros([bins])?);
        added.scatter_add(ix![&index], &terms)?;
        written.scatter(ix![&index], &terms)?;
        assert_same(&added.to_vec()?, &sums, bins);
        assert_same(&written.to_vec()?, &last, bins);
    }
    Ok(())
}
