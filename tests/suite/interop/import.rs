//! DLPack in.

use std::ptr::null_mut;

use warpmat::interop::{DLManagedTensorVersioned, Imported, Stream};
use warpmat::{ArrayRef, Axis, Rank, Result, gpu, ix};

use super::producer::{Producer, import};
use crate::common::{assert_refused, device, private_device};

#[test]
fn the_byte_offset_and_any_strides_are_followed() -> Result<()> {
    let producer = Producer::counting(&device(), 6);
    let check = |first, shape: &[i64], strides: &[i64], expected: &[u8]| -> Result<()> {
        let array = producer.import(first, shape, strides)?;
        assert!(array.shape().iter().map(|&len| len as i64).eq(shape.iter().copied()));
        let expected = Vec::from_iter(expected.iter().copied().map(f32::from));
        assert_eq!(array.to_vec()?, expected, "from {first}, {shape:?} by {strides:?}");
        Ok(())
    };
    check(3, &[3], &[1], &[3, 4, 5])?;
    check(0, &[2, 3], &[], &[0, 1, 2, 3, 4, 5])?;
    check(0, &[2, 3], &[0, 2], &[0, 2, 4, 0, 2, 4])?;
    check(5, &[2, 3], &[-1, -2], &[5, 3, 1, 4, 2, 0])?;
    check(1, &[3, 2], &[1, 1], &[1, 2, 2, 3, 3, 4])?;
    check(2, &[1, 2, 1], &[i64::MIN, 3, i64::MAX], &[2, 5])?;
    check(2, &[3], &[(1 << 62) - 1], &[2, 1, 0])?; // CuPy's -4 bytes, divided as unsigned.
    check(4, &[], &[], &[4])?;
    check(0, &[2, 0], &[-7, i64::MAX], &[])?;
    assert_eq!(producer.deletions(), 9);
    Ok(())
}

#[test]
fn kernels_work_in_place_at_any_alignment_and_touch_nothing_else() -> Result<()> {
    let dev = device();
    for first in 0..5 {
        let producer = Producer::counting(&dev, 600);
        let mut rows = producer.import(first, &[4, 128], &[132, 1])?;
        let is_inside = |i: u64| (first..first + 4 * 132).contains(&i) && (i - first) % 132 < 128;
        let total: u64 = (0..600).filter(|&i| is_inside(i)).sum();
        assert_eq!(rows.sum()?, total as f32);
        let mut view = rows.view_mut()?;
        gpu!((&mut view).for_each(|x: &mut f32| *x = -*x))?;
        drop(rows);
        let expected = (0..600).map(|i| if is_inside(i) { -(i as f32) } else { i as f32 });
        assert_eq!(producer.values(), Vec::from_iter(expected));
    }
    Ok(())
}

/// No view of an array has such strides.
#[test]
fn elements_that_overlap_give_the_results_of_their_copy() -> Result<()> {
    let results = |a: &ArrayRef<f32>| -> Result<_> {
        Ok([
            vec![a.sum()?],
            a.sum_axis(Axis(0))?.to_vec()?,
            a.sum_axis(Axis(1))?.to_vec()?,
            a.add(a)?.to_vec()?,
            a.transpose()?.to_vec()?,
            a.gather(ix![&[2, 0]])?.to_vec()?,
            a.matmul(&a.t())?.to_vec()?,
        ])
    };
    let producer = Producer::counting(&device(), 200);
    for (first, strides) in [(0, [1, 1]), (1, [2, 1]), (4, [4, 1]), (70, [-2, 3])] {
        let windows = producer.import(first, &[33, 36], &strides)?;
        assert_eq!(results(&windows)?, results(&windows.try_clone()?)?, "by {strides:?}");
    }
    Ok(())
}

#[test]
fn an_import_takes_no_memory_of_the_device() -> Result<()> {
    let dev = private_device();
    let (producer, before) = (Producer::counting(&dev, 6), dev.memory()?);
    let array = producer.import(0, &[6], &[])?;
    assert_eq!(dev.memory()?, before);
    drop(array);
    assert_eq!(dev.memory()?, before);
    Ok(())
}

