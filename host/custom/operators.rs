//! Reductions and scans with a user's operator.

use std::ops::Deref;

use super::CompiledOperator;
use crate::{Array, ArrayRef, Axes, Axis, Element, Jagged, Rank, RankMarker, Result, Vector};

/// An example of a call with the operator of the first example.
macro_rules! example_with_or {
    ($call:literal, $result:literal) => {
        concat!(
            "\n```\n# struct Or;\n# impl warpmat_std::Operator for Or {\n",
            "# type Value = u32; const IDENTITY: u32 = 0; fn combine(a: u32, b: u32) -> u32 { a | b } }\n",
            "# warpmat_kernels::operator_kernels!(Or);\n# fn main() -> warpmat::Result<()> {\n",
            "let flags = warpmat::Device::simulator().matrix([2, 2], &[1, 4, 2, 2])?;\n",
            "assert_eq!(flags.", $call, "?.to_vec()?, ", $result, ");\n# Ok(()) }\n```"
        )
    };
}

impl<T: Element, R: RankMarker> ArrayRef<T, R> {
    /// Combines all elements, in row-major order, with an [operator of your own](crate::custom).
    /// No elements give its identity. Waits.
    ///
    /// # Errors
    /// If the operator panics or, on a GPU, its crate has not built it: as for
    /// [`Device::run`](crate::Device::run).
    ///
    /// ```
    /// struct Or;
    ///
    /// impl warpmat_std::Operator for Or {
    ///     type Value = u32;
    ///     const IDENTITY: u32 = 0;
    ///
    ///     fn combine(earlier: u32, later: u32) -> u32 {
    ///         earlier | later
    ///     }
    /// }
    ///
    /// warpmat_kernels::operator_kernels!(Or);
    ///
    /// # fn main() -> warpmat::Result<()> {
    /// let flags = warpmat::Device::simulator().vector(&[1, 4, 1])?;
    /// assert_eq!(flags.reduce(Or)?, 5);
    /// assert_eq!(flags.scan(Or)?.to_vec()?, [1, 5, 5]);
    /// # Ok(())
    /// # }
    /// ```
    pub fn reduce<O: CompiledOperator<Value = T>>(&self, operator: O) -> Result<T> {
        self.reduce_axis(operator, ..)?.item()
    }

    /// [`reduce`](Self::reduce) over one axis, several or all: see [`Axes`]. Does not wait.
    ///
    /// # Errors
    /// If an axis does not exist or is named twice, and as [`reduce`](Self::reduce).
    #[doc = example_with_or!("reduce_axis(Or, warpmat::Axis(1))", "[5, 2]")]
    pub fn reduce_axis<O: CompiledOperator<Value = T>, A: Axes>(
        &self,
        _operator: O,
        axes: A,
    ) -> Result<Array<T, A::Left<R>>> {
        self.reduce_by::<O, _>(&axes)
    }

    /// For each element in row-major order, what [`reduce`](Self::reduce) gives for it and those
    /// before it. Does not wait.
    ///
    /// # Errors
    /// As [`reduce`](Self::reduce).
    #[doc = example_with_or!("scan(Or)", "[1, 5, 7, 7]")]
    pub fn scan<O: CompiledOperator<Value = T>>(&self, _operator: O) -> Result<Vector<T>> {
        self.scan_by::<O, _>("scan", None)
    }

    /// [`scan`](Self::scan) along `axis`. Does not wait.
    ///
    /// # Errors
    /// If there is no such axis, and as [`reduce`](Self::reduce).
    #[doc = example_with_or!("scan_axis(Or, warpmat::Axis(1))", "[1, 5, 2, 2]")]
    pub fn scan_axis<O: CompiledOperator<Value = T>>(
        &self,
        _operator: O,
        axis: Axis,
    ) -> Result<Array<T, R>> {
        let axis = self.layout().axis("scan_axis", axis)?;
        self.scan_by::<O, _>("scan_axis", Some(axis))
    }
}

impl<T: Element, V: Deref<Target = ArrayRef<T, Rank<1>>>> Jagged<T, V> {
    /// Combines the elements of each segment, in order, with an
    /// [operator of your own](crate::custom). An empty segment gives its identity. Does not wait.
    ///
    /// # Errors
    /// As [`ArrayRef::reduce`].
    pub fn reduce<O: CompiledOperator<Value = T>>(&self, _operator: O) -> Result<Vector<T>> {
        self.segments().reduce_by::<O>(self.values())
    }
}
