//! The functions that are right to 4 ulp. Those of `f64` meet exact values, which
//! `fixtures/make_exact.py` saved, and then judge those of `f32` at far more places.

use std::f64::consts::FRAC_PI_2;

use warpmat::{Device, Float, Result, Vector};

use crate::common::{device, large_or, unchecked_device};

const INF: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;
const MOST_ULP: f64 = 4.0;

macro_rules! functions {
    ($($unary:ident)*; $($binary:ident)*) => {
        const UNARY: &[&str] = &[$(stringify!($unary)),*];
        const BINARY: &[&str] = &[$(stringify!($binary)),*];

        fn call<T: Float>(name: &str, x: &Vector<T>, y: &Vector<T>) -> Result<Vector<T>> {
            match name {
                $(stringify!($unary) => x.$unary(),)*
                $(stringify!($binary) => x.$binary(y),)*
                _ => panic!("there is no {name}"),
            }
        }
    };
}

functions! {
    exp exp_m1 ln ln_1p log2 log10 rsqrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh
    sigmoid erf erfc erfinv normal_cdf normal_quantile lgamma digamma;
    pow atan2 hypot
}

/// Computes in `T`, which must hold the arguments.
fn compute<T: Float>(dev: &Device, name: &str, arguments: &[[f64; 2]]) -> Result<Vec<f64>> {
    let side = |side: usize| {
        dev.vector(&Vec::from_iter(arguments.iter().map(|pair| T::from_f64(pair[side]))))
    };
    call(name, &side(0)?, &side(1)?)?.cast::<f64>()?.to_vec()
}

/// The gap between the floats of type `T` that have this size.
fn ulp<T: Float>(size: f64) -> f64 {
    let (epsilon, least_normal) = match size_of::<T>() {
        4 => (f32::EPSILON.into(), f32::MIN_POSITIVE.into()),
        _ => (f64::EPSILON, f64::MIN_POSITIVE),
    };
    f64::from_bits(size.abs().max(least_normal).to_bits() & INF.to_bits()) * epsilon
}

/// What the docs add to a result's size, for a function that crosses zero between poles.
fn allowance(name: &str, x: f64) -> f64 {
    match name {
        // Stirling's formula, which is just below `1 + lgamma(2 - x)`.
        "lgamma" if x < 0.0 => (1.5 - x) * (2.0 - x).ln() + x - 0.09,
        "digamma" if x < 0.0 => 2.0 + (1.0 - x).ln(),
        _ => 0.0,
    }
}

/// The exact result is `expected`, and `lacking` of its ulp more. Zeros must have the right sign.
#[track_caller]
fn assert_right<T: Float>(name: &str, at: [f64; 2], found: f64, expected: f64, lacking: f64) {
    let rounded: f64 = T::from_f64(expected).cast();
    let is_right = if !rounded.is_finite() || (rounded == 0.0 && found == 0.0) {
        found.to_bits() == rounded.to_bits() || (found.is_nan() && rounded.is_nan())
    } else {
        let unit = ulp::<T>(expected.abs() + allowance(name, at[0]));
        ((found - expected) / unit - lacking * (ulp::<T>(expected) / unit)).abs() <= MOST_ULP
    };
    assert!(is_right, "{name} of {at:?} in {} is {found:e}, not {expected:e}", T::DTYPE);
}

#[track_caller]
fn check<T: Float>(name: &str, rows: &[(f64, f64)]) -> Result<()> {
    let arguments = Vec::from_iter(rows.iter().map(|&(x, _)| [x, 0.0]));
    for (found, &(x, expected)) in compute::<T>(&device(), name, &arguments)?.into_iter().zip(rows)
    {
        assert_right::<T>(name, [x, 0.0], found, expected, 0.0);
    }
    Ok(())
}

#[test]
fn functions_of_f64_are_right_to_4_ulp() -> Result<()> {
    const COUNT: usize = 192;
    const STEPS_PER_ULP: f64 = 128.0;
    let (dev, mut file) = (device(), &include_bytes!("fixtures/exact.bin")[..]);
    for &name in UNARY.iter().chain(BINARY) {
        let arity = if UNARY.contains(&name) { 1 } else { 2 };
        let record_len = size_of::<f64>() * (arity + 1) + 1;
        file = file.strip_prefix(format!("{name}\n").as_bytes()).expect("the next function's name");
        let records = file.split_off(..COUNT * record_len).unwrap().chunks(record_len);
        let field = |record: &[u8], i: usize| f64::from_le_bytes(record.as_chunks().0[i]);
        let arguments =
            Vec::from_iter(records.clone().map(|it| [field(it, 0), field(it, arity - 1)]));
        let results = compute::<f64>(&dev, name, &arguments)?;
        for ((record, at), found) in records.zip(arguments).zip(results) {
            let lacking = f64::from(record[record_len - 1].cast_signed()) / STEPS_PER_ULP;
            assert_right::<f64>(name, at, found, field(record, arity), lacking);
        }
    }
    Ok(())
}

