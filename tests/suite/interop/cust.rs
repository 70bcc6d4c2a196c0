//! Buffers and streams of `cust`.

use std::error::Error;

use warpmat::interop::cust::memory::DevicePointer;
use warpmat::interop::cust::memory::{AsyncCopyDestination, DeviceBuffer, DeviceSlice};
use warpmat::interop::cust::stream::{Stream, StreamFlags};
use warpmat::{Device, Vector, ix};

use super::streams::{count_slowly, many};
use crate::common::{assert_refused, private_device, skip};

type Outcome = Result<(), Box<dyn Error>>;

/// A GPU whose context is this thread's, as `cust` needs.
fn gpu() -> Option<Device> {
    let dev = private_device();
    if dev.raw_stream().is_none() {
        skip("it needs a GPU");
        return None;
    }
    Some(dev)
}

#[test]
fn a_buffer_is_read_and_written_where_it_lies() -> Outcome {
    let Some(dev) = gpu() else { return Ok(()) };
    let mut buffer = DeviceBuffer::<f32>::zeroed(many())?;
    let count = dev.borrow_cust_mut(&mut buffer, count_slowly)?;
    assert_eq!(buffer.index(many() - 2..).as_host_vec()?, [count; 2]);

    let buffer = DeviceBuffer::from_slice(&[1.0f32, 2.0, 4.0])?;
    let found = dev.borrow_cust(&buffer, |it| Ok((it.data().address(), it.sum()?)))?;
    assert_eq!(found, (buffer.as_device_ptr().as_raw(), 7.0));
    let empty = DeviceBuffer::<f32>::from_slice(&[])?;
    assert_eq!(dev.borrow_cust(&empty, |it| it.sum())?, 0.0);
    assert_refused(Device::simulator().borrow_cust(&buffer, |it| it.sum()), &["needs a GPU"]);
    Ok(())
}

#[test]
fn memory_of_the_host_is_refused() {
    let Some(dev) = gpu() else { return };
    // SAFETY: it is refused.
    let borrowed = unsafe { dev.borrow_raw([1.0f32].as_mut_ptr(), 1, |it| it.sum()) };
    assert_refused(borrowed, &["on no GPU"]);
}

#[test]
fn work_on_a_lent_array_falls_between_ours() -> Outcome {
    let Some(dev) = gpu() else { return Ok(()) };
    let stream = Stream::new(StreamFlags::NON_BLOCKING, None)?;
    let mut copy = DeviceBuffer::<f32>::zeroed(many())?;
    let mut vector: Vector<f32> = dev.zeros([many()])?;
    let count = count_slowly(&mut vector)?;
    // SAFETY: both sides have `len` elements, and outlive the copies.
    let slice =
        |pointer: DevicePointer<f32>, len| unsafe { DeviceSlice::from_raw_parts(pointer, len) };

    vector.lend_to_cust(&stream, |pointer, len| {
        // SAFETY: as above.
        (0..50).try_for_each(|_| unsafe { copy.async_copy_from(&slice(pointer, len), &stream) })
    })??;
    count_slowly(&mut vector)?;
    vector.lend_to_cust_mut(&stream, |pointer, len| {
        // SAFETY: as above.
        unsafe { slice(pointer, len).async_copy_from(copy.as_slice(), &stream) }
    })??;
    assert_eq!((vector.amin()?, vector.amax()?), (count, count));

    let ignore = |_, _| ();
    assert_refused(vector.slice(ix![..;2])?.lend_to_cust(&stream, ignore), &["not contiguous"]);
    assert_refused(dev.record(|| vector.lend_to_cust(&stream, ignore)), &["`lend_to_cust`"]);
    Ok(())
}
