//! How the bits of each element type rank, and what they stand for.

use warpmat_kernels::algorithms::sort::Encoding;
use warpmat_kernels::{Format, Scalar, Value};

use crate::{Direction, Dtype, Element};

pub(crate) fn encoding<T: Element>(direction: Direction) -> Encoding<T::Word> {
    let top = 1 << (8 * size_of::<T>() - 1);
    let infinity = bytemuck::cast::<T, T::Word>(T::HIGHEST).cast();
    let (sign, greatest) = if T::IS_FLOAT { (top, infinity) } else { (0, u64::MAX) };
    let bias = if T::IS_SIGNED_INTEGER { top } else { 0 };
    let flip = match direction {
        Direction::Ascending => bias,
        Direction::Descending if T::IS_FLOAT => sign,
        Direction::Descending => !bias,
    };
    let [flip, sign, greatest] = [flip, sign, greatest].map(T::Word::from_u64);
    Encoding { flip, sign, greatest }
}

pub(crate) fn format<T: Element>() -> Format {
    match T::DTYPE {
        Dtype::Bf16 => Format::Bf16,
        _ if T::IS_FLOAT => Format::Float,
        _ if T::IS_SIGNED_INTEGER => Format::Signed,
        _ => Format::Unsigned,
    }
}
