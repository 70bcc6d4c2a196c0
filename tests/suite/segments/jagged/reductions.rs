//! One result for each segment.

use warpmat::{Ddof, Element, Float, Jagged, Norm, Result};
use warpmat_kernels::Scalar as _;

use super::{JOINED, TILE, mixed_lengths, patterns, per_row, rows_of, sample};
use crate::common::{
    Sample, assert_close, assert_little_scratch, assert_same, device, for_each_element,
    gpu_for_huge_case, large_cases, private_device, unchecked_device, values,
};

#[track_caller]
fn assert_all_close<T: Element>(found: &[T], expected: &[f64], tolerance: f64, context: &str) {
    assert_eq!(found.len(), expected.len(), "{context}");
    for (segment, (found, &expected)) in found.iter().zip(expected).enumerate() {
        let tolerance = tolerance * expected.abs().max(1.0);
        assert_close(found.cast(), expected, tolerance, (context, segment));
    }
}

fn total<T: Sample>(row: &[T]) -> f64 {
    row.iter().map(|value| value.to_f64()).sum()
}

fn sd<T: Sample>(row: &[T]) -> f64 {
    let mean = total(row) / row.len() as f64;
    let squares: f64 = row.iter().map(|value| (value.to_f64() - mean).powi(2)).sum();
    (squares / row.len().saturating_sub(1) as f64).sqrt()
}

fn first_best<T: Sample>(row: &[T], beats: fn(&T, &T) -> bool) -> Option<usize> {
    (0..row.len()).reduce(|best, place| if beats(&row[place], &row[best]) { place } else { best })
}

#[test]
fn every_pattern_of_lengths_is_reduced() -> Result<()> {
    let dev = device();
    for (name, lengths) in patterns() {
        let (rows, jagged) = sample::<i32>(&dev, &lengths)?;
        assert_same(&jagged.sum()?.to_vec()?, &per_row(&rows, |row| total(row) as i64), &name);
        let places = per_row(&rows, |row| first_best(row, i32::gt).map(|place| place as i64));
        assert_same(&jagged.argmax()?.to_vec()?, &places, &name);
    }
    Ok(())
}

#[test]
fn every_element_type_is_reduced() -> Result<()> {
    fn check<T: Sample>() -> Result<()> {
        let (rows, jagged) = sample::<T>(&device(), &mixed_lengths(3))?;
        let name = &T::DTYPE.to_string();
        let tolerance = if size_of::<T::Real>() == 4 { 1e-5 } else { 1e-12 };
        assert_all_close(&jagged.sum()?.to_vec()?, &per_row(&rows, total), tolerance, name);
        let means = per_row(&rows, |row| total(row) / row.len() as f64);
        let (found_means, sds) = jagged.mean_sd(Ddof(1))?;
        assert_all_close(&jagged.mean()?.to_vec()?, &means, tolerance, name);
        assert_all_close(&found_means.to_vec()?, &means, tolerance, name);
        assert_all_close(&sds.to_vec()?, &per_row(&rows, sd), tolerance, name);

        let least = (T::lt as fn(&T, &T) -> bool, jagged.amin()?, jagged.argmin()?);
        for (beats, extremes, places) in [least, (T::gt, jagged.amax()?, jagged.argmax()?)] {
            let expected = per_row(&rows, |row| first_best(row, beats).map(|place| row[place]));
            assert_same(&extremes.to_vec()?, &expected, name);
            let expected = per_row(&rows, |row| first_best(row, beats).map(|place| place as i64));
            assert_same(&places.to_vec()?, &expected, name);
        }

        let is_set = |value: &T| *value != T::ZERO;
        assert_same(&jagged.any()?.to_vec()?, &per_row(&rows, |row| row.iter().any(is_set)), name);
        assert_same(&jagged.all()?.to_vec()?, &per_row(&rows, |row| row.iter().all(is_set)), name);
        Ok(())
    }
    for_each_element!(check());
    Ok(())
}

#[test]
fn products_are_wide_and_wrap() -> Result<()> {
    fn check<T: Sample>() -> Result<()> {
        let (rows, jagged) = sample::<T>(&device(), &[3, 0, 1, 40, 5])?;
        let found = jagged.prod()?.to_vec()?;
        if T::IS_FLOAT {
            let expected = per_row(&rows, |row| row.iter().map(|value| value.to_f64()).product());
            assert_all_close(&found, &expected, 1e-6, "floats");
        } else {
            let wrapped = |row: &[T]| row.iter().fold(1u64, |a, b| a.wrapping_mul(b.cast()));
            let found: Vec<u64> = found.into_iter().map(warpmat_kernels::Scalar::cast).collect();
            assert_same(&found, &per_row(&rows, wrapped), T::DTYPE);
        }
        Ok(())
    }
    for_each_element!(check());
    Ok(())
}

