//! Sums that stick, variances that cancel, and values near the ends of their type's range.

use warpmat::{Axis, Ddof, Norm, Result, ix};

use crate::common::{assert_close, device, large_cases, unchecked_device, values};

#[track_caller]
fn assert_relative(found: f64, expected: f64, tolerance: f64) {
    assert_close(found, expected, tolerance * expected.abs(), "a relative error");
}

#[test]
fn an_f32_sum_does_not_stick() -> Result<()> {
    if large_cases() {
        let ones = unchecked_device().matrix([1 << 25, 2], &vec![1.0f32; 1 << 26])?;
        assert_eq!(ones.mean_axis(Axis(0))?.to_vec()?, [1.0, 1.0]);
    }
    Ok(())
}

#[test]
fn errors_do_not_add_up_over_equal_terms() -> Result<()> {
    if large_cases() {
        const LEN: usize = 3_000_001;
        let dev = unchecked_device();
        let (single, double) = (dev.vector(&[0.1f32])?, dev.vector(&[0.1f64])?);
        assert_relative(
            single.broadcast([LEN])?.sum()?.into(),
            f64::from(0.1f32) * LEN as f64,
            3e-7,
        );
        assert_relative(double.broadcast([LEN])?.sum()?, 0.1 * LEN as f64, 5e-16);
    }
    Ok(())
}

#[test]
fn a_contiguous_run_need_not_be_aligned() -> Result<()> {
    let numbers = device().vector(&[0.0f32, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0])?;
    for (start, mean) in [(1, 4.5), (2, 5.0), (3, 5.5)] {
        assert_eq!(numbers.slice(ix![start..])?.mean()?, mean);
    }
    Ok(())
}

#[test]
fn a_variance_does_not_cancel() -> Result<()> {
    let dev = device();
    assert_eq!(dev.vector(&[10001.0f32, 10002.0, 10003.0])?.mean_sd(Ddof(1))?, (10002.0, 1.0));
    assert_eq!(dev.vector(&[1e9 + 1.0, 1e9 + 2.0, 1e9 + 3.0])?.mean_sd(Ddof(1))?, (1e9 + 2.0, 1.0));
    assert_eq!(dev.vector(&[0.1; 5000])?.mean_sd(Ddof(1))?, (0.1, 0.0));

    // The spread is a few units in the last place of the mean, which cannot be represented.
    let steps: Vec<f64> = (0..20_000).map(|i| f64::from(i % 4)).collect();
    let double: Vec<f64> = steps.iter().map(|step| 2f64.powi(52) + step).collect();
    let single: Vec<f32> = steps.iter().map(|&step| 2f32.powi(23) + step as f32).collect();
    assert_relative(dev.vector(&double)?.var(Ddof(0))?, 1.25, 1e-14);
    assert_relative(dev.vector(&single)?.var(Ddof(0))?, 1.25, 1e-6);
    Ok(())
}

#[test]
fn an_outlier_at_the_start_costs_no_digits() -> Result<()> {
    const LEN: usize = 200_000;
    let dev = unchecked_device();
    let mut column = vec![0.0f32; LEN];
    column[0] = 1000.3;
    let expected = f64::from(column[0]).powi(2) / LEN as f64;
    assert_relative(dev.vector(&column)?.var(Ddof(1))?, expected, 5e-6);
    let column: Vec<f64> = column.into_iter().map(f64::from).collect();
    assert_relative(dev.vector(&column)?.var(Ddof(1))?, expected, 1e-14);
    Ok(())
}

