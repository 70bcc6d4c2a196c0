//! Recorded calls.

use std::thread;

use warpmat::{Error, Result};

use crate::common::{assert_refused, device, private_device};

#[test]
fn a_replay_repeats_the_calls_on_the_arrays_as_they_now_are() -> Result<()> {
    let dev = device();
    let (mut total, mut step) = (dev.vector(&[0, 0])?, dev.vector(&[1, 2])?);
    let (recording, doubled) = dev.record(|| {
        let mut temporary = dev.zeros([2])?;
        temporary.add_in_place(&dev.vector(&[10, 10])?)?;
        total.add_in_place(&step.mul(&temporary)?)?;
        total.mul(2)
    })?;
    assert_eq!(doubled.to_vec()?, [20, 40]);
    recording.try_replay()?;
    assert_eq!(total.to_vec()?, [20, 40]);
    step.fill(-1)?;
    recording.try_replay()?;
    assert_eq!(doubled.to_vec()?, [20, 60]);
    Ok(())
}

#[test]
fn an_upload_is_made_again() -> Result<()> {
    let dev = device();
    let (recording, mut values) = dev.record(|| dev.vector(&[1, 2, 3]))?;
    values.zero()?;
    recording.try_replay()?;
    assert_eq!(values.to_vec()?, [1, 2, 3]);
    Ok(())
}

#[test]
fn a_recording_keeps_its_arrays_alive_and_no_longer() -> Result<()> {
    let dev = private_device();
    let (mut total, before) = (dev.zeros::<i32, _>([100])?, dev.memory()?.in_use);
    let step = dev.full([100], 1)?;
    let (recording, ()) = dev.record(|| total.add_in_place(&step))?;
    drop(step);
    let other = dev.full([100], 50)?;
    recording.try_replay()?;
    drop((recording, other));
    assert_eq!(total.to_vec()?, [2; 100]);
    dev.synchronize()?;
    assert_eq!(dev.memory()?.in_use, before);
    Ok(())
}

#[test]
fn a_call_that_would_wait_is_refused() -> Result<()> {
    let dev = device();
    let a = dev.vector(&[1.0])?;
    assert_refused(dev.record(|| a.to_vec()), &["while recording", "would wait"]);
    assert_refused(dev.record(|| dev.synchronize()), &["`synchronize`"]);
    assert!(matches!(dev.record(|| dev.record(|| Ok(()))), Err(Error::Recording { .. })));
    assert!(
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| dev.record::<()>(|| panic!())))
            .is_err()
    );
    assert_eq!(a.to_vec()?, [1.0]);
    dev.record(|| Ok(()))?.0.try_replay()
}

#[test]
fn other_threads_stay_out_of_it() -> Result<()> {
    let dev = device();
    let (mut ours, mut theirs) = (dev.vector(&[0])?, dev.vector(&[0])?);
    let (recording, ()) = dev.record(|| {
        let meanwhile = || theirs.add_in_place(1).and_then(|()| theirs.item());
        assert_eq!(thread::scope(|scope| scope.spawn(meanwhile).join().unwrap())?, 1);
        ours.add_in_place(1)
    })?;
    // SAFETY: this thread waits meanwhile.
    thread::spawn(move || unsafe { recording.replay() }).join().unwrap()?;
    assert_eq!((ours.item()?, theirs.item()?), (2, 1));
    Ok(())
}

