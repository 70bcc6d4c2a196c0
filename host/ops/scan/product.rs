//! Cumulative products.

use warpmat_kernels::ops::scanners::{RunningComplexProduct, RunningProduct, WrappingProduct};

use crate::engine::scan::cumprod;
use crate::{Array, ArrayRef, Axis, Primitive, Result, Vector};

impl<T: Primitive, R> ArrayRef<T, R> {
    /// The cumulative product of all elements, in row-major order. Does not wait.
    ///
    /// Integers and `bool` are multiplied in 64 bits, which wrap. Floats overflow or underflow only
    /// where the result does.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[1i32, 2, 3, 4])?.cumprod()?.to_vec()?, [1, 2, 6, 24]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    #[doc(alias = "cumulative_prod")]
    pub fn cumprod(&self) -> Result<Vector<T::Total>> {
        self.products("cumprod", None)
    }

    /// The cumulative products along `axis`, as [`cumprod`](Self::cumprod) makes them.
    ///
    /// # Errors
    /// If there is no such axis.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// let growth = dev.matrix([2, 2], &[1.0f64, 2.0, 0.5, 4.0])?;
    /// assert_eq!(growth.cumprod_axis(Axis(0))?.to_vec()?, [1.0, 2.0, 0.5, 8.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cumprod_axis(&self, axis: Axis) -> Result<Array<T::Total, R>> {
        let axis = self.layout().axis("cumprod_axis", axis)?;
        self.products("cumprod_axis", Some(axis))
    }

    fn products<Q>(&self, op: &'static str, axis: Option<usize>) -> Result<Array<T::Total, Q>> {
        let input = self.any_rank();
        Ok(if T::IS_COMPLEX {
            cumprod::<_, RunningComplexProduct<T::AsReal>, _>(op, input.retyped(), axis)?
                .into_retyped()
        } else if T::IS_FLOAT {
            cumprod::<_, RunningProduct<T::AsFloat>, _>(op, input.retyped(), axis)?.into_retyped()
        } else {
            cumprod::<_, WrappingProduct, _>(op, &*input.retyped::<T::AsInteger>().cast()?, axis)?
                .into_retyped()
        })
    }
}
