//! Conversion between element types.

use warpmat_kernels::elementwise::convert::{Convertible, Typical, convert};
use warpmat_std::GlobalMut;

use super::launch::{Argument, Map, new_output};
use crate::instances::Shipped;
use crate::{Array, ArrayRef, Element, Result};

impl<T: Element, R> ArrayRef<T, R> {
    /// A copy with elements of type `U`. Does not wait.
    ///
    /// They convert as by Rust's `as`: a float becomes an integer by rounding toward zero and
    /// saturating, NaN becomes 0, and a narrowed integer wraps. All but zero become `true`.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[-1.0, 2.9, 300.0])?.cast::<u8>()?.to_vec()?, [0, 2, 255]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "astype")]
    pub fn cast<U: Element>(&self) -> Result<Array<U, R>> {
        new_output("cast", self.device(), &[self.shape()], |output| self.copy_to_device(output))
    }

    /// As [`cast`](Self::cast), into an existing array.
    ///
    /// # Errors
    /// If `out` has another shape.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut out = dev.zeros::<f32, _>([2])?;
    /// dev.vector(&[1, 2])?.copy_to_device(&mut out)?;
    /// assert_eq!(out.to_vec()?, [1.0, 2.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "cast_into")]
    pub fn copy_to_device<U: Element, Q>(&self, out: &mut ArrayRef<U, Q>) -> Result<()> {
        const OP: &str = "copy_to_device";
        out.require_output(OP, self.device(), self.shape())?;
        if U::DTYPE == T::DTYPE {
            return out.copy_from(self.retyped());
        }
        let mut map = Map::new(OP, out.any_rank_mut());
        map.input(Argument::of(self))?;
        let input = T::Numeric::any_array(GlobalMut::from_address(self.data().address()));
        let output = map.output();
        // SAFETY: these are the map's output and input.
        unsafe { map.launch::<Typical, _>(convert::<U>::kernel(), |plan| (plan, output, input)) }
    }
}