#[test]
fn log_sum_exp_does_not_overflow() -> Result<()> {
    let dev = device();
    let (rows, jagged) = sample::<f64>(&dev, &mixed_lengths(4))?;
    let expected = per_row(&rows, |row| row.iter().map(|value| value.exp()).sum::<f64>().ln());
    assert_all_close(&jagged.log_sum_exp()?.to_vec()?, &expected, 1e-13, "small");
    let large = Jagged::from_rows(&dev, &[vec![1000.0f32; 2], vec![-1000.0]])?;
    assert_all_close(
        &large.log_sum_exp()?.to_vec()?,
        &[1000.0 + 2f64.ln(), -1000.0],
        1e-6,
        "large",
    );
    Ok(())
}

#[test]
fn empty_segments_get_no_start_value() -> Result<()> {
    let dev = device();
    let jagged =
        Jagged::from_offsets(dev.vector(&[4.0, 1.0, 7.0])?, &dev.vector(&[0, 0, 2, 3, 3])?)?;
    assert_eq!(jagged.sum()?.to_vec()?, [0.0, 5.0, 7.0, 0.0]);
    assert_eq!(jagged.amin()?.to_vec()?, [None, Some(1.0), Some(7.0), None]);
    let (means, sds) = jagged.mean_sd(Ddof(1))?;
    assert_same(&means.to_vec()?, &[f64::NAN, 2.5, 7.0, f64::NAN], "means");
    assert_same(&sds.to_vec()?, &[f64::NAN, 4.5f64.sqrt(), f64::NAN, f64::NAN], "sds");
    Ok(())
}

#[test]
fn a_nan_anywhere_is_the_extreme_of_its_segment_alone() -> Result<()> {
    let dev = device();
    for (len, place) in [(3, 0), (3, 1), (3, 2), (TILE + 50, 7), (TILE + 50, TILE + 20)] {
        let mut rows = [vec![1.0f32], vec![2.0; len], vec![3.0]];
        rows[1][place] = f32::NAN;
        let jagged = Jagged::from_rows(&dev, &rows)?;
        for found in [jagged.amin()?.values(), jagged.amax()?.values(), &jagged.mean()?] {
            assert_same(&found.to_vec()?, &[1.0, f32::NAN, 3.0], place);
        }
        assert_eq!(jagged.argmin()?.to_vec()?, [Some(0), Some(place as i64), Some(0)]);
    }
    Ok(())
}

#[test]
fn variances_do_not_cancel_nor_means_overflow() -> Result<()> {
    let dev = device();
    let narrow = Jagged::from_rows(&dev, &[[10001.0f32, 10002.0, 10003.0], [f32::MAX; 3]])?;
    assert_eq!(narrow.mean_sd(Ddof(1))?.1.to_vec()?, [1.0, 0.0]);
    assert_all_close(&narrow.mean()?.to_vec()?, &[10002.0, f32::MAX.into()], 1e-7, "means");
    let wide = Jagged::from_rows(&dev, &[[1e9 + 1.0, 1e9 + 2.0, 1e9 + 3.0]])?;
    assert_eq!(wide.mean_sd(Ddof(1))?.1.to_vec()?, [1.0]);
    Ok(())
}

#[test]
fn deviations_of_f32_hold_at_the_ends_of_its_range() -> Result<()> {
    let far_first = [vec![1e6], vec![0.5; 3 * TILE]].concat();
    let rows = [vec![3e38f32, -3e38, 1e38], vec![1e-40, 3e-40], far_first, vec![0.1; TILE + 9]];
    let sds = Jagged::from_rows(&device(), &rows)?.mean_sd(Ddof(1))?.1.to_vec()?;
    for (found, expected) in sds.into_iter().zip(per_row(&rows, sd)) {
        assert_close(found.into(), (expected as f32).into(), 2e-7 * expected, expected);
    }
    let infinite = Jagged::from_rows(&device(), &[[f32::INFINITY, 1.0], [1.0, f32::NAN]])?;
    let (means, sds) = infinite.mean_sd(Ddof(0))?;
    assert_same(&means.to_vec()?, &[f32::INFINITY, f32::NAN], "means");
    assert_same(&sds.to_vec()?, &[f32::NAN; 2], "sds");
    Ok(())
}

