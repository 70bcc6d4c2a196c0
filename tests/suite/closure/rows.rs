//! Row programs, and softmax, which is one.

use warpmat::{Axis, KeepDims, Result, bf16, gpu, ix};

use crate::common::{
    around, assert_close, assert_refused, assert_same, device, in_every_layout, unchecked_device,
    values,
};

/// Rows for a thread, for part of a warp, a warp and a block, and some that are streamed.
fn shapes() -> impl Iterator<Item = [usize; 2]> {
    let lens = around(&[1, 16, 200, 1024, 3000]).into_iter().chain([20_000, 40_001]);
    lens.map(|len| [(3000 / (len + 1)).clamp(2, 70), len]).chain([[0, 5]])
}

#[test]
fn rows_of_any_length_and_layout_give_what_plain_loops_do() -> Result<()> {
    let dev = device();
    for shape @ [rows, len] in shapes() {
        let (x, weights, offsets) =
            (values::<i32>(rows * len, 1), values::<i32>(len, 2), values::<i32>(rows, 3));
        let line = |i: usize| &x[i * len..][..len];
        let dots = Vec::from_iter(
            (0..rows)
                .map(|i| line(i).iter().zip(&weights).map(|(x, w)| f64::from(x * w)).sum::<f64>()),
        );
        let element =
            |(i, j): (usize, usize)| dots[i] - f64::from(line(i)[j] + offsets[i]) + j as f64;
        let expected =
            Vec::from_iter((0..rows).flat_map(|i| (0..len).map(move |j| (i, j))).map(element));
        let (weights, offsets) = (dev.vector(&weights)?.cast::<f64>()?, dev.vector(&offsets)?);
        for x in
            in_every_layout(&dev, &shape, &x, i32::MAX)?.iter().take(if len > 3001 { 2 } else { 6 })
        {
            let found = gpu!((x.view(), &weights, &offsets).rows(
                |x: Row<i32>, w: Row<f64>, offset: i32| {
                    let dot = x.map(f64::from).dot(w);
                    (dot, dot - x.zip(x.indices(), move |x, j| f64::from(x + offset) - j as f64))
                }
            ))?;
            assert_same(&found.0.to_vec()?, &dots, (shape, x.name));
            assert_same(&found.1.to_vec()?, &expected, (shape, x.name));
        }
    }
    Ok(())
}

#[test]
fn results_are_summed_over_all_rows() -> Result<()> {
    let dev = device();
    for shape @ [rows, len] in [[0, 3], [20_001, 3], [3001, 40], [30, 9001]] {
        let x = dev.matrix(shape, &values::<i8>(rows * len, 1))?.cast::<f32>()?;
        let (columns, peaks) = gpu!((&x).rows(|x: Row<f32>| (x - x.max(), x.max())).sum())?;
        let of_rows = x.amax_axis(warpmat::KeepDims(Axis(1)))?;
        assert_same(&columns.to_vec()?, &x.sub(&of_rows)?.sum_axis(Axis(0))?.to_vec()?, shape);
        assert_eq!(peaks.item()?, of_rows.sum()?);
    }
    Ok(())
}

#[test]
fn rows_of_one_warp_may_take_different_ways() -> Result<()> {
    let dev = device();
    let x = dev.matrix([50, 40], &values::<f64>(2000, 1))?;
    let mut found = (dev.zeros([50])?, dev.zeros([50])?);
    gpu!((&x).rows_into(
        |x: Row<f64>| {
            let spread = if x.mean() > 0.0 { x.sd(Ddof(1)) } else { -x.min() };
            (spread, (100 * x.argmax() + x.map(|x| x > 0.0).count()) as i64)
        },
        (&mut found.0, &mut found.1)
    ))?;
    let expected = x
        .mean_axis(Axis(1))?
        .greater(0.0)?
        .select(&x.sd_axis(Axis(1), warpmat::Ddof(1))?, &x.amin_axis(Axis(1))?.neg()?)?;
    assert_close(found.0.sub(&expected)?.abs()?.amax()?, 0.0, 1e-15, "spreads");
    let counts = x.greater(0.0)?.count_nonzero_axis(Axis(1))?;
    assert_eq!(found.1.to_vec()?, x.argmax_axis(Axis(1))?.mul(100)?.add(&counts)?.to_vec()?);
    Ok(())
}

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
fn each_row_changes_a_value_of_its_own_once() -> Result<()> {
    let dev = device();
    for shape @ [rows, len] in shapes() {
        let (x, mut counts) = (dev.zeros(shape)?, dev.full([rows], 5)?);
        let before = gpu!((&x, &mut counts).rows(|x: Row<f32>, count: &mut u32| {
            *count += x.len() as u32;
            *count - x.len() as u32
        }))?;
        gpu!((&x, &mut counts).rows(|_: Row<f32>, count: &mut u32| *count += 1))?;
        assert_eq!(
            (before.to_vec()?, counts.to_vec()?),
            (vec![5; rows], vec![6 + len as u32; rows])
        );
    }
    Ok(())
}
