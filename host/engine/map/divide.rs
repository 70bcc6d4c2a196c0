//! Division of integers.

use warpmat_kernels::algorithms::map::divide::{self as kernels, Written};
use warpmat_kernels::ops::division::Division;
use warpmat_std::GlobalMut;

use super::{Argument, Map};
use crate::device::Scratch;
use crate::engine::Shipped;
use crate::{ArrayRef, Element, Result};

/// Returns the word in which the kernel marks its faults. Unless it `may_fail` there is none, and the
/// divisor must be a scalar that divides everything.
pub(crate) fn divide<T: Element>(
    op: &'static str,
    (division, written): (Division, Written),
    output: &mut ArrayRef<T>,
    [a, b]: [Argument<'_, T>; 2],
    may_fail: bool,
) -> Result<Option<Scratch<u32>>> {
    let verdict = may_fail.then(|| Scratch::filled(output.device(), 1, 0)).transpose()?;
    let faults = verdict.as_ref().map_or(GlobalMut::from_address(0), Scratch::ptr_mut);
    let mut map = Map::new(op, output, size_of::<T>())?;
    let (output, a, b) = (map.output(), map.input(a)?, map.input(b)?);
    let kernel = kernels::divide::<T::AsInteger>::kernel();
    // SAFETY: these are the map's output and inputs, and there is a verdict if one is needed.
    unsafe { map.launch::<T, _>(kernel, |plan| (plan, output, a, b, division, written, faults)) }?;
    Ok(verdict)
}
