//! Row programs.

use warpmat::{Axis, Result, gpu};

use crate::common::{around, assert_close, assert_same, device, in_every_layout, values};

/// Rows for a thread, for part of a warp, a warp and a block, and some that are streamed.
pub(super) fn shapes() -> impl Iterator<Item = [usize; 2]> {
    let lens = around(&[1, 7, 16, 200, 1024, 3000]).into_iter().chain([20_000, 40_001]);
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