#[test]
fn pieces_are_joined_across_blocks() -> Result<()> {
    if !large_cases() {
        return Ok(());
    }
    let lengths = [JOINED - 1, 0, 5, 2 * JOINED + TILE, 3 * TILE, JOINED - 4 * TILE, 1];
    let (rows, jagged) = sample::<i32>(&unchecked_device(), &lengths)?;
    assert_same(&jagged.sum()?.to_vec()?, &per_row(&rows, |row| total(row) as i64), "sums");
    assert_all_close(&jagged.mean_sd(Ddof(1))?.1.to_vec()?, &per_row(&rows, sd), 1e-10, "sds");
    Ok(())
}

#[test]
fn long_sums_are_accurate_and_need_little_scratch() -> Result<()> {
    if !large_cases() {
        return Ok(());
    }
    let dev = private_device();
    let len = if dev.is_simulator() { 1 << 20 } else { 1 << 25 };
    let lengths = dev.vector(&[3, len as i64 - 3])?;
    let expected = |value: f64| [3.0 * value, (len - 3) as f64 * value];
    let narrow = Jagged::from_lengths(dev.vector(&vec![1.1f32; len])?, &lengths)?;
    assert_all_close(&narrow.sum()?.to_vec()?, &expected(1.1f32.into()), 1e-6, "f32");
    let wide = narrow.with_values(dev.vector(&vec![1.1f64; len])?)?;
    assert_all_close(&wide.sum()?.to_vec()?, &expected(1.1), 1e-14, "f64");
    assert_little_scratch(&dev, narrow.values().nbytes(), || narrow.sum());
    Ok(())
}

#[test]
fn float_results_repeat_bit_for_bit() -> Result<()> {
    let lengths = [mixed_lengths(5), vec![5 * TILE]].concat();
    let rows = rows_of(&values::<f64>(lengths.iter().sum(), 6), &lengths);
    let run = |dev| {
        let jagged = Jagged::from_rows(&dev, &rows)?;
        Result::<_>::Ok((jagged.sum()?.to_vec()?, jagged.cumsum()?.values().to_vec()?))
    };
    assert!(run(device())? == run(unchecked_device())?);
    Ok(())
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn a_segment_may_pass_32_bits() -> Result<()> {
    let Some((_turn, dev)) = gpu_for_huge_case() else { return Ok(()) };
    let len = (1i64 << 32) + 5;
    let mut values = dev.zeros::<u8, _>([len as usize + 2])?;
    values.slice_mut(warpmat::ix![-3..])?.copy_from_host(&[7, 1, 2])?;
    let jagged = Jagged::from_lengths(values, &dev.vector(&[len, 0, 2])?)?;
    assert_eq!(jagged.sum()?.to_vec()?, [7, 0, 3]);
    assert_eq!(jagged.argmax()?.to_vec()?, [Some(len - 1), None, Some(1)]);
    let spread = jagged.spread(&dev.vector(&[1u8, 2, 3])?)?;
    assert_eq!(spread.sum()?.to_vec()?, [len as u64, 0, 6]);
    Ok(())
}

#[test]
fn a_segment_has_the_reductions_of_an_array() -> Result<()> {
    fn check<T: Sample + Float>() -> Result<()> {
        let dev = device();
        let mut rows = [0, 1, 2, 40, TILE + 3].map(|len| values::<T>(len, 5));
        (rows[2][0], rows[3][7], rows[3][8]) = (T::NAN, T::NAN, T::ZERO);
        let jagged = Jagged::from_rows(&dev, &rows)?;
        macro_rules! agree {
            ($($name:ident $arguments:tt),*) => {$(
                let of_row = |row: &Vec<T>| Ok(dev.vector(row)?.$name $arguments?.cast());
                let expected = rows.iter().map(of_row).collect::<Result<Vec<f64>>>()?;
                let found = jagged.$name $arguments?.to_vec()?;
                assert_all_close(&found, &expected, 1e-5, stringify!($name));
            )*};
        }
        agree!(var(Ddof(1)), sd(Ddof(0)), count_nonzero(), nansum(), nanmean(), nansd(Ddof(1)));
        agree!(norm(Norm::L1), norm(Norm::L2), norm(Norm::Infinity));
        let of_row = |row: &Vec<T>| dev.vector(row).and_then(|row| row.nanmax()).ok();
        assert_same(&jagged.nanmax()?.to_vec()?, &rows.each_ref().map(of_row), "nanmax");
        assert_eq!(jagged.nanmin()?.to_vec()?[..3], [None, Some(rows[1][0]), Some(rows[2][1])]);
        Ok(())
    }
    for_each_element!(check(): f32, f64);
    Ok(())
}
