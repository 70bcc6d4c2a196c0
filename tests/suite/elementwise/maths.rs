//! Functions of floats, against the standard library's in f64.

use std::f64::consts::FRAC_PI_2;

use warpmat::{ArrayRef, Float, Rank, Result, Vector};

use crate::common::*;

type Method<T> = fn(&ArrayRef<T, Rank<1>>) -> Result<Vector<T>>;
type Function<T> = (&'static str, Method<T>, fn(f64) -> f64);

/// Values of every size, some near zeros of the sine, and the special ones.
fn arguments() -> Vec<f64> {
    let scales = [1.0, 1.0, 10.0, 100.0, 750.0, 1e-3, 1e-20, 1e5, 1e10, 1e30, 1e300];
    let scaled =
        values::<f64>(1100, 5).into_iter().zip(scales.iter().cycle()).map(|(x, scale)| x * scale);
    let near_zeros = [1.0, 2.0, 3.0, 1e4, 4e4, 1e8, 1e15].map(|quarters| quarters * FRAC_PI_2);
    let special = [
        0.0,
        -0.0,
        0.5,
        2.5,
        88.7,
        -103.0,
        f64::MAX,
        f32::MAX.into(),
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::NAN,
    ];
    scaled.chain(near_zeros).chain(special).collect()
}

fn check<T: Float + Sample>(epsilon: f64, smallest: f64) -> Result<()> {
    macro_rules! functions {
        ($($name:ident),*) => { [$((stringify!($name), ArrayRef::$name as Method<T>, f64::$name as fn(f64) -> f64)),*] };
    }
    let unary = functions!(
        exp, sqrt, floor, ceil, ln, ln_1p, log2, log10, exp_m1, sin, cos, tan, asin, acos, atan,
        sinh, cosh, tanh
    );
    let others: [Function<T>; 4] = [
        ("round", ArrayRef::round, f64::round_ties_even),
        ("pow", |a| a.pow(T::from_f64(-1.25)), |x| x.powf(-1.25)),
        ("atan2", |a| a.atan2(-T::ONE), |x| x.atan2(-1.0)),
        ("hypot", |a| a.hypot(a), |x| x.hypot(x)),
    ];
    let x: Vec<T> = arguments().into_iter().map(T::from_f64).collect();
    let a = device().vector(&x)?;
    for (name, method, reference) in unary.into_iter().chain(others) {
        for (x, found) in x.iter().zip(method(&a)?.to_vec()?) {
            let expected = T::from_f64(reference(x.to_f64())).to_f64();
            let tolerance = if expected.is_finite() {
                (4.0 * epsilon * expected.abs()).max(smallest)
            } else {
                0.0
            };
            assert_close(found.to_f64(), expected, tolerance, (name, x));
        }
    }
    Ok(())
}

#[test]
fn functions_of_f32_are_right_to_4_ulp() -> Result<()> {
    check::<f32>(f64::from(f32::EPSILON) / 2.0, f32::from_bits(4).into())
}

#[test]
fn functions_of_f64_are_right_to_4_ulp() -> Result<()> {
    check::<f64>(f64::EPSILON / 2.0, f64::from_bits(4))
}

#[test]
fn functions_work_in_place_on_views() -> Result<()> {
    let squares: Vec<f64> = (0..35).map(|i| f64::from(i * i)).collect();
    for mut stored in in_every_layout(&device(), &[5, 7], &squares, -1.0)? {
        stored.view_mut().sqrt_in_place()?;
        stored.view_mut().pow_in_place(2.0)?;
        assert_same(&stored.view().to_vec()?, &squares, stored.name);
    }
    Ok(())
}
