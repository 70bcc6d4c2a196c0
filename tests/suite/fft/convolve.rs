//! Convolution by each method, against plain loops.

use warpmat::ConvolveMethod::{Auto, Direct, Fft};
use warpmat::ConvolveMode::{self, Full, Same, Valid};
use warpmat::{ArrayRef, Complex, Device, Field, Result};

use super::{C64, assert_accurate, download, narrowed, noise, upload};
use crate::common::{
    assert_close, assert_refused, assert_same, device, in_every_layout, unchecked_device,
};

fn sides(shape: &[usize]) -> [usize; 2] {
    [shape.iter().rev().nth(1).copied().unwrap_or(1), shape[shape.len() - 1]]
}

fn by_definition<T: Field>(
    a: &ArrayRef<T>,
    b: &ArrayRef<T>,
    mode: ConvolveMode,
) -> Result<Vec<C64>> {
    let (n, m, a, b) = (sides(a.shape()), sides(b.shape()), download(a)?, download(b)?);
    let width = n[1] + m[1] - 1;
    let mut full = vec![C64::ZERO; (n[0] + m[0] - 1) * width];
    for (i, x) in a.iter().enumerate() {
        for (j, y) in b.iter().enumerate() {
            let product = if T::IS_COMPLEX { x * y } else { (x.re * y.re).into() };
            full[(i / n[1] + j / m[1]) * width + i % n[1] + j % m[1]] += product;
        }
    }
    let [rows, columns] = [0, 1].map(|axis| {
        let len = match mode {
            Full => n[axis] + m[axis] - 1,
            Same => n[axis],
            _ => n[axis].abs_diff(m[axis]) + 1,
        };
        let start = (n[axis] + m[axis] - 1 - len) / 2;
        start..start + len
    });
    Ok(rows.flat_map(|row| full[row * width..][columns.clone()].to_vec()).collect())
}

fn assert_right<T: Field>(a: &ArrayRef<T>, b: &ArrayRef<T>, modes: &[ConvolveMode]) -> Result<()> {
    for &mode in modes {
        let expected = by_definition(a, b, mode)?;
        for method in [Direct, Fft] {
            assert_accurate(
                &a.convolve_with(b, mode, method)?,
                &expected,
                1 << 20,
                (a, b, mode, method),
            );
        }
    }
    Ok(())
}

fn assert_right_for<T: Field>(
    dev: &Device,
    a: &[usize],
    b: &[usize],
    modes: &[ConvolveMode],
) -> Result<()> {
    let of_shape =
        |shape: &[usize], seed| upload::<T>(dev, shape, &noise::<T>(shape.iter().product(), seed));
    assert_right(&of_shape(a, 1)?, &of_shape(b, 2)?, modes)
}

#[test]
fn vectors_of_any_two_lengths() -> Result<()> {
    let dev = device();
    for (n, m) in [(1, 1), (7, 1), (2, 9), (8, 4), (5, 5), (40, 37), (1100, 6)] {
        assert_right_for::<f32>(&dev, &[n], &[m], &[Full, Same, Valid])?;
        assert_right_for::<C64>(&dev, &[n], &[m], &[Full, Same, Valid])?;
    }
    Ok(())
}

#[test]
fn matrices_with_taps_in_a_row_a_column_or_both() -> Result<()> {
    let dev = unchecked_device();
    for (a, b) in [
        ([9, 12], [3, 4]),
        ([2, 3], [6, 7]),
        ([3, 600], [1, 5]),
        ([300, 3], [4, 1]),
        ([1, 4], [5, 6]),
    ] {
        assert_right_for::<f64>(&dev, &a, &b, &[Full, Same, Valid])?;
        assert_right_for::<Complex<f32>>(&dev, &a, &b, &[Same])?;
    }
    assert_right_for::<f32>(&dev, &[2, 9], &[7, 3], &[Full, Same])
}

#[test]
fn taps_that_no_block_holds() -> Result<()> {
    let dev = unchecked_device();
    let (a, b) = (upload::<f64>(&dev, &[4300], &noise::<f64>(4300, 1))?, dev.ones(&[4200])?);
    let sums = a.convolve_with(&b, Valid, Direct)?;
    assert_accurate(&a.convolve_with(&b, Valid, Fft)?, &download(&sums)?, 1 << 20, ());
    assert_close(sums.to_vec()?[0], a.to_vec()?[..4200].iter().sum(), 1e-12, ());
    Ok(())
}

