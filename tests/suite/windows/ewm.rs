//! Exponentially weighted statistics.

use warpmat::{Axis, Jagged, Nullable, Partitions, Result};
use warpmat_kernels::algorithms::windows::exponential::TILE;

use super::lines_of;
use crate::common::{assert_refused, assert_same, device, large_or, values};
use crate::order::{answer, assert_all_close};

#[test]
fn every_option_agrees_with_pandas() -> Result<()> {
    let dev = device();
    let (x, expected) = (dev.vector(&answer(&dev, "series")?)?, answer(&dev, "ewm")?);
    for (options, expected) in expected.chunks(3 * x.len()).enumerate() {
        let ewm = if options / 2 == 1 { x.ewm(0.3)?.unadjusted() } else { x.ewm(0.3)? };
        let ewm = if options % 2 == 0 { ewm.skipping_gaps() } else { ewm };
        let found =
            [ewm.mean()?.to_vec()?, ewm.var()?.to_vec()?, ewm.biased().sd()?.square()?.to_vec()?];
        assert_all_close(&found.concat(), expected, 1e-14, options);
    }
    Ok(())
}

#[test]
fn each_segment_starts_afresh_across_tiles() -> Result<()> {
    const ALPHA: f64 = 0.01;
    let (dev, lengths) = (device(), [1, 0, 5, large_or(4500, 2100), 3, 70]);
    let (values, mut expected) = (values::<i32>(lengths.iter().sum(), 1), Vec::<f64>::new());
    for (row, line) in lines_of(&lengths).into_iter().enumerate() {
        let value = f64::from(values[row]);
        expected.push(if row == line.start {
            value
        } else {
            (1.0 - ALPHA) * expected[row - 1] + ALPHA * value
        });
    }
    let jagged =
        Jagged::from_lengths(dev.vector(&values)?, &dev.vector(&lengths.map(|len| len as i64))?)?;
    assert_all_close(&jagged.ewm(ALPHA)?.unadjusted().mean()?.to_vec()?, &expected, 1e-12, "means");
    Ok(())
}

#[test]
fn gaps_hold_the_last_result_however_long_they_are() -> Result<()> {
    let (dev, nan) = (device(), f64::NAN);
    let x = dev.vector(&[nan, 4.0, nan, 13.0])?;
    let ewm = || x.ewm(0.5);
    for (ewm, last) in [
        (ewm()?, 11.2),
        (ewm()?.unadjusted(), 10.0),
        (ewm()?.skipping_gaps(), 10.0),
        (ewm()?.unadjusted().skipping_gaps(), 8.5),
    ] {
        assert_all_close(&ewm.mean()?.to_vec()?, &[nan, 4.0, 4.0, last], 1e-15, last);
    }
    let long = dev.vector(&[vec![1.0, 3.0], vec![nan; 1200], vec![7.0]].concat())?;
    assert_all_close(&long.ewm(0.5)?.var()?.to_vec()?[1201..1202], &[2.0], 1e-15, "variance");
    assert_eq!(long.ewm(0.5)?.mean()?.to_vec()?[1202], 7.0);
    assert_same(&x.ewm(1.0)?.mean()?.to_vec()?, &[nan, 4.0, 4.0, 13.0], "no memory");
    assert_eq!(dev.vector(&[0.1f64; 20])?.ewm(0.3)?.var()?.to_vec()?[1..], [0.0; 19]);
    assert_refused(x.ewm(0.0), &["ewm", "not 0"]);
    assert_refused(x.ewm(1.5), &["1.5"]);
    Ok(())
}

#[test]
fn a_gap_fades_weights_by_its_length_wherever_it_lies() -> Result<()> {
    const ALPHA: f64 = 1e-5;
    let (dev, tile) = (device(), TILE as usize);
    // Gaps within a thread's run, up to a tile's edge, over a tile, and over the end of a family of tiles.
    let far = large_or(31, 5) * tile;
    let rows = [3, 4, 9, 40, tile - 1, tile + 17, 3 * tile, far - 1, far + 2 * tile + 1];
    let mut options = vec![None; far + 2 * tile + 5];
    for (row, value) in
        rows.into_iter().zip([-7.0f64, 2.0, f64::NAN, -11.0, 5.0, 90.0, -40.0, 8.0, 1.0])
    {
        options[row] = Some(value);
    }
    let mut sums = [0.0f64; 3];
    let (means, variances): (Vec<_>, Vec<_>) = (options.iter())
        .map(|value| {
            let powers = value.filter(|x| !x.is_nan()).map_or([0.0; 3], |x| [1.0, x, x * x]);
            sums = [0, 1, 2].map(|power| sums[power] * (1.0 - ALPHA) + powers[power]);
            (sums[1] / sums[0], sums[2] / sums[0] - (sums[1] / sums[0]).powi(2))
        })
        .unzip();
    let x = Nullable::from_options(&dev, &options)?;
    assert_all_close(&x.ewm(ALPHA)?.mean()?.to_vec()?, &means, 1e-10, "means");
    assert_all_close(&x.ewm(ALPHA)?.biased().var()?.to_vec()?, &variances, 1e-9, "variances");
    Ok(())
}

#[test]
fn results_go_back_to_their_rows_and_axes() -> Result<()> {
    let dev = device();
    let columns = dev.matrix([2, 2], &[2.0f32, 10.0, 4.0, 20.0])?;
    assert_eq!(
        columns.ewm_axis(Axis(0), 0.5)?.unadjusted().mean()?.to_vec()?,
        [2.0, 10.0, 3.0, 15.0]
    );
    let shops = Partitions::groups(&dev.vector(&[7, 9, 7, 9])?)?;
    let sales = Nullable::from_options(&dev, &[Some(2.0), None, Some(4.0), Some(1.0f64)])?;
    assert_same(
        &shops.ewm(&sales, 0.5)?.unadjusted().mean()?.to_vec()?,
        &[2.0, f64::NAN, 3.0, 1.0],
        "shops",
    );
    Ok(())
}

#[test]
fn no_size_of_value_spoils_the_spread() -> Result<()> {
    let dev = device();
    let small = dev.vector(&[1i64, 3, 2])?.ewm(0.5)?.sd()?.to_vec()?;
    let large = dev.vector(&[1i64, 3, 2])?.add(1 << 60)?.ewm(0.5)?.sd()?;
    assert_all_close(&large.to_vec()?, &small, 1e-14, "integers");
    for scale in [1e200, 1e-200, 5e307] {
        let scaled =
            dev.vector(&[-3.0, 3.0, 0.0f64])?.mul(scale)?.ewm(0.5)?.biased().sd()?.div(scale)?;
        assert_all_close(
            &scaled.to_vec()?,
            &[0.0, 8f64.sqrt(), (180.0f64 / 49.0).sqrt()],
            1e-14,
            scale,
        );
    }
    Ok(())
}

#[test]
fn an_infinity_never_fades() -> Result<()> {
    let x = device().vector(&[vec![f64::INFINITY], vec![1.0; large_or(9000, 1500)]].concat())?;
    assert!(x.ewm(0.5)?.mean()?.equal(f64::INFINITY)?.all()?);
    assert_eq!(x.ewm(1.0)?.mean()?.to_vec()?, x.to_vec()?);
    Ok(())
}