/// Each with both signs. All are `f32`.
fn special_values() -> Vec<f64> {
    let (least, greatest_odd) = (f32::from_bits(1), 16_777_215.0);
    let edges =
        [least, f32::MIN_POSITIVE, 1f32.next_down(), 1f32.next_up(), greatest_odd, f32::MAX];
    let values = [0.0, 0.5, 1.0, 2.0, 2.5, 3.0, INF, NAN].into_iter().chain(edges.map(f64::from));
    values.flat_map(|x| [x, -x]).collect()
}

fn special_pairs() -> Vec<[f64; 2]> {
    let values = special_values();
    values.iter().flat_map(|&x| values.iter().map(move |&y| [x, y])).collect()
}

/// Any `f32`, but most often where the functions change their ways.
fn draw(rng: &mut fastrand::Rng) -> f64 {
    let sign = if rng.bool() { 1.0 } else { -1.0 };
    let size = match rng.u8(..8) {
        0 | 1 => f32::from_bits(rng.u32(..)).into(),
        2 => (rng.f64() * 60.0 - 30.0).exp2(),
        3 => f64::from(rng.u8(1..9)) / 2.0 + (rng.f64() - 0.5) * (-24.0 * rng.f64()).exp2(),
        4 => (rng.f64() * 17.0).exp2().round() * FRAC_PI_2,
        _ => rng.f64() * [1.0, 1.0, 5.0, 16.0, 110.0][rng.usize(..5)],
    };
    ((sign * size) as f32).into()
}

/// Their power may be of any size.
fn base_and_exponent(rng: &mut fastrand::Rng) -> [f64; 2] {
    let base = draw(rng);
    let exponent = (rng.f64() * 280.0 - 151.0) / base.abs().log2();
    [base, (if base < 0.0 { exponent.round() } else { exponent } as f32).into()]
}

#[test]
fn functions_of_f32_are_right_to_4_ulp() -> Result<()> {
    let (dev, mut rng) = (unchecked_device(), fastrand::Rng::with_seed(1));
    let count = if dev.is_simulator() { 1 << 14 } else { large_or(1 << 20, 1 << 14) };
    let mut arguments = special_pairs();
    for _ in 0..count {
        arguments.extend([[draw(&mut rng), draw(&mut rng)], base_and_exponent(&mut rng)]);
    }
    for name in UNARY.iter().chain(BINARY) {
        let (found, exact) =
            (compute::<f32>(&dev, name, &arguments)?, compute::<f64>(&dev, name, &arguments)?);
        for (i, &at) in arguments.iter().enumerate() {
            assert_right::<f32>(name, at, found[i], exact[i], 0.0);
        }
    }
    Ok(())
}

#[test]
fn special_values_are_those_of_c() -> Result<()> {
    macro_rules! from_std {
        ($($name:ident)*) => { [$((stringify!($name), f64::$name as fn(f64) -> f64)),*] };
    }
    let extremes = [5e-324, 709.78, 709.79, 710.47, 710.48, 745.0, 746.0, f64::MAX];
    let values = [special_values(), extremes.into(), extremes.map(|x| -x).into()].concat();
    for (name, function) in
        from_std!(exp exp_m1 ln ln_1p log2 log10 sin cos tan asin acos atan sinh cosh tanh)
    {
        check::<f64>(name, &Vec::from_iter(values.iter().map(|&x| (x, function(x)))))?;
    }
    let pairs = special_pairs();
    for (name, function) in BINARY.iter().zip([f64::powf, f64::atan2, f64::hypot]) {
        for (found, &[x, y]) in compute::<f64>(&device(), name, &pairs)?.into_iter().zip(&pairs) {
            assert_right::<f64>(name, [x, y], found, function(x, y), 0.0);
        }
    }
    Ok(())
}