#[test]
#[cfg(feature = "cuda")]
fn other_cuda_code_may_wait_for_the_whole_context_meanwhile() -> Result<()> {
    unsafe extern "C" {
        safe fn cuCtxSynchronize() -> u32;
    }
    let dev = device();
    if dev.is_simulator() {
        crate::common::skip("it needs a GPU");
        return Ok(());
    }
    let mut count = dev.vector(&[0])?;
    thread::scope(|scope| {
        let recorder = scope.spawn(|| {
            (0..20).try_for_each(|_| {
                dev.record(|| (0..10).try_for_each(|_| count.add_in_place(1)))?.0.try_replay()
            })
        });
        dev.raw_stream(); // Makes the context this thread's.
        while !recorder.is_finished() {
            assert_eq!(cuCtxSynchronize(), 0);
            thread::sleep(std::time::Duration::from_micros(20));
        }
        recorder.join().unwrap()
    })?;
    assert_eq!(count.item()?, 400);
    Ok(())
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn a_fill_of_over_4_gib_is_replayed_whole() -> Result<()> {
    let Some((_turn, dev)) = crate::common::gpu_for_huge_case() else { return Ok(()) };
    let (recording, mut bytes) = dev.record(|| dev.zeros::<u8, _>([(1 << 32) + 3]))?;
    bytes.fill(1)?;
    recording.try_replay()?;
    assert!(!bytes.any()?);
    Ok(())
}

#[test]
fn replays_can_be_recorded() -> Result<()> {
    let dev = device();
    let mut count = dev.vector(&[0])?;
    let (once, ()) = dev.record(|| count.add_in_place(&dev.vector(&[1])?))?;
    let (thrice, ()) = dev.record(|| (0..3).try_for_each(|_| once.try_replay()))?;
    drop(once);
    thrice.try_replay()?;
    assert_eq!(count.item()?, 7);
    Ok(())
}

#[test]
fn recorded_partitions_follow_their_keys() -> Result<()> {
    let dev = device();
    let (mut keys, values) = (dev.vector(&[0, 0, 1, 1])?, dev.vector(&[1i32, 2, 3, 4])?);
    let (recording, parts) = dev.record(|| warpmat::Partitions::runs(&keys))?;
    assert_eq!(parts.split(&values)?.sum()?.to_vec()?, [3, 7]);
    keys.copy_from_host(&[0, 1, 1, 2])?;
    recording.try_replay()?;
    assert_eq!(parts.split(&values)?.sum()?.to_vec()?, [1, 5, 4]);
    Ok(())
}

#[test]
fn a_recorded_solve_gives_the_verdict_of_its_latest_replay() -> Result<()> {
    let dev = device();
    // The larger takes a cooperative launch.
    let n = if dev.is_simulator() { 40 } else { 200 };
    let (mut a, b) = (dev.eye::<f64>(n)?, dev.full([n], 6.0)?);
    let (recording, x) = dev.record(|| a.solve_deferred(&b))?;
    for (diagonal, solution) in [(0.0, None), (2.0, Some(vec![3.0; n]))] {
        a.diagonal_mut(0)?.fill(diagonal)?;
        recording.try_replay()?;
        assert_eq!(x.check().and_then(|()| x.value().to_vec()).ok(), solution);
    }
    Ok(())
}

#[test]
fn rebinding_an_array_is_refused_with_its_cure() -> Result<()> {
    let dev = device();
    let mut v = dev.vector(&[1])?;
    assert_refused(
        dev.record(|| v.mul(2).map(|doubled| v = doubled)),
        &["replaced", "`copy_from`"],
    );
    let mut v = dev.vector(&[1])?;
    let (double, ()) = dev.record(|| v.mul(2).and_then(|doubled| v.copy_from(&doubled)))?;
    (0..3).try_for_each(|_| double.try_replay())?;
    assert_eq!(v.item()?, 16);

    let mut spare = dev.vector(&[0])?;
    assert_refused(dev.record(|| spare.copy_from(&v).map(|()| v = spare)), &["replaced"]);
    Ok(())
}

#[test]
fn temporaries_share_their_memory() -> Result<()> {
    const LEN: usize = 1 << 16;
    let dev = private_device();
    let mut v = dev.zeros::<i32, _>([LEN])?;
    let before = dev.memory()?.in_use;
    let (recording, ()) = dev.record(|| {
        let mut state = v.add(1)?;
        for _ in 1..50 {
            // An upload's bytes must outlast every temporary.
            state = state.add(&dev.vector(&[1])?)?;
        }
        v.copy_from(&state)
    })?;
    assert!(dev.memory()?.in_use - before < 3 * v.nbytes());
    recording.try_replay()?;
    assert_eq!(v.to_vec()?, [100; LEN]);
    Ok(())
}

#[test]
fn a_safe_replay_needs_its_arrays_to_stay_with_its_thread() -> Result<()> {
    let dev = device();
    let (mut keys, other) = (dev.vector(&[2, 1])?, dev.vector(&[0])?);
    let (recording, ()) = dev.record(|| keys.neg_in_place())?;
    let elsewhere = |work: &(dyn Fn() -> Result<()> + Sync)| {
        thread::scope(|scope| scope.spawn(work).join().unwrap())
    };
    assert_refused(elsewhere(&|| recording.try_replay()), &["`try_replay`", "thread"]);
    elsewhere(&|| other.to_vec().map(drop))?;
    recording.try_replay()?;
    elsewhere(&|| keys.sort(warpmat::Direction::Ascending).map(drop))?;
    assert_refused(recording.try_replay(), &["record again"]);
    assert_eq!(keys.to_vec()?, [2, 1]);
    dev.record(|| keys.neg_in_place())?.0.try_replay()
}
