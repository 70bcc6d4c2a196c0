//! Elements as NumPy and Arrow hold them. Neither has `bf16`, which goes as the `f32` of the same value.

use std::borrow::Cow;

use bytemuck::checked::{cast_slice, pod_read_unaligned};

use super::{Dtype, Primitive};
use crate::bf16;

impl Dtype {
    pub(crate) fn portable(self) -> Self {
        if self == Self::Bf16 { Self::F32 } else { self }
    }
}

/// The bytes of `values` as their portable type.
pub(crate) fn to_portable<T: Primitive>(values: &[T]) -> Cow<'_, [u8]> {
    if T::TYPE != Dtype::Bf16 {
        return cast_slice(values).into();
    }
    cast_slice::<T, bf16>(values).iter().flat_map(|value| value.to_f32().to_ne_bytes()).collect()
}

/// The other way. The error says which value would be rounded.
pub(crate) fn from_portable<T: Primitive>(bytes: &[u8]) -> Result<Vec<T>, String> {
    let elements = bytes.chunks_exact(T::TYPE.portable().size());
    if T::TYPE != Dtype::Bf16 {
        return Ok(elements.map(pod_read_unaligned).collect());
    }
    let exactly = |value: f32| match value.is_nan() || bf16::from_f32(value).to_f32() == value {
        true => Ok(T::from_f32(value)),
        false => {
            Err(format!("bf16 cannot hold {value}: take the elements as f32, and `cast` them"))
        }
    };
    elements.map(pod_read_unaligned).map(exactly).collect()
}
