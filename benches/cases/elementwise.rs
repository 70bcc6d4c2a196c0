//! Element-wise operations.

use warpmat::{Float, Result, Vector, ix};

use crate::harness::{Suite, check, data};

const LEN: usize = 1 << 28;
const EXPONENT: f64 = 1.7;

fn subtract_row(suite: &mut Suite, name: &'static str, columns: usize) {
    suite.case(name, move |dev, timer| {
        let rows = LEN / columns;
        let (values, subtrahends) =
            (data::uniform_f32(rows * columns, 1), data::uniform_f32(columns, 2));
        let (m, row) = (dev.matrix([rows, columns], &values)?, dev.vector(&subtrahends)?);
        check::equal(&m.sub(&row)?.to_vec()?, values.len(), |i| {
            values[i] - subtrahends[i % columns]
        });
        timer.time(|| m.sub(&row))
    });
}

fn exp(suite: &mut Suite, name: &'static str, skipped: usize) {
    suite.case(name, move |dev, timer| {
        let values = data::uniform_f32(skipped + LEN, 1);
        let stored = dev.vector(&values)?;
        let x = stored.slice(ix![skipped..])?;
        check::close(&x.exp()?.to_vec()?, LEN, 1e-6, |i| f64::from(values[skipped + i]).exp());
        timer.time(|| x.exp())
    });
}

/// A function of as many bytes of uniform numbers as `exp` takes.
fn function<T: Float + Into<f64>>(
    suite: &mut Suite,
    name: &'static str,
    uniform: fn(usize, u64) -> Vec<T>,
    method: fn(&Vector<T>) -> Result<Vector<T>>,
    reference: fn(f64) -> f64,
) {
    suite.case(name, move |dev, timer| {
        let values = uniform(LEN * size_of::<f32>() / size_of::<T>(), 1);
        let x = dev.vector(&values)?;
        let tolerance = if size_of::<T>() == size_of::<f32>() { 1e-6 } else { 1e-14 };
        check::close(&method(&x)?.to_vec()?, values.len(), tolerance, |i| {
            reference(values[i].into())
        });
        timer.time(|| method(&x))
    });
}

/// Taylor's series, which is short up to 1.
fn erf(x: f64) -> f64 {
    let (mut term, mut sum) = (x, x);
    for n in (1..12).map(f64::from) {
        term *= -x * x / n;
        sum += term / (2.0 * n + 1.0);
    }
    sum * std::f64::consts::FRAC_2_SQRT_PI
}

pub fn add_cases(suite: &mut Suite) {
    subtract_row(suite, "subtract_row", 256);
    subtract_row(suite, "subtract_row/odd", 255);
    exp(suite, "exp", 0);
    exp(suite, "exp/offset", 1);
    function(suite, "ln", data::uniform_f32, |x| x.ln(), f64::ln);
    function(suite, "sin", data::uniform_f32, |x| x.sin(), f64::sin);
    function(suite, "tanh", data::uniform_f32, |x| x.tanh(), f64::tanh);
    function(suite, "pow", data::uniform_f32, |x| x.pow(EXPONENT as f32), |x| x.powf(EXPONENT));
    function(suite, "erf", data::uniform_f32, |x| x.erf(), erf);
    function(suite, "ln_f64", data::uniform_f64, |x| x.ln(), f64::ln);
    function(suite, "sin_f64", data::uniform_f64, |x| x.sin(), f64::sin);
    function(suite, "tanh_f64", data::uniform_f64, |x| x.tanh(), f64::tanh);
    function(suite, "pow_f64", data::uniform_f64, |x| x.pow(EXPONENT), |x| x.powf(EXPONENT));
}
