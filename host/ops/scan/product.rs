//! Cumulative products.

use warpmat_kernels::scan::Operator;
use warpmat_kernels::scan::product::{RunningProduct, WrappingProduct, multiply_lines};

use super::Lines;
use crate::instances::Shipped;
use crate::layout::Layout;
use crate::{Array, ArrayRef, Axis, Element, Result, Vector};

impl<T: Element, R> ArrayRef<T, R> {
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
    pub fn cumprod(&self) -> Result<Vector<T::Sum>> {
        self.products("cumprod", &[self.size()], Lines::flattened)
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
    pub fn cumprod_axis(&self, axis: Axis) -> Result<Array<T::Sum, R>> {
        let axis = self.layout().axis("cumprod_axis", axis)?;
        self.products("cumprod_axis", self.shape(), |from, to| Lines::along(from, to, axis))
    }

    fn products<Q>(
        &self,
        op: &'static str,
        shape: &[usize],
        lines: impl FnOnce(&Layout, &Layout) -> Lines,
    ) -> Result<Array<T::Sum, Q>> {
        // SAFETY: the scan writes every element.
        let mut products: Array<T::Sum, Q> = unsafe { Array::uninit(op, self.device(), shape) }?;
        let output = products.any_rank_mut();
        if T::IS_FLOAT {
            let input = self.any_rank().retyped();
            multiply::<T::Real, RunningProduct<T::Real>>(input, output.retyped_mut(), lines)?;
        } else {
            let widened = self.any_rank().cast()?;
            multiply::<u64, WrappingProduct>(&widened, output.retyped_mut(), lines)?;
        }
        Ok(products)
    }
}

fn multiply<T: Element, O: Operator<Input = T, Value = T, State: Send + Sync> + 'static>(
    input: &ArrayRef<T>,
    output: &mut ArrayRef<T>,
    lines: impl FnOnce(&Layout, &Layout) -> Lines,
) -> Result<()> {
    let (device, lines) = (input.device(), lines(input.layout(), output.layout()));
    // SAFETY: the lines are those of these two arrays, which the borrows keep apart.
    lines.scan(device, input.data(), output.data_mut(), |blocks, arguments| unsafe {
        device.launch(multiply_lines::<O>::kernel(), blocks, arguments)
    })
}
