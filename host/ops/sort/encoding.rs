//! How the bits of each element type rank.

use warpmat_kernels::Scalar;
use warpmat_kernels::sort::Encoding;

use crate::{Direction, Dtype};

/// `K` is the unsigned integer of the size of `dtype`.
pub(super) fn encoding<K: Scalar>(dtype: Dtype, direction: Direction) -> Encoding<K> {
    let sign = 1 << (8 * dtype.size() - 1);
    // The bits to invert for each direction.
    let (ascending, descending, infinity) = match dtype {
        Dtype::F32 => (0, sign, f32::INFINITY.to_bits().into()),
        Dtype::F64 => (0, sign, f64::INFINITY.to_bits()),
        Dtype::I32 | Dtype::I64 => (sign, !sign, 0),
        Dtype::U32 | Dtype::U64 | Dtype::U8 | Dtype::Bool => (0, u64::MAX, 0),
    };
    let flip = if direction == Direction::Ascending { ascending } else { descending };
    Encoding { flip: K::from_u64(flip), infinity: K::from_u64(infinity) }
}

/// Evaluates an expression with the unsigned integer of the size of a [`Dtype`].
macro_rules! with_key {
    ($dtype:expr, $alias:ident => $body:expr) => {
        with_key!(@ $dtype, $alias, $body, 1 => u8, 4 => u32, _ => u64)
    };
    (@ $dtype:expr, $alias:ident, $body:expr, $($size:pat => $word:ty),*) => {
        match $dtype.size() {
            $($size => {
                type $alias = $word;
                $body
            })*
        }
    };
}
pub(super) use with_key;
