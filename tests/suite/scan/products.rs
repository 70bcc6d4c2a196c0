//! Cumulative products.

use warpmat::{Axis, Result};

use crate::common::{assert_close, assert_same, device, values};

#[test]
fn integers_wrap_at_64_bits() -> Result<()> {
    let factors: Vec<i16> = values::<i16>(9000, 1).into_iter().map(|factor| factor | 1).collect();
    let running = |line: &mut dyn Iterator<Item = &i16>| {
        let mut product = 1i64;
        Vec::from_iter(line.map(|&factor| {
            product = product.wrapping_mul(factor.into());
            product
        }))
    };
    let m = device().matrix([3000, 3], &factors)?;
    assert_same(&m.cumprod()?.to_vec()?, &running(&mut factors.iter()), "flat");
    let column = m.cumprod_axis(Axis(0))?.get_col(1)?.to_vec()?;
    assert_same(&column, &running(&mut factors[1..].iter().step_by(3)), "a column");
    Ok(())
}

#[test]
fn floats_leave_their_range_only_with_a_prefix() -> Result<()> {
    let dev = device();
    let (tiny, huge) = (2f64.powi(-1000), 2f64.powi(1000));
    let swings = dev.vector(&[tiny, huge, -huge, tiny].repeat(2000))?.cumprod()?.to_vec()?;
    let period = [tiny, 1.0, -huge, -1.0, -tiny, -1.0, huge, 1.0];
    assert_same(&swings, &period.repeat(1000), "swings");
    let special = dev.vector(&[2.0f32, 0.0, f32::INFINITY, 1.0])?.cumprod()?.to_vec()?;
    assert_same(&special, &[2.0, 0.0, f32::NAN, f32::NAN], "special values");
    let growth = dev.full([9000], 1.001f32)?.cumprod()?.to_vec()?;
    assert_close(f64::from(growth[8999]) / f64::from(1.001f32).powi(9000), 1.0, 1e-7, "growth");
    Ok(())
}
