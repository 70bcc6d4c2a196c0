//! Functions of floats whose results are exact. `accuracy.rs` has the others.

use warpmat::{Float, Result};

use crate::common::*;

fn check<T: Float + Sample>() -> Result<()> {
    let scales = [1.0, 10.0, 1e-3, 1e-20, 1e5, 1e10, 1e30, 1e300];
    let scaled =
        values::<f64>(800, 5).into_iter().zip(scales.iter().cycle()).map(|(x, scale)| x * scale);
    let special = [0.0, -0.0, 0.5, 2.5, f64::MAX, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
    let x: Vec<T> = scaled.chain(special).map(T::from_f64).collect();
    let a = device().vector(&x)?;
    for (name, found, reference) in [
        ("sqrt", a.sqrt()?, f64::sqrt as fn(f64) -> f64),
        ("floor", a.floor()?, f64::floor),
        ("ceil", a.ceil()?, f64::ceil),
        ("round", a.round()?, f64::round_ties_even),
    ] {
        let expected: Vec<T> = x.iter().map(|x| T::from_f64(reference(x.to_f64()))).collect();
        assert_same(&found.to_vec()?, &expected, name);
    }
    Ok(())
}

#[test]
fn roots_and_roundings_are_those_of_rust() -> Result<()> {
    check::<f32>()?;
    check::<f64>()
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
