//! DLPack out.

use std::mem::offset_of;
use std::slice;
use std::sync::Arc;

use warpmat::interop::{
    DLDataType, DLDevice, DLManagedTensorVersioned, DLPackVersion, DLTensor, Stream, Tensor,
};
use warpmat::{Axis, Complex, Device, Dtype, Primitive, Rank, Result, bf16, f16, ix};

use super::producer::{FLOAT32, import};
use crate::common::{assert_refused, device, private_device};

fn shape_and_strides(tensor: &Tensor) -> [&[i64]; 2] {
    let DLTensor { ndim, shape, strides, .. } = *tensor.dl_tensor();
    // SAFETY: an export always has both.
    [shape, strides].map(|list| unsafe { slice::from_raw_parts(list, ndim as usize) })
}

fn first_byte(tensor: &Tensor) -> u64 {
    tensor.dl_tensor().data.addr() as u64 + tensor.dl_tensor().byte_offset
}

#[test]
fn the_structures_and_type_codes_are_those_of_the_c_header() {
    type Managed = DLManagedTensorVersioned;
    let managed =
        [offset_of!(Managed, deleter), offset_of!(Managed, flags), offset_of!(Managed, dl_tensor)];
    assert_eq!((managed, size_of::<Managed>()), ([16, 24, 32], 80));
    let tensor =
        [offset_of!(DLTensor, ndim), offset_of!(DLTensor, dtype), offset_of!(DLTensor, strides)];
    assert_eq!(tensor, [16, 20, 32]);
    for (dtype, code, bits) in [
        (Dtype::I16, 0, 16),
        (Dtype::U64, 1, 64),
        (Dtype::F16, 2, 16),
        (Dtype::Bf16, 4, 16),
        (Dtype::ComplexF64, 5, 128),
        (Dtype::Bool, 6, 8),
    ] {
        assert_eq!(DLDataType::from(dtype), DLDataType { code, bits, lanes: 1 });
    }
}

#[test]
fn reversed_columns_go_out_with_a_negative_stride_and_come_back() -> Result<()> {
    let dev = device();
    let matrix = Arc::new(dev.matrix([2, 3], &[0.0f32, 1.0, 2.0, 3.0, 4.0, 5.0])?);
    let whole = matrix.share_dlpack(&matrix, Stream::LEGACY)?;
    let reversed = matrix.share_dlpack(&matrix.flip(Axis(1))?, Stream::LEGACY)?;
    assert_eq!(shape_and_strides(&reversed), [[2, 3], [3, -1]]);
    assert_eq!(first_byte(&reversed), first_byte(&whole) + 8);
    assert!(reversed.is_read_only());
    drop((matrix, whole));
    assert_eq!(import(&dev, reversed)?.to_vec()?, [2.0, 1.0, 0.0, 5.0, 4.0, 3.0]);
    Ok(())
}

#[test]
fn elements_of_each_size_and_kind_go_out_and_come_back() -> Result<()> {
    fn check<T: Primitive>(dev: &Device, [a, b, c]: [T; 3]) -> Result<()> {
        let vector = Arc::new(dev.vector(&[a, b, c, a])?);
        let tensor = vector.share_dlpack(&vector.slice(ix![1..3])?, Stream::LEGACY)?;
        // SAFETY: the elements are ready on that stream, and only read.
        let back = unsafe { dev.from_dlpack::<T, Rank<1>>(tensor, Stream::LEGACY) }?;
        assert_eq!(back.to_vec()?, [b, c], "{}", vector.dtype());
        Ok(())
    }
    let (dev, numbers) = (device(), [1.0, 2.0, -3.0]);
    check(&dev, [false, true, false])?;
    check(&dev, [1u8, 2, 3])?;
    check(&dev, [1i16, 2, -3])?;
    check(&dev, [1i64, 2, -3])?;
    check(&dev, numbers.map(f16::from_f32))?;
    check(&dev, numbers.map(bf16::from_f32))?;
    check(&dev, numbers.map(|x| Complex::new(x, 5.0)))?;
    check(&dev, numbers.map(|x| Complex::new(f64::from(x), 5.0)))
}

#[test]
fn an_export_is_the_array_itself_and_lives_until_its_deleter() -> Result<()> {
    let dev = private_device();
    let before = dev.memory()?.in_use;
    let matrix = dev.matrix([1, 2], &[7.0f32, 8.0])?;
    let address = matrix.data().address();
    let tensor = matrix.into_dlpack(Stream::LEGACY)?;
    assert_eq!(shape_and_strides(&tensor), [[1, 2], [2, 1]]);
    let raw = tensor.into_raw().as_ptr();
    // SAFETY: this is what a consumer in C does.
    unsafe {
        let DLManagedTensorVersioned { version, flags, dl_tensor, deleter, .. } = *raw;
        assert_eq!((version, flags), (DLPackVersion { major: 1, minor: 0 }, 0));
        assert_eq!(dl_tensor.dtype, FLOAT32);
        if dev.is_simulator() {
            assert_eq!(dl_tensor.device, DLDevice { device_type: 1, device_id: 0 });
            assert_eq!(*dl_tensor.data.cast::<[f32; 2]>(), [7.0, 8.0]);
        } else {
            assert_eq!((dl_tensor.device.device_type, dl_tensor.data.addr() as u64), (2, address));
        }
        assert_eq!(dev.memory()?.in_use, before + 8);
        deleter.unwrap()(raw);
    }
    assert_eq!(dev.memory()?.in_use, before);
    Ok(())
}

#[test]
fn an_export_outlives_its_device_and_is_written_and_deleted_by_another_thread() -> Result<()> {
    let tensor = private_device().vector(&[1.0f32, 2.0])?.into_dlpack(Stream::LEGACY)?;
    let consumer = std::thread::spawn(move || {
        let mut vector = import(&device(), tensor)?;
        vector.view_mut()?.add_in_place(1.0)?;
        vector.to_vec()
    });
    assert_eq!(consumer.join().unwrap()?, [2.0, 3.0]);
    Ok(())
}

#[test]
fn a_shared_array_can_be_written_again_after_the_deleter() -> Result<()> {
    let mut vector = Arc::new(device().vector(&[1.0f32])?);
    let tensor = vector.share_dlpack(&vector, Stream::NONE)?;
    assert!(Arc::get_mut(&mut vector).is_none());
    drop(tensor);
    assert!(Arc::get_mut(&mut vector).is_some());
    Ok(())
}

#[test]
fn an_empty_export_has_no_data_and_one_of_no_axes_has_an_element() -> Result<()> {
    let dev = device();
    let empty = dev.matrix::<f32>([0, 3], &[])?.into_dlpack(Stream::PER_THREAD)?;
    assert!(empty.dl_tensor().data.is_null());
    assert_eq!(import(&dev, empty)?.shape(), [0, 3]);
    let single = dev.vector(&[5.0f32])?.into_shape([0usize; 0])?.into_dlpack(Stream::LEGACY)?;
    assert_eq!(single.dl_tensor().ndim, 0);
    assert_eq!(import(&dev, single)?.item()?, 5.0);
    Ok(())
}

#[test]
fn a_view_of_another_array_is_refused_and_so_is_recording() -> Result<()> {
    let dev = device();
    let (owner, other) = (Arc::new(dev.vector(&[1.0f32])?), dev.vector(&[1.0f32])?);
    assert_refused(owner.share_dlpack(&other, Stream::NONE), &["another array"]);
    assert_refused(dev.record(|| other.into_dlpack(Stream::NONE)), &["`into_dlpack`", "replay"]);
    Ok(())
}
