//! Arithmetic, functions, reductions and files of complex numbers.

use std::f64::consts::{FRAC_PI_4, LN_2};

use warpmat::{Axis, Complex, Jagged, Norm, Result, io, ix};

use crate::common::{assert_refused, device, in_every_layout, values};

type Z = Complex<f64>;

pub fn numbers(len: usize, seed: u64) -> Vec<Z> {
    values::<f64>(2 * len, seed).chunks(2).map(|parts| Z::new(parts[0], parts[1])).collect()
}

#[track_caller]
pub fn assert_near(found: &[Z], expected: &[Z], tolerance: f64, context: impl std::fmt::Debug) {
    assert_eq!(found.len(), expected.len(), "lengths, in {context:?}");
    for (found, expected) in found.iter().zip(expected) {
        let is_near = found == expected || (found - expected).norm() <= tolerance * expected.norm();
        assert!(is_near, "{found:e} is not near {expected:e}, in {context:?}");
    }
}

#[test]
fn arithmetic_and_functions_agree_with_num_complex() -> Result<()> {
    let (dev, all, w) =
        (device(), Vec::from_iter(numbers(5 * 9, 1).iter().map(|z| z * 3.0)), Z::new(0.5, -2.0));
    for stored in in_every_layout(&dev, &[5, 9], &all, Z::new(f64::NAN, 0.0))? {
        let (z, single) = (stored.view(), stored.view().cast::<Complex<f32>>()?);
        macro_rules! compare {
            ($($method:ident($($argument:expr)?) => $reference:expr;)*) => {$(
                let expected = Vec::from_iter(all.iter().copied().map($reference));
                let context = (stored.name, stringify!($method));
                assert_near(&z.$method($($argument)?)?.to_vec()?, &expected, 1e-14, context);
                let found = single.$method($(Complex::new($argument.re as f32, $argument.im as f32))?)?;
                assert_near(&found.cast()?.to_vec()?, &expected, 3e-6, context);
            )*};
        }
        compare! {
            add(w) => |z| z + w;
            rsub(w) => |z| w - z;
            mul(w) => |z| z * w;
            div(w) => |z| z / w;
            rdiv(w) => |z| w / z;
            neg() => |z| -z;
            conj() => |z| z.conj();
            exp() => Z::exp;
            exp_m1() => |z| z.exp() - 1.0;
            ln() => Z::ln;
            ln_1p() => |z: Z| (z + 1.0).ln();
            sqrt() => Z::sqrt;
            sign() => |z| z / z.norm();
        }
        let polar = z.abs()?.to_vec()?.into_iter().zip(z.arg()?.to_vec()?);
        assert_near(
            &Vec::from_iter(polar.map(|(r, angle)| Z::from_polar(r, angle))),
            &all,
            1e-15,
            "polar",
        );
    }
    Ok(())
}

#[test]
fn nothing_overflows_or_vanishes_on_the_way() -> Result<()> {
    let dev = device();
    for size in [f64::MAX, 1e200, 1e-200, 5e-324] {
        let z = dev.vector(&[Z::new(size, size)])?;
        assert_near(&z.div(Z::new(size, -size))?.to_vec()?, &[Z::I], 1e-15, size);
        assert_near(&z.ln()?.to_vec()?, &[Z::new(size.ln() + LN_2 / 2.0, FRAC_PI_4)], 1e-15, size);
        let root = Z::new(1.0, 1.0).sqrt() * size.sqrt();
        assert_near(&z.sqrt()?.to_vec()?, &[root], 1e-15, size);
        assert_near(&z.sign()?.to_vec()?, &[Z::cis(FRAC_PI_4)], 1e-15, size);
    }
    assert_eq!(
        dev.vector(&[Complex::new(3.0 * 2f32.powi(100), 2f32.powi(102))])?.abs()?.item()?,
        5.0 * 2f32.powi(100)
    );
    assert_eq!(dev.vector(&[Z::new(1e300, 1e-300)])?.div(Z::ONE)?.item()?, Z::new(1e300, 1e-300));
    assert!(dev.vector(&[Z::new(710.0, FRAC_PI_4)])?.exp()?.is_finite()?.item()?);
    let factors = dev.vector(&[Z::new(0.0, 1e200), Z::new(1e200, 0.0), Z::new(0.0, 1e-300)])?;
    assert_near(&[factors.prod()?], &[Z::new(-1e100, 0.0)], 1e-15, "prod");
    assert_near(&factors.cumprod()?.to_vec()?[2..], &[Z::new(-1e100, 0.0)], 1e-15, "cumprod");
    Ok(())
}

