//! Conversion between element types.

use super::methods::new_output;
use crate::engine::map::convert;
use crate::{Array, ArrayRef, CastTo, Primitive, Result};

impl<T: Primitive, R> ArrayRef<T, R> {
    /// A copy with elements of type `U`. Does not wait.
    ///
    /// They convert as by Rust's `as`: a float becomes an integer by rounding toward zero and
    /// saturating, NaN becomes 0, and a narrowed integer wraps. All but zero become `true`. A
    /// float is the nearest to the number, and a complex number has it as its real part.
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
    pub fn cast<U: Primitive>(&self) -> Result<Array<U, R>>
    where
        T: CastTo<U>,
    {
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
    pub fn copy_to_device<U: Primitive, Q>(&self, out: &mut ArrayRef<U, Q>) -> Result<()>
    where
        T: CastTo<U>,
    {
        const OP: &str = "copy_to_device";
        out.require_output(OP, self.device(), self.shape())?;
        if U::TYPE == T::TYPE {
            return out.copy_from(self.retyped());
        }
        if T::IS_COMPLEX {
            return convert(
                OP,
                &mut out.parts_mut::<U::Component>(OP)?,
                &*self.parts::<T::Component>(OP)?,
            );
        }
        convert(OP, out.any_rank_mut(), self.any_rank().retyped::<T::Component>())
    }
}
