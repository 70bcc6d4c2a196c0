//! Scratch stays under twice the input and the output together.

use warpmat::Direction::Ascending;
use warpmat::{
    Axis, Bins, Ddof, Device, Groups, Jagged, QuantileMethod, Random, Replacement, Result, Ties,
};

use crate::common::{large_cases, private_device};

#[track_caller]
fn assert_bounded<T>(
    dev: &Device,
    input_bytes: usize,
    call: impl FnOnce() -> Result<T>,
) -> Result<()> {
    dev.synchronize().and_then(|()| dev.reset_peak())?;
    let (before, _output) = (dev.memory()?.in_use, call()?);
    let after = dev.synchronize().and_then(|()| dev.memory())?;
    let (scratch, output) = (after.peak - after.in_use, after.in_use.saturating_sub(before));
    assert!(
        scratch < 2 * (input_bytes + output),
        "{scratch} bytes for {input_bytes} in and {output} out"
    );
    Ok(())
}

#[test]
fn of_each_kind_of_call() -> Result<()> {
    if !large_cases() {
        return Ok(());
    }
    let dev = private_device();
    let (len, mut random) =
        (if dev.is_simulator() { 1 << 16 } else { 1 << 26 }, Random::new(&dev, 1)?);
    let (x, keys) = (random.uniform(0.0..1.0f32, [len])?, random.integers(0..100, [len])?);
    let (columns, bytes) = (x.reshape([len / 4, 4])?, x.nbytes());
    let jagged = Jagged::from_lengths(x.try_clone()?, &dev.vector(&[5, len as i64 - 1005, 1000])?)?;
    let deciles = Vec::from_iter((1..10).map(|i| f64::from(i) / 10.0));
    assert_bounded(&dev, bytes, || {
        columns.quantiles_axis(Axis(0), &deciles, QuantileMethod::Linear)
    })?;
    assert_bounded(&dev, bytes, || jagged.median())?;
    assert_bounded(&dev, bytes, || jagged.sort(Ascending))?;
    assert_bounded(&dev, bytes, || columns.sort_and_argsort_axis(Axis(0), Ascending))?;
    assert_bounded(&dev, bytes, || x.top_k(100, Ascending))?;
    assert_bounded(&dev, bytes, || x.ranks(Ties::Dense))?;
    assert_bounded(&dev, bytes, || x.rolling(len / 3)?.sd(Ddof(1)))?;
    assert_bounded(&dev, bytes, || x.ewm(0.1)?.mean())?;
    assert_bounded(&dev, bytes, || x.histogram(Bins::even(50)))?;
    assert_bounded(&dev, bytes, || keys.unique_counts())?;
    let small = keys.cast::<u8>()?;
    assert_bounded(&dev, small.nbytes(), || small.unique_counts())?;
    assert_bounded(&dev, 2 * bytes, || Groups::new(&keys)?.mean(&x))?;
    assert_bounded(&dev, 2 * bytes, || random.choice_weighted(&keys, &x, 10, Replacement::With))
}
