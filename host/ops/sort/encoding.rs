//! How the bits of each element type rank.

use warpmat_kernels::Scalar;
use warpmat_kernels::sort::Encoding;

use crate::{Direction, Dtype};

/// `K` is the unsigned integer of the size of `dtype`.
pub(crate) fn encoding<K: Scalar>(dtype: Dtype, direction: Direction) -> Encoding<K> {
    let top = 1 << (8 * dtype.size() - 1);
    let (sign, greatest) = match dtype {
        Dtype::F32 => (top, f32::INFINITY.to_bits().into()),
        Dtype::F64 => (top, f64::INFINITY.to_bits()),
        _ => (0, u64::MAX),
    };
    let bias = if matches!(dtype, Dtype::I32 | Dtype::I64) { top } else { 0 };
    let flip = match direction {
        Direction::Ascending => bias,
        Direction::Descending if sign != 0 => sign,
        Direction::Descending => !bias,
    };
    let [flip, sign, greatest] = [flip, sign, greatest].map(K::from_u64);
    Encoding { flip, sign, greatest }
}

/// Evaluates an expression with the unsigned integer of the size of a [`Dtype`].
macro_rules! with_key {
    ($dtype:expr, $alias:ident => $body:expr) => {
        $crate::ops::sort::with_key!(@ $dtype, $alias, $body, 1 => u8, 4 => u32, _ => u64)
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
pub(crate) use with_key;