#[test]
fn a_mean_does_not_overflow_on_the_way() -> Result<()> {
    let dev = device();
    for len in [2, 20_000] {
        assert_relative(dev.vector(&vec![f32::MAX; len])?.mean()?, f32::MAX.into(), 1e-7);
        assert_relative(dev.vector(&vec![1e308f64; len])?.mean()?, 1e308, 1e-14);
        assert_eq!(dev.vector(&vec![1e308f64; len])?.sum()?, f64::INFINITY);
        assert_eq!(dev.vector(&vec![i64::MAX; len])?.mean()?, i64::MAX as f64);
        let apart = dev.vector(&[1.5e308, -0.5e308].repeat(len / 2))?;
        assert_relative(apart.mean()?, 0.5e308, 1e-14);
        assert_relative(apart.mean_sd(Ddof(0))?.0, 0.5e308, 1e-14);
    }
    assert_eq!(dev.vector(&[5e-324; 3])?.mean()?, 5e-324);
    Ok(())
}

#[test]
fn an_f32_deviation_neither_overflows_nor_underflows() -> Result<()> {
    let dev = device();
    for size in [3e38f32, 1e25, 1e-25, 1e-42] {
        for pairs in [1, 1000] {
            let vector = dev.vector(&[size, -size].repeat(pairs))?;
            assert_relative(vector.sd(Ddof(0))?, size.into(), 1e-6);
        }
    }
    Ok(())
}

#[test]
fn a_norm_neither_overflows_nor_underflows() -> Result<()> {
    let dev = device();
    for scale in [1e30f32, 1e-30] {
        let norm = dev.vector(&[3.0 * scale, -4.0 * scale].repeat(100))?.norm(Norm::L2)?;
        assert_relative(norm.into(), 50.0 * f64::from(scale), 1e-6);
    }
    for scale in [1e300, 1e140, 1e-140, 1e-300] {
        let norm = dev.vector(&[3.0 * scale, -4.0 * scale].repeat(100))?.norm(Norm::L2)?;
        assert_relative(norm, 50.0 * scale, 1e-14);
    }
    Ok(())
}

#[test]
fn a_product_neither_overflows_nor_underflows() -> Result<()> {
    let dev = device();
    assert_eq!(dev.vector(&[2f32.powi(100), 0.5f32.powi(100)].repeat(3000))?.prod()?, 1.0);
    let huge = 2f64.powi(1000);
    assert_eq!(dev.vector(&[huge, huge, -5e-324, 1.0 / huge])?.prod()?, -(0.5f64.powi(74)));
    assert_eq!(dev.vector(&[huge; 5])?.prod()?, f64::INFINITY);
    assert_eq!(dev.vector(&[1.0 / huge; 5])?.prod()?, 0.0);
    assert_eq!(dev.vector(&[huge, huge, huge, 0.0])?.prod()?, 0.0);
    Ok(())
}

#[test]
fn log_sum_exp_takes_values_whose_exponentials_do_not_fit() -> Result<()> {
    let dev = device();
    for level in [1e4, -1e4] {
        assert_relative(dev.vector(&[level; 300])?.log_sum_exp()?, level + 300f64.ln(), 1e-15);
    }
    Ok(())
}

#[test]
fn integers_add_up_in_64_bits() -> Result<()> {
    let dev = device();
    assert_eq!(dev.vector(&[255u8; 1000])?.sum()?, 255_000);
    let lowest = dev.vector(&[i32::MIN; 3])?;
    assert_eq!(lowest.sum()?, 3 * i64::from(i32::MIN));
    assert_eq!(lowest.slice(ix![..1])?.dot(&lowest.slice(ix![2..])?)?, 1 << 62);
    assert_eq!(dev.vector(&[u64::MAX, 2])?.sum_axis(..)?.item()?, 1);
    Ok(())
}

#[test]
fn results_repeat_to_the_bit() -> Result<()> {
    let numbers = values::<f64>(60_000, 1);
    let run = |dev: warpmat::Device| {
        let vector = dev.vector(&numbers)?;
        Ok::<_, warpmat::Error>((vector.sum()?, vector.mean_sd(Ddof(1))?))
    };
    // The simulators run their blocks in different orders.
    assert_eq!(run(device())?, run(unchecked_device())?);
    Ok(())
}
