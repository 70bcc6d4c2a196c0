//! Integers that have no quotient.

use warpmat::{Error, Number, Result};

use crate::common::{assert_refused, device, for_each_element, in_every_layout};

#[test]
fn division_by_zero_is_refused_and_writes_nothing() -> Result<()> {
    fn check<T: Number>() -> Result<()> {
        let (dev, number) = (device(), T::from_f64);
        let mut sevens = dev.full([67], number(7.0))?;
        let with_zero = Vec::from_iter((0..67).map(|i| number(f64::from(i != 66))));
        for mut divisors in in_every_layout(&dev, &[67], &with_zero, T::ONE)? {
            assert!(matches!(sevens.div(&divisors.view()), Err(Error::Arithmetic { .. })));
            assert_refused(sevens.div_in_place(&divisors.view()), &["div_in_place", "by zero"]);
            assert_refused(divisors.view_mut().rdiv_in_place(number(7.0)), &["by zero"]);
            assert_eq!(divisors.view().to_vec()?, with_zero);
        }
        assert_refused(sevens.div_deferred(T::ZERO), &["div", "by zero"]);
        // The padding of a short piece is no divisor.
        sevens.div_in_place(&dev.full([67], number(2.0))?)?;
        assert_eq!(sevens.to_vec()?, [number(3.0); 67]);
        Ok(())
    }
    for_each_element!(check(): i8, i16, i32, i64, u32, u64, u16, u8);
    Ok(())
}

#[test]
fn the_least_integer_over_minus_one_is_refused() -> Result<()> {
    let dev = device();
    let mut least = dev.vector(&[5, i32::MIN])?;
    assert_refused(least.div(&dev.vector(&[-1])?), &["-2147483648 / -1", "i32"]);
    assert_refused(least.div_in_place(-1), &["past the range"]);
    assert_eq!(least.to_vec()?, [5, i32::MIN]);
    assert_refused(dev.vector(&[-1i64])?.rdiv(i64::MIN), &["rdiv", "i64"]);
    assert_eq!(dev.vector(&[i64::MAX])?.div(-1)?.to_vec()?, [-i64::MAX]);
    Ok(())
}

#[test]
fn scalars_floats_and_deferred_forms_can_be_recorded() -> Result<()> {
    let dev = device();
    let (mut v, mut divisors, floats) =
        (dev.vector(&[64])?, dev.vector(&[2])?, dev.vector(&[0.0])?);
    let (recording, (verdict, inverse)) = dev.record(|| {
        v.div_in_place(2)?;
        Ok((v.div_in_place_deferred(&divisors)?, floats.rdiv(1.0)?))
    })?;
    verdict.check()?;
    assert_eq!((v.item()?, inverse.item()?), (16, f64::INFINITY));
    divisors.zero()?;
    recording.try_replay()?;
    assert_refused(verdict.check(), &["by zero"]);
    Ok(())
}
