//! NaN, infinities, zeros, the ends of integer types, and no elements at all.

use warpmat::{Axis, Ddof, Float, Norm, Result};

use crate::common::{assert_refused, assert_same, device, for_each_element};

const INF: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

#[test]
fn nan_spreads_from_every_place() -> Result<()> {
    fn of<T: Float>(len: usize, place: usize) -> Result<()> {
        let mut values: Vec<T> = (0..len).map(|i| T::from_u64(i as u64 % 7)).collect();
        values[place] = T::NAN;
        let v = device().vector(&values)?;
        let norms = [v.norm(Norm::L1)?, v.norm(Norm::L2)?, v.norm(Norm::Infinity)?];
        let others = [v.amin()?, v.amax()?, v.sum()?, v.prod()?, v.log_sum_exp()?];
        assert!(norms.iter().chain(&others).all(|x| x.is_nan()), "{norms:?} {others:?}");
        assert_same(&<[f64; 2]>::from(v.mean_sd(Ddof(0))?), &[NAN; 2], place);
        assert_eq!([v.argmin()?, v.argmax()?], [place as i64; 2]);
        Ok(())
    }
    for (len, place) in [(3, 0), (3, 1), (3, 2), (900, 0), (900, 517), (900, 899)] {
        for_each_element!(of(len, place): f32, f64);
    }
    Ok(())
}

#[test]
fn the_first_nan_is_the_extreme() -> Result<()> {
    let mut values = vec![1.0; 900];
    values[301..].fill(NAN);
    let v = device().vector(&values)?;
    assert_eq!([v.argmin()?, v.argmax()?], [301; 2]);
    Ok(())
}

#[test]
fn infinities_give_what_arithmetic_gives() -> Result<()> {
    fn of<T: Float>(ends: [f64; 2], expected: [f64; 6]) -> Result<()> {
        let mut values = vec![T::ONE; 100];
        (values[0], values[99]) = (T::from_f64(ends[0]), T::from_f64(ends[1]));
        let v = device().vector(&values)?;
        let (mean, sd) = v.mean_sd(Ddof(0))?;
        let (peak, norm) = (v.log_sum_exp()?.cast::<f64>().floor(), v.norm(Norm::L2)?.cast());
        assert_same(&[v.sum()?.cast(), v.mean()?, mean, sd, peak, norm], &expected, ends);
        Ok(())
    }
    for_each_element!(of([INF, 1.0], [INF, INF, INF, NAN, INF, INF]): f32, f64);
    for_each_element!(of([1.0, -INF], [-INF, -INF, -INF, NAN, 5.0, INF]): f32, f64);
    for_each_element!(of([INF, -INF], [NAN, NAN, NAN, NAN, INF, INF]): f32, f64);

    let lowest = device().vector(&[-INF; 40])?;
    assert_eq!([lowest.log_sum_exp()?, lowest.amax()?, lowest.nanmax()?], [-INF; 3]);
    assert_eq!(lowest.argmax()?, 0);
    Ok(())
}

#[test]
fn nothing_is_left_when_all_are_nan() -> Result<()> {
    let v = device().vector(&[NAN; 40])?;
    let found = [v.nansum()?, v.nanmean()?, v.nansd(Ddof(0))?, v.nanmin()?, v.nanmax()?];
    assert_same(&found, &[0.0, NAN, NAN, NAN, NAN], "all NaN");
    Ok(())
}

#[test]
fn the_two_zeros_are_equal_and_nan_is_not_zero() -> Result<()> {
    let dev = device();
    let zeros = dev.vector(&[0.0f32, -0.0, 0.0])?;
    assert_eq!((zeros.argmin()?, zeros.argmax()?, zeros.any()?), (0, 0, false));
    assert_eq!(dev.vector(&[NAN, -0.0, 5e-324])?.count_nonzero()?, 2);
    Ok(())
}

#[test]
fn extremes_reach_the_ends_of_every_type() -> Result<()> {
    fn of<T: warpmat::Element>() -> Result<()> {
        let dev = device();
        let v = dev.vector(&[T::HIGHEST, T::LOWEST, T::ONE, T::LOWEST])?;
        assert_eq!((v.amin()?, v.amax()?, v.argmin()?, v.argmax()?), (T::LOWEST, T::HIGHEST, 1, 0));
        for end in [T::LOWEST, T::HIGHEST] {
            let v = dev.vector(&[end; 70])?;
            assert_eq!((v.amin()?, v.amax()?, v.argmin()?, v.argmax()?), (end, end, 0, 0));
        }
        Ok(())
    }
    for_each_element!(of());
    Ok(())
}

#[test]
fn no_elements() -> Result<()> {
    let dev = device();
    let m = dev.matrix::<f64>([0, 3], &[])?;
    assert_refused(m.amax_axis(Axis(0)), &["amax_axis", "no elements", "[0, 3]"]);
    assert_refused(m.argmin(), &["argmin", "no elements"]);
    assert_refused(m.nanmin(), &["nanmin", "no elements"]);
    assert_eq!(m.amax_axis(Axis(1))?.shape(), [0]);
    assert_same(&m.mean_axis(Axis(0))?.to_vec()?, &[NAN; 3], "means");
    assert_eq!(m.sum_axis(Axis(0))?.to_vec()?, [0.0; 3]);
    assert_same(
        &[m.mean()?, m.sd(Ddof(0))?, m.prod()?, m.log_sum_exp()?],
        &[NAN, NAN, 1.0, -INF],
        0,
    );
    assert_eq!([m.norm(Norm::L1)?, m.norm(Norm::L2)?, m.norm(Norm::Infinity)?], [0.0; 3]);
    assert_eq!((m.any()?, m.all()?, m.count_nonzero()?), (false, true, 0));
    assert_eq!(dev.array::<i32, _>([4, 0, 600], &[])?.sum()?, 0);
    Ok(())
}

#[test]
fn too_few_elements_for_a_deviation() -> Result<()> {
    let one = device().vector(&[4.0])?;
    assert_eq!(one.mean_sd(Ddof(0))?, (4.0, 0.0));
    for ddof in [1, 2, usize::MAX] {
        assert!(one.sd(Ddof(ddof))?.is_nan());
    }
    Ok(())
}