#[test]
fn only_a_writable_tensor_whose_elements_lie_apart_is_written() -> Result<()> {
    let dev = device();
    let producer = Producer::counting(&dev, 6);
    let mut read_only = import(&dev, producer.tensor(0, &[2], &[], |it| it.flags = 1)?)?;
    assert_refused(read_only.view_mut(), &["read-only"]);
    assert_eq!(read_only.to_vec()?, [0.0, 1.0]);
    for strides in [[0, 1], [1, 1], [2, 1], [-2, 1]] {
        assert_refused(producer.import(2, &[2, 3], &strides)?.view_mut(), &["overlap"]);
    }
    producer.import(4, &[2, 3], &[1, -2])?.view_mut()?.slice_mut(ix![1])?.fill(9.0)?;
    assert_eq!(producer.values(), [0.0, 9.0, 2.0, 9.0, 4.0, 9.0]);
    Ok(())
}

#[test]
fn a_tensor_that_does_not_fit_is_refused_and_deleted_once() -> Result<()> {
    let dev = device();
    let producer = Producer::counting(&dev, 6);
    let refuse = |shape: &[i64], strides: &[i64], change, words: &[&str]| {
        let before = producer.deletions();
        let tensor = producer.tensor(0, shape, strides, change);
        assert_refused(tensor.and_then(|it| import(&dev, it)), words);
        assert_eq!(producer.deletions(), before + 1, "{words:?}");
    };
    refuse(&[2], &[], |it: &mut DLManagedTensorVersioned| it.version.major = 2, &["DLPack 2.3"]);
    refuse(&[2], &[], |it| it.dl_tensor.dtype.code = 0, &["holds int32, not f32"]);
    refuse(&[2], &[], |it| it.dl_tensor.dtype.lanes = 4, &["float32x4"]);
    refuse(&[2], &[], |it| it.dl_tensor.dtype.code = 200, &["type 200"]);
    refuse(&[2], &[], |it| it.dl_tensor.device.device_type = 10, &["type 10"]);
    refuse(&[2], &[], |it| it.dl_tensor.device.device_type ^= 3, &["is on", "not on"]);
    refuse(&[2], &[], |it| it.dl_tensor.byte_offset = 2, &["not aligned", "4 bytes"]);
    refuse(&[2], &[], |it| it.dl_tensor.data = null_mut(), &["data pointer is null"]);
    refuse(&[2], &[], |it| it.dl_tensor.shape = null_mut(), &["shape pointer is null"]);
    refuse(&[2], &[], |it| it.dl_tensor.ndim = -1, &["-1 axes"]);
    refuse(&[1; 9], &[], |_| (), &["9 axes"]);
    refuse(&[2, -3], &[], |_| (), &["[2, -3]", "negative"]);
    refuse(&[1 << 40, 1 << 40], &[0, 0], |_| (), &["2^56"]);
    refuse(&[3], &[i64::MIN], |_| (), &["strides", "2^56"]);
    refuse(&[2], &[-1 << 50], |_| (), &["can be no elements"]);

    let (tensor, before) = (producer.tensor(0, &[6], &[], |_| ())?, producer.deletions());
    // SAFETY: it is refused.
    let matrix: Result<Imported<f32, Rank<2>>> = unsafe { dev.from_dlpack(tensor, Stream::NONE) };
    assert_refused(matrix, &["1 axes, not 2"]);
    assert_refused(dev.record(|| producer.import(0, &[6], &[])), &["`from_dlpack`", "replay"]);
    assert_eq!(producer.deletions(), before + 2);
    Ok(())
}

#[test]
fn an_empty_tensor_needs_no_data() -> Result<()> {
    let dev = device();
    let producer = Producer::counting(&dev, 1);
    let tensor = producer.tensor(0, &[0, 3], &[], |it| it.dl_tensor.data = null_mut())?;
    let mut empty = import(&dev, tensor)?;
    empty.view_mut()?.fill(1.0)?;
    assert_eq!((empty.sum()?, producer.deletions()), (0.0, 0));
    drop(empty);
    assert_eq!(producer.deletions(), 1);
    Ok(())
}

#[test]
fn a_recording_keeps_each_import_that_it_uses() -> Result<()> {
    let dev = device();
    let producer = Producer::counting(&dev, 4);
    // Their buffers start at one address.
    let (low, mut high) = (producer.import(0, &[2], &[])?, producer.import(2, &[2], &[])?);
    let (add, ()) = dev.record(|| high.view_mut()?.add_in_place(&*low))?;
    drop((low, high));
    add.try_replay()?;
    assert_eq!(producer.deletions(), 0);
    drop(add);
    assert_eq!((producer.deletions(), producer.values()), (2, vec![0.0, 1.0, 2.0, 5.0]));
    Ok(())
}
