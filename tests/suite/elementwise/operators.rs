//! Rust's operators, and bit operations.

use warpmat::{Integer, Matrix, Result, Vector};

use crate::common::{Sample, device, for_each_element, private_device, values};

#[test]
fn operators_take_references_owners_views_and_scalars() -> Result<()> {
    let dev = device();
    let (a, b) = (dev.vector(&[1.0f64, 2.0])?, dev.vector(&[10.0, 20.0])?);
    let c: Vector<f64> = &a * 2.0 + &b;
    assert_eq!(c.to_vec()?, [12.0, 24.0]);
    assert_eq!((1.0 - &a / &b.view() * 10.0 + -&a).to_vec()?, [-1.0, -2.0]);
    assert_eq!((8.0 / (a.view() + &a * 3.0)).to_vec()?, [2.0, 1.0]);
    let grown: Matrix<f64> = c - dev.matrix([2, 1], &[12.0, 0.0])?;
    assert_eq!(grown.to_vec()?, [0.0, 12.0, 12.0, 24.0]);
    assert_eq!((a.to_vec()?, b.to_vec()?), (vec![1.0, 2.0], vec![10.0, 20.0]));
    Ok(())
}

#[test]
#[should_panic(expected = "do not broadcast together")]
fn an_operator_panics_with_the_message_of_its_method() {
    let dev = device();
    let _ = dev.vector(&[1, 2]).unwrap() + dev.vector(&[1, 2, 3]).unwrap();
}

#[test]
fn an_owner_gives_its_memory_to_the_result() -> Result<()> {
    let a = private_device().vector(&[1, 2])?;
    let address = a.data().address();
    let result = (a + 1) * 3;
    assert_eq!((result.data().address(), result.to_vec()?), (address, vec![6, 9]));
    Ok(())
}

#[test]
fn an_owner_that_a_recording_reads_is_left_as_it_is() -> Result<()> {
    let dev = device();
    let a = dev.vector(&[1, 2])?;
    let (recording, doubled) = dev.record(|| Ok(&a * 2))?;
    assert_eq!((a + 10).to_vec()?, [11, 12]);
    recording.try_replay()?;
    assert_eq!(doubled.to_vec()?, [2, 4]);
    Ok(())
}

#[test]
fn bits_are_those_of_wide_integers() -> Result<()> {
    fn check<T: Sample + Integer>() -> Result<()> {
        let (dev, bits) = (device(), 8 * size_of::<T>() as i128);
        let xs = [values::<T>(200, 1), vec![T::LOWEST, T::HIGHEST]].concat();
        let ys = values::<T>(xs.len(), 2);
        let (a, b) = (dev.vector(&xs)?, dev.vector(&ys)?);
        let of_pairs = |operation: &dyn Fn(i128, i128) -> i128| {
            let pair = |(&x, &y): (&T, &T)| T::from_i64(operation(x.into(), y.into()) as i64);
            Vec::from_iter(xs.iter().zip(&ys).map(pair))
        };
        let count = |y: i128| if (0..bits).contains(&y) { y } else { bits };
        assert_eq!((&a & &b).to_vec()?, of_pairs(&|x, y| x & y));
        assert_eq!((&a | &b).to_vec()?, of_pairs(&|x, y| x | y));
        assert_eq!((&a ^ &b).to_vec()?, of_pairs(&|x, y| x ^ y));
        assert_eq!((!&a).to_vec()?, of_pairs(&|x, _| !x));
        assert_eq!((&a << &b).to_vec()?, of_pairs(&|x, y| x << count(y)));
        assert_eq!((&a >> &b).to_vec()?, of_pairs(&|x, y| x >> count(y)));
        assert_eq!(a.sign()?.to_vec()?, of_pairs(&|x, _| x.signum()));
        let floor = |x: i128, y: i128| (x * y.signum()).div_euclid(y.abs().max(1));
        let remainder = |x, y| if y == 0 { 0 } else { x - y * floor(x, y) };
        assert_eq!(a.floor_divide_deferred(&b)?.value().to_vec()?, of_pairs(&floor));
        assert_eq!(a.remainder_deferred(&b)?.value().to_vec()?, of_pairs(&remainder));
        Ok(())
    }
    for_each_element!(check(): i8, i16, i32, i64, u8, u64);
    Ok(())
}

#[test]
fn scalars_may_stay_on_the_device() -> Result<()> {
    let dev = device();
    let (mut y, x) = (dev.vector(&[0.0f32, 0.0])?, dev.vector(&[1.0, 3.0])?);
    let (step, ()) = dev.record(|| {
        y.axpy(x.mean_axis(..)?, &x)?;
        y.clamp_in_place(0.0, x.sum_axis(..)? * 2.0)
    })?;
    step.try_replay()?;
    assert_eq!(y.to_vec()?, [4.0, 8.0]);
    Ok(())
}