#[test]
fn any_view_of_either() -> Result<()> {
    let dev = device();
    let stored = |shape: &[usize], seed| {
        in_every_layout(
            &dev,
            shape,
            &narrowed::<f32>(&noise::<f32>(shape.iter().product(), seed)),
            f32::NAN,
        )
    };
    for (a, b) in stored(&[4, 11], 1)?.iter().zip(stored(&[1, 3], 2)?.iter().rev()) {
        assert_right(&a.view(), &b.view(), &[Same])?;
    }
    Ok(())
}

#[test]
fn a_nan_reaches_only_the_results_that_it_is_a_term_of() -> Result<()> {
    let (dev, nan) = (device(), f64::NAN);
    let (x, taps) = (dev.vector(&[1.0, 2.0, nan, 4.0, 5.0, 6.0])?, dev.vector(&[1.0, 1.0])?);
    for method in [Auto, Direct, Fft] {
        assert_same(
            &x.convolve_with(&taps, Full, method)?.to_vec()?,
            &[1.0, 3.0, nan, nan, 9.0, 11.0, 6.0],
            method,
        );
    }
    Ok(())
}

#[test]
fn each_method_has_nan_and_infinities_in_the_same_places() -> Result<()> {
    let dev = unchecked_device();
    let cases: [(&[usize], &[usize]); 2] = [(&[2000], &[300]), (&[12, 14], &[3, 3])];
    for ((a, b), is_in_taps) in cases.into_iter().zip([false, true]).chain([(cases[1], false)]) {
        let [mut x, mut taps] = [a, b].map(|shape| noise::<f64>(shape.iter().product(), 1));
        if is_in_taps {
            taps[0].re = f64::INFINITY;
        } else {
            (x[3].re, x[100].re, x[150].re) = (f64::NAN, f64::INFINITY, f64::NEG_INFINITY);
        }
        let (x, taps) = (upload::<f64>(&dev, a, &x)?, upload::<f64>(&dev, b, &taps)?);
        let expected = by_definition(&x, &taps, Full)?;
        assert!(
            expected.iter().any(|it| it.is_finite()) && expected.iter().any(|it| it.is_infinite())
        );
        for method in [Auto, Direct, Fft] {
            for (at, found) in
                x.convolve_with(&taps, Full, method)?.to_vec()?.into_iter().enumerate()
            {
                assert_close(found, expected[at].re, 1e-12, (a, method, at));
            }
        }
    }
    Ok(())
}

#[test]
fn a_transform_that_overflows_does_not_show() -> Result<()> {
    let dev = device();
    let sums = dev.full([50], 1e38f32)?.convolve_with(&dev.vector(&[1.0, 1.0])?, Valid, Fft)?;
    assert_eq!(sums.to_vec()?, [2e38; 49]);
    Ok(())
}

#[test]
fn correlation_turns_and_conjugates_the_pattern() -> Result<()> {
    let (dev, i) = (device(), C64::I);
    let (x, pattern) = (
        dev.vector(&[1.0 + i, 2.0.into(), 3.0 - i])?,
        dev.vector(&[C64::ZERO, C64::ONE, 0.5 * i])?,
    );
    let expected = [0.5 - 0.5 * i, C64::ONE, 1.5 - 1.5 * i, 3.0 - i, C64::ZERO];
    assert_eq!(x.correlate(&pattern, Full)?.to_vec()?, expected);
    let (m, corner) =
        (dev.matrix([2, 2], &[1.0, 2.0, 3.0, 4.0])?, dev.matrix([2, 2], &[1.0, 0.0, 0.0, 0.0])?);
    assert_eq!(m.correlate(&corner, Valid)?.to_vec()?, [1.0]);
    Ok(())
}

#[test]
fn shapes_that_do_not_suit_are_refused() -> Result<()> {
    let dev = device();
    let zeros = |shape: &[usize]| dev.zeros::<f32, _>(shape);
    assert_refused(
        zeros(&[3])?.convolve(&zeros(&[1, 3])?, Full),
        &["[[3], [1, 3]]", "two vectors"],
    );
    assert_refused(
        zeros(&[1, 1, 1])?.correlate(&zeros(&[1, 1, 1])?, Full),
        &["correlate", "two matrices"],
    );
    assert_refused(zeros(&[3])?.convolve(&zeros(&[0])?, Same), &["empty"]);
    assert_refused(zeros(&[3, 1])?.convolve(&zeros(&[1, 3])?, Valid), &["fits within"]);
    Ok(())
}
