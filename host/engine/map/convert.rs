//! Conversion between types.

use warpmat_kernels::algorithms::map::convert::{self as kernels, Convertible, Typical};
use warpmat_std::GlobalMut;

use super::{Argument, Map};
use crate::engine::Shipped;
use crate::{ArrayRef, Element, Primitive, Result};

/// `source` is broadcast to the shape of `target`.
pub(crate) fn convert<T: Element, U: Primitive>(
    op: &'static str,
    target: &mut ArrayRef<U>,
    source: &ArrayRef<T>,
) -> Result<()> {
    let mut map = Map::new(op, target, size_of::<U>())?;
    map.input::<T, T>(Argument::Array(source))?;
    let input = T::AsNumber::any_array(GlobalMut::from_address(source.data().address()));
    let (kernel, output) = (kernels::convert::<U>::kernel(), map.output());
    // SAFETY: these are the map's output and input.
    unsafe { map.launch::<Typical, _>(kernel, |plan| (plan, output, input)) }
}
