//! Memory that is borrowed while a closure runs.

use std::panic::{AssertUnwindSafe, catch_unwind};

use warpmat::{ArrayRef, Device, Rank, Recording, Result, ix};

use super::producer::Producer;
use crate::common::{assert_refused, device};

type Work<'a> = &'a mut dyn FnMut(&mut ArrayRef<f32, Rank<1>>) -> Result<()>;

/// Lends elements 1 to 3.
fn lend(dev: &Device, producer: &Producer, work: Work<'_>) -> Result<()> {
    // SAFETY: every producer here has five.
    unsafe { dev.borrow_raw(producer.data().wrapping_add(1), 3, work) }
}

#[test]
fn what_was_written_is_there_when_a_borrow_ends_in_any_way() -> Result<()> {
    let dev = device();
    let producer = Producer::counting(&dev, 5);
    lend(&dev, &producer, &mut |it| it.add_in_place(10.0))?;
    assert_eq!(producer.values(), [0.0, 11.0, 12.0, 13.0, 4.0]);

    let mut fail = |it: &mut ArrayRef<f32, Rank<1>>| it.fill(7.0).and(it.reshape([2]).map(drop));
    assert_refused(lend(&dev, &producer, &mut fail), &["reshape"]);
    assert_eq!(producer.values(), [0.0, 7.0, 7.0, 7.0, 4.0]);

    let give_up = || lend(&dev, &producer, &mut |it| it.fill(8.0).map(|()| panic!("on purpose")));
    assert!(catch_unwind(AssertUnwindSafe(give_up)).is_err());
    assert_eq!(producer.values(), [0.0, 8.0, 8.0, 8.0, 4.0]);
    Ok(())
}

#[test]
fn a_recording_replays_only_while_the_borrow_lasts() -> Result<()> {
    let dev = device();
    let producer = Producer::counting(&dev, 5);
    let mut recordings: Vec<Recording> = Vec::new();
    lend(&dev, &producer, &mut |it| {
        let (inner, ()) = dev.record(|| it.add_in_place(10.0))?;
        let (outer, ()) = dev.record(|| inner.try_replay())?;
        outer.try_replay()?;
        recordings.extend([inner, outer]);
        Ok(())
    })?;
    for recording in &recordings {
        assert_refused(recording.try_replay(), &["borrowed", "gone back"]);
        // SAFETY: no other thread has the vector.
        assert_refused(unsafe { recording.replay() }, &["gone back"]);
    }
    assert_eq!(producer.values(), [0.0, 31.0, 32.0, 33.0, 4.0]);
    assert_refused(dev.record(|| lend(&dev, &producer, &mut |_| Ok(()))), &["`borrow_raw`"]);
    Ok(())
}

#[test]
fn elements_whose_size_is_no_power_of_two_may_start_at_any_of_their_words() -> Result<()> {
    let dev = device();
    let producer = Producer::counting(&dev, 80);
    for first in 0..70 {
        let points = producer.data().wrapping_add(first).cast::<[f32; 3]>();
        // SAFETY: the producer has those six numbers.
        let found = unsafe { dev.borrow_raw(points, 2, |it| it.slice(ix![..;-1])?.to_vec()) }?;
        assert_eq!(found.concat(), [3, 4, 5, 0, 1, 2].map(|i| (first + i) as f32));
    }
    let between_words = producer.data().wrapping_byte_add(2).cast::<[f32; 3]>();
    // SAFETY: it is refused.
    let refusal = unsafe { dev.borrow_raw(between_words, 2, |_| Ok(())) };
    assert_refused(refusal, &["not aligned", "4 bytes"]);
    Ok(())
}
