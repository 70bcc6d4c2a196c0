//! Indices that the library made need no check. A recording shows that, as it refuses to wait.

use warpmat::Direction::Ascending;
use warpmat::{Axis, CheckedIndices, KeepDims, Result, Vector, ix};

use crate::common::{assert_refused, device};

#[test]
fn orders_and_positions_cause_no_wait() -> Result<()> {
    let dev = device();
    let (v, m) = (dev.vector(&[30, 0, 20])?, dev.matrix([2, 3], &[1, 9, 2, 7, 3, 4])?);
    let places = CheckedIndices::new(&dev.vector(&[0, 2])?, 3)?;
    let (_, found) = dev.record(|| {
        let order = v.argsort(Ascending)?;
        let least_two = v.gather(ix![&order.slice(ix![..2])?])?;
        let best = m.take_along_axis(&*m.argmax_axis(KeepDims(Axis(1)))?, Axis(1))?;
        Ok([least_two, v.take(&places, Axis(0))?, best.into_shape([2])?])
    })?;
    assert_eq!(found.map(|found| found.to_vec().unwrap()), [[0, 20], [30, 20], [9, 7]]);
    Ok(())
}

#[test]
fn they_are_checked_on_a_shorter_axis_or_once_written() -> Result<()> {
    let dev = device();
    let v = dev.vector(&[30, 10, 20])?;
    let mut order = v.argsort(Ascending)?;
    assert_refused(v.slice(ix![..2])?.gather(ix![&order]), &["index 2"]);
    order.slice_mut(ix![0])?.fill(3)?;
    assert_refused(v.gather(ix![&order]), &["index 3"]);
    assert_refused(v.gather(ix![&(v.argsort(Ascending)? + 1)]), &["index 3"]);
    Ok(())
}

#[test]
fn a_recording_checks_those_that_could_be_written_between_replays() -> Result<()> {
    let mut v = device().vector(&[30, 10, 20])?;
    let (dev, mut order) = (v.device().clone(), v.argsort(Ascending)?);
    let (recording, verdict) = dev.record(|| v.scatter_deferred(ix![&order], 7))?;
    order.fill(99)?;
    recording.try_replay()?;
    assert_refused(verdict.check(), &["index 99"]);
    assert_refused(v.take(&order, Axis(0)), &["take: ", "index 99"]);
    Ok(())
}

#[test]
fn those_of_nonzero_need_no_verdict() -> Result<()> {
    let dev = device();
    let v = dev.vector(&[30, 0, 20])?;
    let waits = |indices: &Vector<i64>| -> Result<bool> {
        let picked = v.gather_deferred(ix![indices])?;
        assert_eq!(picked.value().to_vec()?, [30, 20]);
        Ok(dev.record(|| picked.check()).is_err())
    };
    assert!(!waits(&v.nonzero()?.remove(0))? && waits(&dev.vector(&[0, 2])?)?);
    Ok(())
}
