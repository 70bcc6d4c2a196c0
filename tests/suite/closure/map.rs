//! `map`, `map_into` and `for_each`.

use warpmat::{Complex, Matrix, Result, Vector, f16, gpu, ix};

use crate::common::{around, assert_refused, assert_same, device, in_every_layout, values};

#[test]
fn every_argument_may_be_any_view_or_a_host_value() -> Result<()> {
    macro_rules! axpy {
        ($a:expr, $x:expr, $y:expr) => {
            gpu!(($a, $x, $y).map(|a: f32, x: f32, y: f32| a * x + y))?.to_vec()?
        };
    }
    let dev = device();
    let lens = around(&[1, 4, 192, 256, 2048]).into_iter().map(|len| vec![len]);
    for shape in lens.chain([vec![], vec![7, 5], vec![11, 259], vec![3, 128], vec![2, 3, 2, 3, 2]])
    {
        let [x, y] = [1, 2].map(|seed| values::<f32>(shape.iter().product(), seed));
        let expected = Vec::from_iter(x.iter().zip(&y).map(|(x, y)| 3.0 * x + y));
        let (a, whole) = (dev.array([], &[3.0])?, dev.array(&shape, &y)?);
        for x in in_every_layout(&dev, &shape, &x, f32::NAN)? {
            assert_same(&axpy!(3.0, x.view(), &whole), &expected, (&shape, x.name));
            assert_same(&axpy!(&a, x.view(), &whole), &expected, (&shape, x.name));
        }
    }
    Ok(())
}

#[test]
fn arguments_broadcast_and_results_of_several_types_come_in_one_pass() -> Result<()> {
    let dev = device();
    let (column, row) = (dev.matrix([2, 1], &[10u8, 20])?, dev.vector(&[1.0, 2.0, 25.0])?);
    let (sums, are_less, halves): (Matrix<f64>, Matrix<bool>, Matrix<f16>) =
        gpu!((&column, &row).map(|c: u8, r: f64| {
            (f64::from(c) + r, f64::from(c) < r, f16::from_f32(r as f32))
        }))?;
    assert_eq!(sums.to_vec()?, [11.0, 12.0, 35.0, 21.0, 22.0, 45.0]);
    assert_eq!(are_less.to_vec()?, [false, false, true, false, false, true]);
    assert_eq!(halves.to_vec()?[3..], [1.0, 2.0, 25.0].map(f16::from_f32));
    Ok(())
}

#[test]
fn results_go_into_any_view_and_nothing_around_it_changes() -> Result<()> {
    let (dev, shape) = (device(), [9, 101]);
    let x = values::<i32>(909, 1);
    let (on_device, mut negated) = (dev.array(shape, &x)?, dev.zeros(shape)?);
    for mut out in in_every_layout(&dev, &shape, &[0; 909], 7)? {
        let filled = out.storage.size() - 909;
        gpu!((&on_device).map_into(|x: i32| (2 * x, -x), (out.view_mut(), &mut negated)))?;
        gpu!((out.view_mut(), &negated).for_each(|sum: &mut i32, x: i32| *sum -= 2 * x))?;
        assert_same(&out.view().to_vec()?, &Vec::from_iter(x.iter().map(|x| 4 * x)), out.name);
        assert_eq!(out.storage.equal(7)?.sum()?, filled as u64, "{}", out.name);
    }
    Ok(())
}

#[test]
fn long_rows_that_start_anywhere_within_a_stripe_are_met_once() -> Result<()> {
    let (dev, rows) = (device(), 33);
    for len in [225, 255, 257, 511] {
        let x = values::<i16>(rows * (len + 1), 1);
        let mixed = x.chunks(len + 1).flat_map(|row| row.windows(2).map(|it| it[0] ^ it[1]));
        let (expected, x) = (Vec::from_iter(mixed), dev.matrix([rows, len + 1], &x)?);
        let (left, right) = (x.slice(ix![.., ..-1])?, x.slice(ix![.., 1..])?);
        let narrow = gpu!((&left, &right).map(|a: i16, b: i16| a ^ b))?;
        assert_same(&narrow.to_vec()?, &expected, len);
        let mut wide = left.cast::<i64>()?;
        gpu!((&mut wide, &right).for_each(|a: &mut i64, b: i16| *a ^= i64::from(b)))?;
        assert_same(&wide.cast::<i16>()?.to_vec()?, &expected, len);
    }
    Ok(())
}

#[test]
fn bad_shapes_and_devices_are_refused() -> Result<()> {
    let (dev, other) = (device(), warpmat::Device::simulator());
    let add =
        |v: &mut Vector<f32>, x: &Matrix<f32>| gpu!((v, x).for_each(|v: &mut f32, x: f32| *v += x));
    let mut v = dev.vector(&[1.0, 2.0])?;
    assert_refused(add(&mut v, &dev.zeros([1, 3])?), &["do not broadcast"]);
    assert_refused(add(&mut v, &dev.zeros([3, 2])?), &["`&mut` argument has shape [2]", "[3, 2]"]);
    assert_refused(add(&mut v, &other.zeros([1, 2])?), &["opened apart"]);
    assert_refused(gpu!((1.0).map(|x: f32| x)), &["no argument is on a device"]);
    assert_eq!(v.to_vec()?, [1.0, 2.0]);
    Ok(())
}

#[test]
fn a_closure_means_what_it_does_on_the_cpu() -> Result<()> {
    let dev = device();
    let (x, y) = (dev.vector(&[4097.0])?, dev.vector(&[16785408.0])?);
    let unfused = gpu!((&x, &y).map(|x: f32, y: f32| ((y - x * x).sqrt(), x.mul_add(-x, y))))?;
    assert_eq!((unfused.0.item()?, unfused.1.item()?), (0.0, -1.0));

    let x =
        [2f64.powi(70), 2f64.powi(40), -7.5, 3.0, -6.0, f64::INFINITY, 1.0, 1e300, f64::INFINITY];
    let y = [7.0, 7.0, 2.0, f64::INFINITY, 3.0, 1.0, 0.0, 1e-310, f64::INFINITY];
    let (x_on, y_on) = (dev.vector(&x)?, dev.vector(&y)?);
    let (wide, narrow) = gpu!((&x_on, &y_on).map(|x: f64, y: f64| (x % y, x as f32 % y as f32)))?;
    for (i, (wide, narrow)) in wide.to_vec()?.into_iter().zip(narrow.to_vec()?).enumerate() {
        let expected = (x[i] % y[i], x[i] as f32 % y[i] as f32);
        assert_eq!(format!("{:?}", (wide, narrow)), format!("{expected:?}"), "{} % {}", x[i], y[i]);
    }

    let z = dev.vector(&[Complex::new(3.0, 4.0)])?;
    assert_eq!(gpu!((&z).map(|z: Complex<f64>| (z * z).norm()))?.item()?, 25.0);
    Ok(())
}

#[test]
fn a_recording_replays_closures() -> Result<()> {
    let dev = device();
    let mut v = dev.vector(&[1u64, 2])?;
    let (step, ()) = dev.record(|| gpu!((&mut v).for_each(|v: &mut u64| *v *= *v + 1)))?;
    step.try_replay()?;
    assert_eq!(v.to_vec()?, [6, 42]);
    Ok(())
}
