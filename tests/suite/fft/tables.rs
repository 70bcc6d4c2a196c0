//! The twiddles that a device keeps.

use warpmat::{Result, Vector};

use super::C64;
use crate::common::private_device;

#[test]
fn they_are_made_once_and_given_back_with_the_pool() -> Result<()> {
    let dev = private_device();
    let x: Vector<C64> = dev.ones([101])?;
    let in_use = || dev.synchronize().and_then(|()| dev.memory()).map(|it| it.in_use);
    let (before, first) = (in_use()?, x.fft()?.to_vec()?);
    let kept = in_use()?;
    assert_eq!(x.fft()?.to_vec()?, first);
    assert_eq!(in_use()?, kept);
    assert!(kept > before);
    dev.empty_pool()?;
    assert_eq!((in_use()?, x.fft()?.to_vec()?), (before, first));
    Ok(())
}

#[test]
fn a_recording_keeps_those_that_it_uses() -> Result<()> {
    let dev = private_device();
    let mut x: Vector<f64> = dev.ones([19])?;
    let (recording, spectrum) = dev.record(|| x.rfft())?;
    dev.empty_pool()?;
    x.fill(2.0)?;
    recording.try_replay()?;
    assert!((spectrum.to_vec()?[0] - 38.0).norm() < 1e-13);
    Ok(())
}
