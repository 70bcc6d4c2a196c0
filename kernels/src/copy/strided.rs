//! Copies between layouts whose rows run the same way, and fills.

use warpmat_std::prelude::*;

use crate::Scalar;
use crate::elementwise::map::{Code, Input, MapPlan, THREADS, map};

/// # Safety
/// As for [`map`].
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn copy_strided<W: Scalar>(plan: MapPlan, output: GlobalMut<W>, input: Input<W>) {
    map::<W, _, _, _, _>(&plan, output, (input, (), ()), Code::Unrolled, |value, (), ()| value);
}
