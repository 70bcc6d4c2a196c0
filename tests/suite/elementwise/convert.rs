//! Casts and sequences.

use warpmat::{Result, ix};

use crate::common::*;

#[test]
fn casts_agree_with_as() -> Result<()> {
    let dev = device();
    macro_rules! check {
        ($($from:ty: $extremes:expr;)*) => {$(
            let x = [&values::<$from>(37, 1)[..], &$extremes].concat();
            let a = dev.vector(&x)?;
            check!(@to a, x, f32, f64, i32, i64, u32, u64, u8);
            assert_eq!(a.cast::<bool>()?.to_vec()?, x.iter().map(|&x| x != 0 as $from).collect::<Vec<_>>());
        )*};
        (@to $a:ident, $x:ident, $($to:ty),*) => {$(
            assert_same(&$a.cast::<$to>()?.to_vec()?, &$x.iter().map(|&x| x as $to).collect::<Vec<_>>(), ($a.dtype(), stringify!($to)));
        )*};
    }
    check! {
        f32: [f32::NAN, f32::INFINITY, -3e9, 300.7, -1.5, 1e19];
        f64: [f64::NAN, f64::NEG_INFINITY, 1e300, 255.9, -1.5, 1e19];
        i32: [i32::MIN, i32::MAX];
        i64: [i64::MIN, i64::MAX, 1 << 32];
        u32: [u32::MAX, 256];
        u64: [u64::MAX, (1 << 53) + 1];
        u8: [u8::MAX];
    }
    assert_eq!(dev.vector(&[true, false])?.cast::<f32>()?.to_vec()?, [1.0, 0.0]);
    Ok(())
}

#[test]
fn a_conversion_writes_into_a_view() -> Result<()> {
    let dev = device();
    let (source, mut target) = (dev.matrix([2, 2], &[1, 2, 3, 4])?, dev.zeros::<f64, _>([2, 3])?);
    source.t().copy_to_device(&mut target.slice_mut(ix![.., ..;-2])?)?;
    assert_refused(source.copy_to_device(&mut target), &["copy_to_device", "[2, 2]", "[2, 3]"]);
    assert_eq!(target.to_vec()?, [3.0, 0.0, 1.0, 4.0, 0.0, 2.0]);
    Ok(())
}

#[test]
fn sequences_stop_short_of_their_end() -> Result<()> {
    let dev = device();
    assert_eq!(dev.arange(-3i64, 1030, 1)?.to_vec()?, (-3..1030).collect::<Vec<_>>());
    assert_eq!(dev.arange(1.0, 1.3, 0.1)?.size(), 3);
    assert_eq!(dev.arange(250u8, 255, 2)?.to_vec()?, [250, 252, 254]);
    assert_eq!(dev.arange(i32::MAX, i32::MIN, i32::MIN)?.to_vec()?, [i32::MAX, -1]);
    assert_eq!(dev.arange(u64::MAX - 2, u64::MAX, 1)?.to_vec()?, [u64::MAX - 2, u64::MAX - 1]);
    assert_eq!(dev.arange(1.0f32, 0.0, -0.25)?.to_vec()?, [1.0, 0.75, 0.5, 0.25]);
    assert_eq!(dev.arange(0.5, 2.0, 1.0)?.to_vec()?, [0.5, 1.5]);
    assert_eq!(dev.arange(0.0f32, 0.3, 0.1)?.to_vec()?, [0.0, 0.1, 0.2]);
    assert_eq!(dev.arange(1.0, 1.3, 0.1)?.size(), 3);
    assert_eq!(dev.arange(3, 0, 1)?.to_vec()?, []);
    assert_refused(dev.arange(0, 3, 0), &["arange", "steps of 0"]);
    assert_refused(dev.arange(0.0, f64::NAN, 1.0), &["NaN"]);
    assert_refused(dev.arange(0.0, 1e300, 1.0), &["finer than f64"]);
    assert_refused(dev.arange(0, i64::MAX, 1), &["limit"]);
    assert_eq!(dev.eye::<u8>(2)?.to_vec()?, [1, 0, 0, 1]);
    Ok(())
}

#[test]
fn arange_stops_short_of_a_value_within_rounding_error_of_stop() -> Result<()> {
    let dev = device();
    for steps in 1..200 {
        let stop = f64::from(steps) / 100.0;
        assert_eq!(dev.arange(0.0, stop as f32, 0.01)?.size(), steps as usize);
        assert_eq!(dev.arange(1.0, 1.0 - stop, -0.01)?.size(), steps as usize);
    }
    // Exact arguments have no such error.
    assert_eq!(dev.arange(8388608f32, 8388613.0, 4.0)?.to_vec()?, [8388608.0, 8388612.0]);
    assert_eq!(dev.arange(-1.5e308, 1.6e308, 1.5e308)?.to_vec()?, [-1.5e308, 0.0, 1.5e308]);
    Ok(())
}

#[test]
fn arange_refuses_a_step_finer_than_its_type() -> Result<()> {
    let (dev, edge) = (device(), 2f32.powi(24));
    assert_refused(dev.arange(edge, edge + 4.0, 1.0), &["arange", "finer than f32"]);
    assert_refused(dev.arange(-1e17, -1e17 + 64.0, 1.0), &["finer than f64"]);
    assert_eq!(dev.arange(edge - 2.0, edge, 1.0)?.to_vec()?, [edge - 2.0, edge - 1.0]);
    assert_eq!(dev.arange(edge, edge + 4.0, 2.0)?.to_vec()?, [edge, edge + 2.0]);
    Ok(())
}
