//! Filling gaps from either side.

use warpmat::{Axis, Jagged, Nullable, Partitions, Result};

use crate::common::{assert_same, device};

const NAN: f64 = f64::NAN;

#[test]
fn nan_is_filled_within_its_line() -> Result<()> {
    let dev = device();
    let jagged = Jagged::from_rows(
        &dev,
        &[vec![NAN, 1.0, NAN], vec![], vec![NAN], vec![NAN, NAN, 2.0, 3.0]],
    )?;
    assert_same(
        &jagged.forward_fill()?.values().to_vec()?,
        &[NAN, 1.0, 1.0, NAN, NAN, NAN, 2.0, 3.0],
        "forward",
    );
    assert_same(
        &jagged.backward_fill()?.values().to_vec()?,
        &[1.0, 1.0, NAN, NAN, 2.0, 2.0, 2.0, 3.0],
        "backward",
    );
    let m = dev.matrix([3, 2], &[1.0, NAN, NAN, 5.0, 3.0, NAN])?;
    assert_same(&m.forward_fill_axis(Axis(0))?.to_vec()?, &[1.0, NAN, 1.0, 5.0, 3.0, 5.0], "down");
    assert_same(&m.backward_fill_axis(Axis(1))?.to_vec()?, &[1.0, NAN, 5.0, 5.0, 3.0, NAN], "left");
    assert!(dev.zeros::<f64, _>([0])?.backward_fill()?.is_empty());
    Ok(())
}

#[test]
fn a_missing_value_is_filled_within_its_partition() -> Result<()> {
    let dev = device();
    let column = Nullable::from_options(&dev, &[None, Some(1), None, None, Some(4)])?;
    assert_eq!(column.forward_fill()?.to_vec()?, [None, Some(1), Some(1), Some(1), Some(4)]);
    let shops = Partitions::groups(&dev.vector(&[7, 9, 7, 9, 7])?)?;
    assert_eq!(shops.backward_fill(&column)?.to_vec()?, [Some(4), Some(1), Some(4), None, Some(4)]);
    Ok(())
}

#[test]
fn a_chain_of_calls_that_never_wait_can_be_replayed() -> Result<()> {
    let dev = device();
    let mut x = dev.zeros::<f64, _>([4])?;
    let (recording, median) = dev.record(|| {
        let filled = x.forward_fill()?.backward_fill()?.cummax()?.ewm(1.0)?.mean()?;
        let sums = filled.rolling(2)?.min_count(1)?.sum()?;
        sums.values().top_k(3, warpmat::Direction::Descending)?.0.median_axis(..)
    })?;
    x.copy_from_host(&[f64::NAN, 1.0, f64::NAN, 5.0])?;
    recording.try_replay()?;
    assert_eq!(median.item()?, 2.0);
    Ok(())
}