#[test]
fn special_values_are_those_of_scipy() -> Result<()> {
    const ARGUMENTS: [f64; 7] = [-INF, -2.0, -1.0, -0.0, 0.0, 1.0, INF];
    // `None` stands for an ordinary result.
    macro_rules! row {
        (@ _) => { None };
        (@ $value:expr) => { Some($value) };
        ($name:ident: $($value:tt),*) => { (stringify!($name), [$(row!(@ $value)),*]) };
    }
    const LOW: f64 = -INF;
    const MINUS_ZERO: f64 = -0.0;
    const MINUS_ONE: f64 = -1.0;
    for (name, results) in [
        row!(rsqrt: NAN, NAN, NAN, LOW, INF, 1.0, 0.0),
        row!(asinh: LOW, _, _, MINUS_ZERO, 0.0, _, INF),
        row!(acosh: NAN, NAN, NAN, NAN, NAN, 0.0, INF),
        row!(atanh: NAN, NAN, LOW, MINUS_ZERO, 0.0, INF, NAN),
        row!(sigmoid: 0.0, _, _, 0.5, 0.5, _, 1.0),
        row!(erf: MINUS_ONE, _, _, MINUS_ZERO, 0.0, _, 1.0),
        row!(erfc: 2.0, _, _, 1.0, 1.0, _, 0.0),
        row!(erfinv: NAN, NAN, LOW, MINUS_ZERO, 0.0, INF, NAN),
        row!(normal_cdf: 0.0, _, _, 0.5, 0.5, _, 1.0),
        row!(normal_quantile: NAN, NAN, NAN, LOW, LOW, INF, NAN),
        row!(lgamma: INF, INF, INF, INF, INF, 0.0, INF),
        row!(digamma: NAN, NAN, NAN, INF, LOW, _, INF),
    ] {
        let rows = ARGUMENTS.into_iter().zip(results).filter_map(|(x, result)| Some((x, result?)));
        let (arguments, expected): (Vec<_>, Vec<_>) =
            rows.chain([(NAN, NAN)]).map(|(x, result)| ([x, 0.0], result)).unzip();
        for compute in [compute::<f32>, compute::<f64>] {
            let found = compute(&device(), name, &arguments)?;
            assert_eq!(format!("{found:?}"), format!("{expected:?}"), "{name} of {arguments:?}");
        }
    }
    Ok(())
}

#[test]
fn tails_and_tiny_arguments_keep_their_digits() -> Result<()> {
    let two_to = |exponent: f64| exponent.exp2();
    check::<f64>(
        "normal_cdf",
        &[(-11.0, 1.9106595744986757e-28), (-37.0, 5.725571222524577e-300)],
    )?;
    check::<f32>("normal_cdf", &[(-6.0, 9.86587645e-10)])?;
    check::<f64>("erfc", &[(26.0, 5.663192408856143e-296)])?;
    check::<f64>("erfinv", &[(two_to(-80.0), 7.330697310569988e-25), (1.5, NAN)])?;
    check::<f64>("erfinv", &[(1f64.next_down(), 5.863584748755168)])?;
    check::<f64>("lgamma", &[(-two_to(-600.0), 415.8883083359672), (-3.0, INF), (2.0, 0.0)])?;
    check::<f64>("lgamma", &[(-2.5, -0.05624371649767405), (f64::MAX, INF)])?;
    check::<f32>("lgamma", &[(two_to(-140.0), 97.0406053)])?;

    let (dev, tiny) = (device(), two_to(-70.0));
    let (x, z) = (dev.vector(&[tiny])?, dev.vector(&[warpmat::Complex::new(tiny, tiny)])?);
    assert_eq!([x.ln_1p()?.item()?, x.exp_m1()?.item()?], [tiny; 2]);
    assert_eq!([z.ln_1p()?.item()?, z.exp_m1()?.item()?], [z.item()?; 2]);
    Ok(())
}

#[test]
fn whole_powers_and_logarithms_are_exact() -> Result<()> {
    let dev = device();
    for compute in [compute::<f32>, compute::<f64>] {
        for (name, pairs) in [
            ("pow", Vec::from_iter((-255..256).map(|n| ([n, 3], n * n * n)))),
            ("pow", Vec::from_iter((0..4096).map(|n| ([n, 2], n * n)))),
            ("log2", Vec::from_iter((0..31).map(|n| ([1 << n, 0], n)))),
            ("log10", Vec::from_iter((0..10).map(|n| ([10i32.pow(n), 0], n as i32)))),
        ] {
            let (arguments, expected): (Vec<_>, Vec<_>) = pairs
                .into_iter()
                .map(|(at, result)| (at.map(f64::from), f64::from(result)))
                .unzip();
            assert_eq!(compute(&dev, name, &arguments)?, expected, "{name}");
        }
    }
    Ok(())
}