#[test]
fn small_arguments_cuts_and_special_values() -> Result<()> {
    let (dev, infinity) = (device(), f64::INFINITY);
    let tiny = dev.vector(&[Z::new(1.0, 1.0) * 2f64.powi(-70), Z::new(2f64.powi(-70), 0.0)])?;
    assert_eq!(
        (tiny.ln_1p()?.to_vec()?, tiny.exp_m1()?.to_vec()?),
        (tiny.to_vec()?, tiny.to_vec()?)
    );
    let cut =
        dev.vector(&[Z::new(-4.0, 0.0), Z::new(-4.0, -0.0), Z::ZERO, Z::new(-infinity, 1.0)])?;
    assert_eq!(cut.sqrt()?.to_vec()?, [Z::I * 2.0, Z::I * -2.0, Z::ZERO, Z::new(0.0, infinity)]);
    assert_eq!(cut.ln()?.imag().sign()?.to_vec()?, [1.0, -1.0, 0.0, 1.0]);
    assert_eq!(cut.ln()?.real().to_vec()?[2..], [-infinity, infinity]);
    assert_eq!(
        dev.vector(&[Z::new(infinity, 0.0), Z::new(-infinity, 1.0)])?.exp()?.to_vec()?,
        [Z::new(infinity, 0.0), Z::ZERO]
    );
    assert_eq!(
        dev.vector(&[Z::new(1.0, -1.0)])?.div(Z::ZERO)?.item()?,
        Z::new(infinity, -infinity)
    );
    let odd = dev.vector(&[Z::ONE, Z::new(0.0, f64::NAN), Z::new(0.0, -infinity), Z::ZERO])?;
    assert_eq!(odd.is_nan()?.to_vec()?, [false, true, false, false]);
    assert_eq!(odd.is_infinite()?.to_vec()?, [false, false, true, false]);
    assert_eq!(odd.is_finite()?.to_vec()?, [true, false, false, true]);
    assert_eq!(odd.equal(&odd)?.to_vec()?, [true, false, true, true]);
    assert_eq!((odd.count_nonzero()?, odd.nonzero()?[0].to_vec()?), (3, vec![0, 1, 2]));
    Ok(())
}

