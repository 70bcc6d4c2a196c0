//! The order of our work and another library's. A second device, with its own queue, stands for that.

use warpmat::interop::{Imported, Stream};
use warpmat::{ArrayRef, Device, Result, Vector, ix};

use super::producer::Producer;
use crate::common::{assert_refused, large_or, private_device, skip};

const STEPS: usize = 200;

fn two_gpu_queues() -> Option<[Device; 2]> {
    let devices = [private_device(), private_device()];
    if devices[0].is_simulator() {
        skip("it needs a GPU");
        return None;
    }
    Some(devices)
}

fn stream_of(dev: &Device) -> Result<Stream> {
    // SAFETY: the tests keep their devices to the end.
    unsafe { Stream::from_number(dev.stream_number()) }
}

/// So many that the GPU falls far behind the host.
pub fn many() -> usize {
    large_or(1 << 25, 1 << 10)
}

/// Adds 1 to each element, so many times that the work is still queued on return. Returns how many.
pub fn count_slowly<R: warpmat::RankMarker>(array: &mut ArrayRef<f32, R>) -> Result<f32> {
    (0..STEPS).try_for_each(|_| array.add_in_place(1.0)).map(|()| STEPS as f32)
}

#[test]
fn a_stream_has_the_numbers_of_python() -> Result<()> {
    // SAFETY: none of these is a `CUstream`.
    let stream = |number| unsafe { Stream::from_number(number) };
    assert_eq!(
        [stream(-1)?, stream(1)?, stream(2)?],
        [Stream::NONE, Stream::LEGACY, Stream::PER_THREAD]
    );
    assert_refused(stream(0), &["0 names no stream"]);
    assert_refused(stream(-2), &["-2"]);
    let dev = private_device();
    assert_eq!(dev.stream_number(), dev.raw_stream().map_or(-1, |raw| raw as isize));
    Ok(())
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn either_side_can_order_the_consumer_after_the_producer() -> Result<()> {
    let Some([ours, theirs]) = two_gpu_queues() else { return Ok(()) };
    let orders = [(stream_of(&theirs)?, Stream::NONE), (Stream::NONE, stream_of(&ours)?)];
    // Twice, as loading a kernel waits, which would hide a fault.
    for (consumer, producer) in orders.repeat(2) {
        let mut vector: Vector<f32> = ours.zeros([many()])?;
        let count = count_slowly(&mut vector)?;
        let tensor = vector.into_dlpack(consumer)?;
        // SAFETY: one of the two streams gives the order.
        let imported: Imported<f32> = unsafe { theirs.from_dlpack(tensor, producer) }?;
        assert_eq!(imported.slice(ix![-1])?.item()?, count);
    }
    Ok(())
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs a GPU")]
fn an_import_is_deleted_only_after_the_work_on_it() -> Result<()> {
    let Some([ours, _]) = two_gpu_queues() else { return Ok(()) };
    let producer = Producer::counting(&ours, many());
    let mut imported = producer.import(0, &[many() as i64], &[])?;
    let count = count_slowly(&mut imported.view_mut()?)?;
    drop(imported);
    assert_eq!((producer.deletions(), producer.values()[0]), (1, count));
    Ok(())
}

#[test]
#[cfg(feature = "cuda")]
fn our_deleter_waits_for_work_that_the_consumer_has_left_queued() -> Result<()> {
    unsafe extern "C" {
        fn cuStreamQuery(stream: *mut std::ffi::c_void) -> u32;
    }
    let Some([ours, theirs]) = two_gpu_queues() else { return Ok(()) };
    let mut busy: Vector<f32> = theirs.zeros([many()])?;
    let tensor = ours.vector(&[1.0f32])?.into_dlpack(stream_of(&theirs)?)?;
    count_slowly(&mut busy)?;
    drop(tensor);
    // SAFETY: the stream is live.
    assert_eq!(unsafe { cuStreamQuery(theirs.raw_stream().unwrap()) }, 0, "it is still busy");
    Ok(())
}
