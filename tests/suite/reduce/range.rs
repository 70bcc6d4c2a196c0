//! Reductions at the ends of their types' range and precision, on arrays, axes and segments.

use warpmat::{Axis, Ddof, Element, Error, Jagged, Result};

use crate::common::{assert_close, assert_refused, device, values};

/// The means and standard deviations that each way of reducing gives.
fn means_and_sds<T: Element<Real = f64>>(values: &[T]) -> Result<[(f64, f64); 3]> {
    let dev = device();
    let (v, jagged) = (dev.vector(values)?, Jagged::from_rows(&dev, &[values])?);
    let m = dev.matrix([values.len(), 1], values)?.broadcast([values.len(), 2])?.try_clone()?;
    let (means, sds) = m.mean_sd_axis(Axis(0), Ddof(1))?;
    Ok([
        (v.mean()?, v.sd(Ddof(1))?),
        (means.to_vec()?[1], sds.to_vec()?[1]),
        (jagged.mean()?.item()?, jagged.mean_sd(Ddof(1))?.1.item()?),
    ])
}

#[test]
fn large_integers_are_not_rounded_first() -> Result<()> {
    let base = 1i64 << 60;
    assert_eq!(means_and_sds(&[base + 1, base + 2, base + 3])?, [(base as f64, 1.0); 3]);
    assert_eq!(
        means_and_sds(&[u64::MAX, u64::MAX - 2, u64::MAX - 4])?,
        [(u64::MAX as f64, 2.0); 3]
    );
    for (_, sd) in means_and_sds(&Vec::from_iter((0..6001).map(|i| i64::MIN + i)))? {
        assert_close(sd, (6001.0f64 * 6002.0 / 12.0).sqrt(), 1e-11, "a count");
    }
    for (_, sd) in means_and_sds(&[i64::MIN, i64::MAX].repeat(50))? {
        assert_close(sd / 2f64.powi(63), (100.0f64 / 99.0).sqrt(), 1e-14, "both ends");
    }
    assert_eq!(means_and_sds(&[base + 1, -base])?.map(|(mean, _)| mean), [0.5; 3]);
    let both = Jagged::from_rows(&device(), &[[i64::MIN, i64::MAX]])?;
    assert_eq!([both.mean_sd(Ddof(0))?.0.item()?, both.values().mean_sd(Ddof(0))?.0], [-0.5; 2]);
    Ok(())
}

#[test]
fn a_standard_deviation_scales_with_its_data() -> Result<()> {
    // Stretches of equal values, and a late outlier, make the parts disagree on their zoom.
    let mut plain = [vec![0.25; 700], values::<f64>(3000, 1)].concat();
    for outlier in [0.5, 1e100] {
        plain[3500] = outlier;
        let (mean, sd) = means_and_sds(&plain)?[0];
        for scale in [-1000, -520, -470, 200, 470, 680, 1022].map(|power| 2f64.powi(power)) {
            let scaled = Vec::from_iter(plain.iter().map(|value| value * scale));
            for found in
                means_and_sds(&scaled)?.into_iter().filter(|_| (outlier * scale).is_finite())
            {
                assert_close(found.0 / scale, mean, 1e-14 * sd, (outlier, scale));
                assert_close(found.1 / scale, sd, 1e-14 * sd, (outlier, scale));
            }
        }
    }
    assert_eq!(means_and_sds(&[-1.5e308, 0.0, 1.5e308])?, [(0.0, 1.5e308); 3]);
    assert_eq!(means_and_sds(&[0.0, 5e-324, 1e-323])?, [(5e-324, 5e-324); 3]);
    Ok(())
}

#[test]
fn log_sum_exp_keeps_a_small_remainder() -> Result<()> {
    const REMAINDER: f64 = 1.9287498479639178e-22;
    let dev = device();
    for len in [2, 9000] {
        let mut terms = vec![-50.0; len];
        terms[len / 3] = 0.0;
        let (v, expected) = (dev.vector(&terms)?, REMAINDER * (len - 1) as f64);
        let segment = Jagged::from_rows(&dev, &[&terms])?.log_sum_exp()?.item()?;
        for found in [v.log_sum_exp()?, v.log_sum_exp_axis(Axis(0))?.item()?, segment] {
            assert_close(found, expected, 1e-14 * expected, len);
        }
        assert_close(v.cast::<f32>()?.log_sum_exp()?.into(), expected, 1e-6 * expected, len);
    }
    assert_close(dev.full([1000], 0.0)?.log_sum_exp()?, 1000f64.ln(), 1e-14, "ties");
    Ok(())
}

#[test]
fn an_integer_total_on_the_host_is_exact_or_refused() -> Result<()> {
    let dev = device();
    let signed = |values: &[i64]| dev.vector(values);
    assert!(matches!(signed(&[i64::MAX, 1])?.sum(), Err(Error::Arithmetic { .. })));
    assert_refused(signed(&[i64::MIN, -1])?.sum(), &["sum", "range of i64", "`sum_axis`"]);
    assert_refused(dev.vector(&[u64::MAX, 1])?.sum(), &["range of u64"]);
    assert_eq!(signed(&[vec![i64::MAX; 5000], vec![-i64::MAX; 4999]].concat())?.sum()?, i64::MAX);
    assert_eq!(signed(&[i64::MAX, 1])?.sum_axis(Axis(0))?.item()?, i64::MIN);

    assert_refused(signed(&[1 << 62, 2])?.prod(), &["prod", "range of i64"]);
    assert_refused(signed(&[i64::MIN, -1])?.prod(), &["range of i64"]);
    assert_refused(dev.full([64], 2u8)?.prod(), &["range of u64"]);
    assert_refused(dev.full([999], -3i32)?.prod(), &["range of i64"]);
    assert_eq!(signed(&[1 << 62, -2])?.prod()?, i64::MIN);
    assert_eq!(dev.vector(&[u64::MAX / 3, 3])?.prod()?, u64::MAX);
    assert_eq!(signed(&[vec![i64::MAX; 500], vec![0]].concat())?.prod()?, 0);

    let (least, wide) = (dev.full([2], i32::MIN)?, dev.full([4], 1u64 << 63)?);
    assert_refused(least.dot(&least), &["dot", "range of i64"]);
    assert_refused(wide.dot(&wide), &["range of u64"]);
    let huge = signed(&[i64::MAX, i64::MAX, 3])?;
    assert_eq!(huge.dot(&signed(&[i64::MAX, -i64::MAX, -1])?)?, -3);
    Ok(())
}