#[test]
fn reductions_and_scans_agree_with_loops() -> Result<()> {
    let (dev, all) = (device(), numbers(3 * 700, 2));
    let rows = |of_row: fn(&[Z]) -> Z| Vec::from_iter(all.chunks(700).map(of_row));
    let running = |row: &[Z]| {
        Vec::from_iter(row.iter().scan(Z::ZERO, |sum, z| {
            Some(*{
                *sum += z;
                sum
            })
        }))
    };
    for stored in in_every_layout(&dev, &[3, 700], &all, Z::new(f64::NAN, 0.0))? {
        let (z, name) = (stored.view(), stored.name);
        assert_near(&z.sum_axis(Axis(1))?.to_vec()?, &rows(|row| row.iter().sum()), 1e-13, name);
        assert_near(
            &z.prod_axis(Axis(1))?.to_vec()?,
            &rows(|row| row.iter().product()),
            1e-12,
            name,
        );
        assert_near(&[z.mean()?], &[all.iter().sum::<Z>() / 2100.0], 1e-13, name);
        let squares = rows(|row| row.iter().map(|z| z.norm_sqr()).sum::<f64>().into());
        assert_near(&z.conj()?.dot_axis(&z, Axis(1))?.to_vec()?, &squares, 1e-14, name);
        assert_near(
            &z.norm_axis(Axis(1), Norm::L2)?.square()?.cast()?.to_vec()?,
            &squares,
            1e-14,
            name,
        );
        let sums = Vec::from_iter(all.chunks(700).flat_map(running));
        assert_near(&z.cumsum_axis(Axis(1))?.to_vec()?, &sums, 1e-11, name);
        let single = z.cast::<Complex<f32>>()?.sum_axis(Axis(1))?.cast()?;
        assert_near(&single.to_vec()?, &rows(|row| row.iter().sum()), 1e-5, name);
    }
    let jagged = Jagged::from_lengths(dev.vector(&all)?, &dev.vector(&[700; 3])?)?;
    assert_near(&jagged.sum()?.to_vec()?, &rows(|row| row.iter().sum()), 1e-13, "segments");
    assert_near(&jagged.prod()?.to_vec()?, &rows(|row| row.iter().product()), 1e-12, "segments");
    let mut sums = dev.zeros::<Z, _>([2])?;
    sums.scatter_add(ix![&dev.ones::<i32, _>([2100])?], jagged.values())?;
    assert_near(&sums.to_vec()?, &[Z::ZERO, all.iter().sum()], 1e-13, "scatter_add");
    Ok(())
}

#[test]
fn they_print_and_are_saved_as_in_numpy() -> Result<()> {
    let (dev, file) = (device(), tempfile::NamedTempFile::new().unwrap());
    let z = dev.matrix([2, 2], &[Z::new(1.0, 2.5), Z::new(-3.25, -10.0), Z::ZERO, Z::I])?;
    assert_eq!(z.to_string(), "[[ 1.   +2.5j -3.25-10.j ]\n [ 0.   +0.j   0.   +1.j ]]");
    io::write_npy(file.path(), &z)?;
    assert_eq!(io::read_npy::<Z>(&dev, file.path())?.to_vec()?, z.to_vec()?);
    assert_refused(io::read_npy_as_f64(&dev, file.path()), &["Complex<f64>"]);
    assert_refused(
        io::read_npy::<Complex<f32>>(&dev, file.path()),
        &["Complex<f64>", "Complex<f32>"],
    );
    let mut bytes = std::fs::read(file.path()).unwrap();
    let (order, data) = (bytes.iter().position(|&byte| byte == b'<').unwrap(), bytes.len() - 64);
    bytes[order] = b'>';
    bytes[data..].chunks_mut(8).for_each(<[u8]>::reverse);
    std::fs::write(file.path(), bytes).unwrap();
    assert_eq!(io::read_npy::<Z>(&dev, file.path())?.to_vec()?, z.to_vec()?);
    assert_eq!(io::to_ndarray(&z)?[[0, 1]], Z::new(-3.25, -10.0));
    Ok(())
}

#[test]
fn an_infinity_keeps_its_direction() -> Result<()> {
    const INFINITY: f64 = f64::INFINITY;
    let dev = device();
    let z = dev.vector(&[Z::new(INFINITY, 0.0), Z::new(3.0, -INFINITY)])?;
    assert_eq!(z.cumprod()?.to_vec()?[0], Z::new(INFINITY, 0.0));
    assert_eq!(z.sign()?.to_vec()?, [Z::new(1.0, 0.0), Z::new(0.0, -1.0)]);
    let lost = dev.vector(&[Z::new(INFINITY, INFINITY), Z::new(INFINITY, f64::NAN)])?;
    assert!(lost.exp()?.to_vec()?.iter().all(|w| w.re == INFINITY && w.im.is_nan()));
    Ok(())
}

#[test]
fn a_trace_adds_both_parts() -> Result<()> {
    let all = numbers(4, 1);
    assert_near(&device().matrix([2, 2], &all)?.trace()?.to_vec()?, &[all[0] + all[3]], 1e-15, ());
    Ok(())
}
