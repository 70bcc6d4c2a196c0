//! Softmax: as a row program, in two passes, and of short lines.

use warpmat::{Axis, Floating, KeepDims, Result, bf16, f16, ix};

use super::rows::shapes;
use crate::common::{
    assert_close, assert_refused, assert_same, device, in_every_layout, rows_to_fill,
    unchecked_device, values,
};

#[test]
fn softmax_along_any_axis_is_that_of_a_plain_loop() -> Result<()> {
    let dev = device();
    for shape @ [rows, len] in shapes() {
        let x = Vec::from_iter(values::<f32>(rows * len, 1).iter().map(|x| 20.0 * x));
        let m = dev.matrix(shape, &x)?;
        let found =
            [m.softmax(Axis(1))?.to_vec()?, m.t().try_clone()?.softmax(Axis(0))?.t().to_vec()?];
        let logs = m.log_softmax(Axis(1))?.to_vec()?;
        for (i, line) in x.chunks(len.max(1)).enumerate() {
            let total: f64 = line.iter().map(|&x| f64::from(x).exp()).sum();
            for (at, &x) in (i * len..).zip(line) {
                let expected = f64::from(x).exp() / total;
                found.iter().for_each(|found| {
                    assert_close(found[at].into(), expected, 3e-6 * expected, (shape, at))
                });
                assert_close(logs[at].into(), expected.ln(), 5e-6, (shape, at));
            }
        }
    }
    assert_refused(dev.zeros::<f32, _>([])?.softmax(Axis(0)), &["no axis 0"]);
    Ok(())
}

#[test]
fn softmax_of_lines_side_by_side_in_every_layout() -> Result<()> {
    let dev = device();
    for (shape, axis) in [([3, 70, 5], 1), ([2, 41, 45], 2), ([700, 1, 3], 0), ([17, 9, 33], 0)] {
        let x = dev.array(shape, &values::<f64>(shape.iter().product(), 1))?;
        let expected = x.sub(&x.log_sum_exp_axis(KeepDims(Axis(axis)))?)?.to_vec()?;
        for stored in in_every_layout(&dev, &shape, &x.to_vec()?, f64::NAN)? {
            let (found, logs) =
                (stored.view().softmax(Axis(axis))?, stored.view().log_softmax(Axis(axis))?);
            for ((found, log), expected) in
                found.to_vec()?.into_iter().zip(logs.to_vec()?).zip(&expected)
            {
                assert_close(found.ln(), *expected, 1e-14, (shape, stored.name));
                assert_close(log, *expected, 1e-14, (shape, stored.name));
            }
        }
    }
    for bad in [f32::NAN, f32::INFINITY] {
        let mut m = dev.zeros([32, 2])?;
        m.slice_mut(ix![20, 0])?.fill(bad)?;
        assert_same(&m.softmax(Axis(0))?.to_vec()?, &[f32::NAN, 1.0 / 32.0].repeat(32), bad);
    }
    Ok(())
}

#[test]
fn softmax_of_a_large_transpose_is_that_of_its_copy() -> Result<()> {
    let dev = unchecked_device();
    let shape = [50, rows_to_fill(&dev, 50)];
    let stored = dev.matrix(shape, &values::<f32>(shape[0] * shape[1], 1))?;
    let (view, copy) = (stored.t(), stored.t().try_clone()?);
    for axis in [Axis(0), Axis(1)] {
        assert!(view.softmax(axis)?.to_vec()? == copy.softmax(axis)?.to_vec()?, "{axis:?}");
    }
    Ok(())
}

#[test]
fn softmax_keeps_its_digits_beside_huge_values_and_minus_infinity() -> Result<()> {
    let dev = device();
    for leading in [2, 4998, 40_000] {
        let x = [vec![f32::NEG_INFINITY; leading], vec![3.0; 2]].concat();
        let expected = [vec![0.0; leading], vec![0.5; 2]].concat();
        assert_same(&dev.vector(&x)?.softmax(Axis(0))?.to_vec()?, &expected, leading);
    }
    assert!(
        dev.full([3], f32::NEG_INFINITY)?.softmax(Axis(0))?.to_vec()?.iter().all(|it| it.is_nan())
    );
    for log in dev.full([4], 2f32.powi(30))?.log_softmax(Axis(0))?.to_vec()? {
        assert_close(log.into(), -4f64.ln(), 2e-7, "four huge values");
    }
    let logs = dev.vector(&[0.0, -50.0])?.log_softmax(Axis(0))?.to_vec()?;
    assert_close(logs[0], -1.9287498479639178e-22, 1e-37, "beside 1");
    assert_eq!(logs[1], -50.0);
    assert_eq!(dev.full([512], bf16::ONE)?.softmax(Axis(0))?.amax()?, bf16::from_f32(1.0 / 512.0));
    Ok(())
}

#[test]
fn softmax_does_not_drift_along_a_slow_rise() -> Result<()> {
    let (dev, len) = (unchecked_device(), 1 << 15);
    let ramp = Vec::from_iter((0..len).map(|i| i as f32 / len as f32));
    let columns = dev.matrix([len, 1], &ramp)?.broadcast([len, 96])?.try_clone()?;
    let sum: f64 = ramp.iter().map(|&x| f64::from(x).exp()).sum();
    let first = columns.softmax(Axis(0))?.get_row(0)?.amax()?;
    assert_close(f64::from(first) * sum, 1.0, 5e-7, "the first share");
    Ok(())
}

#[test]
fn short_lines_are_as_plain_loops_have_them() -> Result<()> {
    fn check<T: Floating>(len: usize, tolerance: f64) -> Result<()> {
        let (dev, lines) = (device(), 1001);
        let mut x =
            Vec::from_iter(values::<f64>(lines * len, 1).iter().map(|x| T::from_f64(4.0 * x)));
        for (line, odd) in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY].into_iter().enumerate() {
            x[line * len] = T::from_f64(odd);
        }
        let m = dev.matrix([lines, len], &x)?;
        let found = m.softmax(Axis(1))?.to_vec()?;
        let logs = m.t().try_clone()?.log_softmax(Axis(0))?.t().to_vec()?;
        for (at, x_at) in x.iter().enumerate() {
            let total: f64 = x[at / len * len..][..len].iter().map(|x| x.cast::<f64>().exp()).sum();
            let log = if total.is_finite() { x_at.cast::<f64>() - total.ln() } else { f64::NAN };
            assert_close(found[at].cast(), log.exp(), tolerance, (T::DTYPE, len, at));
            assert_close(logs[at].cast(), log, 8.0 * tolerance, (T::DTYPE, len, at));
        }
        Ok(())
    }
    (1..=8).try_for_each(|len| check::<f16>(len, 1e-3))?;
    (1..=4).try_for_each(|len| check::<f32>(len, 4e-7))?;
    check::<f64>(2, 1e-15)?;
    let logs =
        device().matrix([2, 2], &[0.0, -50.0, -50.0, 0.0])?.log_softmax(Axis(1))?.to_vec()?;
    assert_close(logs[3], -1.9287498479639178e-22, 1e-37, "beside 1");
    Ok(())
}
