//! Remainders, and the rarer functions of floats.

use warpmat::Result;

use crate::common::{assert_close, assert_refused, assert_same, device};

const INF: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

/// Zeros of either sign differ, and NaNs do not.
#[track_caller]
fn assert_bits(found: Vec<f64>, expected: &[f64]) {
    let shown = |values: &[f64]| format!("{values:?}");
    assert_eq!(shown(&found), shown(expected));
}

#[test]
fn a_remainder_has_the_sign_of_its_divisor() -> Result<()> {
    let dev = device();
    let x = dev.vector(&[2f64.powi(70), 3.0, -3.0, 6.0, -7.0, 1.0, INF, 1.0, -0.0, NAN])?;
    let y = dev.vector(&[7.0, INF, INF, -3.0, 2.0, 0.1, 2.0, 0.0, 5.0, 1.0])?;
    let remainders = [2.0, 3.0, INF, -0.0, 1.0, 0.09999999999999995, NAN, NAN, 0.0, NAN];
    assert_bits(x.remainder(&y)?.to_vec()?, &remainders);
    let floors = [2f64.powi(70) / 7.0, 0.0, -1.0, -2.0, -4.0, 9.0, INF, INF, -0.0, NAN];
    assert_bits(x.floor_divide(&y)?.to_vec()?, &floors);
    assert_eq!(dev.vector(&[2f32.powi(40)])?.remainder(7.0)?.item()?, 2.0);

    let least = dev.vector(&[i32::MIN])?;
    assert_eq!(least.remainder(-1)?.item()?, 0);
    assert_refused(least.floor_divide(-1), &["floor_divide", "past the range"]);
    assert_refused(least.remainder(&dev.vector(&[0])?), &["remainder", "zero"]);
    Ok(())
}

#[test]
fn a_remainder_is_exact_at_any_size() -> Result<()> {
    let (dev, mut rng) = (device(), fastrand::Rng::with_seed(1));
    let mut draw = |_| f64::from_bits(rng.u64(1..INF.to_bits()));
    let [xs, mut ys]: [Vec<f64>; 2] = [0, 1].map(|_| (0..500).map(&mut draw).collect());
    ys[..3].copy_from_slice(&[5e-324, 3e-320, f64::MAX]);
    let expected: Vec<_> = xs.iter().zip(&ys).map(|(x, y)| x % y).collect();
    assert_same(&dev.vector(&xs)?.remainder(&dev.vector(&ys)?)?.to_vec()?, &expected, "remainders");
    Ok(())
}

#[test]
fn inverse_hyperbolics_undo_their_functions() -> Result<()> {
    let dev = device();
    let xs = [1e-30, 0.3, -2.0, 5.0, 700.0];
    for (found, x) in dev.vector(&xs.map(f64::sinh))?.asinh()?.to_vec()?.into_iter().zip(xs) {
        assert_close(found / x, 1.0, 1e-15, x);
    }
    assert_close(dev.vector(&[2f64.cosh()])?.acosh()?.item()?, 2.0, 1e-15, "acosh");
    assert_close(dev.vector(&[0.5f32.tanh()])?.atanh()?.item()?.into(), 0.5, 2e-7, "atanh");
    assert_bits(dev.vector(&[1.0, 0.5, -1e30, INF])?.acosh()?.to_vec()?, &[0.0, NAN, NAN, INF]);
    assert_bits(dev.vector(&[-0.0, 1.0, -1.0, 2.0])?.atanh()?.to_vec()?, &[-0.0, INF, -INF, NAN]);
    Ok(())
}

#[test]
fn special_values_are_those_of_numpy() -> Result<()> {
    let dev = device();
    let x = dev.vector(&[-INF, INF, 0.0, 1000.0, NAN, -0.0])?;
    let y = dev.vector(&[-INF, INF, -50.0, 1000.0, 1.0, INF])?;
    let sums = x.log_add_exp(&y)?.to_vec()?;
    for (found, expected) in sums.into_iter().zip([-INF, INF, 1.9287498479639178e-22]) {
        assert_close(found, expected, 1e-37, "log_add_exp");
    }
    assert_bits(x.log_add_exp(&y)?.to_vec()?[3..].to_vec(), &[1000.0 + 2f64.ln(), NAN, INF]);
    assert_bits(x.copysign(&y)?.to_vec()?, &[-INF, INF, -0.0, 1000.0, NAN, 0.0]);
    assert_bits(x.next_after(&y)?.to_vec()?, &[-INF, INF, -5e-324, 1000.0, NAN, 5e-324]);
    assert_bits(x.sign()?.to_vec()?, &[-1.0, 1.0, 0.0, 1.0, NAN, 0.0]);
    assert_bits(dev.vector(&[-0.7, 2.9])?.trunc()?.to_vec()?, &[-0.0, 2.0]);
    assert_eq!(dev.vector(&[1f32])?.next_after(2.0)?.item()?, 1.0 + f32::EPSILON);
    Ok(())
}

#[test]
fn linspace_has_both_its_ends() -> Result<()> {
    let dev = device();
    assert_eq!(dev.linspace(3.0, 9.0, 0)?.to_vec()?, [0.0; 0]);
    assert_eq!(dev.linspace(3.0, 9.0, 1)?.to_vec()?, [3.0]);
    assert_eq!(dev.linspace(-1.5e308, 1.5e308, 3)?.to_vec()?, [-1.5e308, 0.0, 1.5e308]);
    for len in 2..60 {
        let values = dev.linspace(0.1f64, -0.7, len)?.to_vec()?;
        assert_eq!((values[0], values[len - 1]), (0.1, -0.7));
        assert!(values.is_sorted_by(|a, b| a > b));
    }
    assert_refused(dev.linspace(0.0, INF, 2), &["linspace", "inf"]);
    Ok(())
}

#[test]
fn integer_powers_are_exact_or_wrap() -> Result<()> {
    let dev = device();
    let (bases, exponents) = (dev.vector(&[3i64, -7, 3, 0])?, dev.vector(&[39, 2, 65, 0])?);
    let powers = [4052555153018976267, 49, 7752514261426648835, 1];
    assert_eq!(bases.pow(&exponents)?.to_vec()?, powers);
    assert_eq!(dev.vector(&[-2i8, 3])?.pow(7)?.to_vec()?, [i8::MIN, -117]);
    crate::common::assert_refused(bases.pow(-1), &["no power of -1"]);
    crate::common::assert_refused(bases.pow(&bases), &["no power of -7"]);
    Ok(())
}
