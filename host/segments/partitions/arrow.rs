//! Vectors with missing values to and from Arrow's primitive and boolean arrays.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BooleanArray, PrimitiveArray};
use arrow_buffer::NullBuffer;
use bytemuck::checked::cast_slice;

use super::Nullable;
use crate::element::{from_portable, to_portable};
use crate::{Device, Dtype, Element, Error, Result, Vector};

impl<T: Element> Nullable<T> {
    /// A copy of an Arrow array, which may be a slice. Its nulls are missing. Needs feature `arrow`.
    ///
    /// # Errors
    /// If its elements are not of type `T`.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let sold = arrow_array::Int64Array::from(vec![Some(1), None, Some(3)]).slice(1, 2);
    /// let column = warpmat::Nullable::<i64>::from_arrow(&dev, &sold)?;
    /// assert_eq!(column.to_vec()?, [None, Some(3)]);
    /// assert_eq!(&*column.to_arrow()?, &sold);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn from_arrow(device: &Device, array: &dyn Array) -> Result<Self> {
        let values = upload_values("Nullable::from_arrow", device, array)?;
        let validity = match array.nulls() {
            Some(nulls) => device.vector(&nulls.iter().collect::<Vec<bool>>())?,
            None => device.full([array.len()], true)?,
        };
        Self::new(values, validity)
    }

    /// An Arrow array of the same type, with a null for each missing value. Waits. Needs feature
    /// `arrow`.
    ///
    /// # Errors
    /// As [`to_vec`](Self::to_vec).
    pub fn to_arrow(&self) -> Result<ArrayRef> {
        let nulls = NullBuffer::from(self.validity().to_vec()?);
        Ok(arrow_array(&self.values().to_vec()?, (nulls.null_count() > 0).then_some(nulls)))
    }
}

/// The values of `array`, with whatever stands under its nulls.
pub(crate) fn upload_values<T: Element>(
    op: &'static str,
    device: &Device,
    array: &dyn Array,
) -> Result<Vector<T>> {
    let refusal = |problem| Error::Argument { op, problem };
    let mismatch = || {
        let (found, wanted) = (array.data_type(), T::DTYPE.portable());
        refusal(format!("the Arrow array holds {found}, not {wanted}: cast it first"))
    };
    if T::DTYPE == Dtype::Bool {
        let booleans = array.as_boolean_opt().ok_or_else(mismatch)?.values();
        return device.vector(cast_slice(&Vec::from_iter(booleans)));
    }
    let numbers = array.as_primitive_opt::<T::Arrow>().ok_or_else(mismatch)?;
    if T::DTYPE == T::DTYPE.portable() {
        return device.vector(cast_slice(numbers.values()));
    }
    let present = Vec::from_iter(numbers.iter().map(Option::unwrap_or_default));
    device.vector(&from_portable(cast_slice(&present)).map_err(refusal)?)
}

pub(crate) fn arrow_array<T: Element>(values: &[T], nulls: Option<NullBuffer>) -> ArrayRef {
    if T::DTYPE == Dtype::Bool {
        return Arc::new(BooleanArray::new(cast_slice::<T, bool>(values).into(), nulls));
    }
    let numbers = bytemuck::pod_collect_to_vec(&to_portable(values));
    Arc::new(PrimitiveArray::<T::Arrow>::new(numbers.into(), nulls))
}
