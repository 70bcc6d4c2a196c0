//! Lead and lag.

use bytemuck::Zeroable;

use super::{Column, Nullable, Partitions};
use crate::{Element, Number, Result};

impl Partitions {
    /// For each row, the value `offset` rows later in its partition, or a missing one if the
    /// partition ends first. A negative offset looks back. Does not wait.
    ///
    /// The rows of a matrix move whole. The time does not grow with the offset.
    ///
    /// # Errors
    /// If `values` has another number of rows than the keys.
    pub fn lead<C: Column + ?Sized>(
        &self,
        values: &C,
        offset: i64,
    ) -> Result<Nullable<C::Element, C::Rank>> {
        self.shift("lead", values, offset)
    }

    /// As [`lead`](Self::lead), with the value `offset` rows earlier.
    ///
    /// # Errors
    /// As [`lead`](Self::lead).
    pub fn lag<C: Column + ?Sized>(
        &self,
        values: &C,
        offset: i64,
    ) -> Result<Nullable<C::Element, C::Rank>> {
        self.shift("lag", values, offset.saturating_neg())
    }

    /// As [`lead`](Self::lead), with `fill` where the partition ends first. A value that is itself
    /// missing stays so.
    ///
    /// # Errors
    /// As [`lead`](Self::lead).
    pub fn lead_or<C: Column + ?Sized>(
        &self,
        values: &C,
        offset: i64,
        fill: C::Element,
    ) -> Result<C::Like<C::Element>> {
        self.shift_or("lead_or", values, offset, fill)
    }

    /// As [`lead_or`](Self::lead_or), with the value `offset` rows earlier.
    ///
    /// # Errors
    /// As [`lead`](Self::lead).
    pub fn lag_or<C: Column + ?Sized>(
        &self,
        values: &C,
        offset: i64,
        fill: C::Element,
    ) -> Result<C::Like<C::Element>> {
        self.shift_or("lag_or", values, offset.saturating_neg(), fill)
    }

    /// Each value minus its [`lag`](Self::lag) by `offset`, or missing if either is. Unsigned
    /// integers give `i64`. A difference past the range of its type wraps, as one by
    /// [`sub`](crate::ArrayRef::sub) does. Does not wait.
    ///
    /// # Errors
    /// As [`lead`](Self::lead).
    pub fn diff<C: Column<Element: Number> + ?Sized>(
        &self,
        values: &C,
        offset: i64,
    ) -> Result<Nullable<<C::Element as Element>::Signed, C::Rank>> {
        let (earlier, mut present) =
            self.shift("diff", values, offset.saturating_neg())?.into_parts();
        let (values, validity) = values.parts();
        if let Some(validity) = validity {
            present.and_in_place(validity)?;
        }
        Nullable::new(values.signed_difference(&earlier)?, present)
    }

    fn shift<C: Column + ?Sized>(
        &self,
        op: &'static str,
        column: &C,
        offset: i64,
    ) -> Result<Nullable<C::Element, C::Rank>> {
        let (values, validity) = column.parts();
        let shifted = self.shifted(op, values, offset, Zeroable::zeroed())?;
        let validity = match validity {
            Some(validity) => self.shifted(op, validity, offset, false)?,
            None => {
                let present = self.device().array([], &[true])?;
                let all = present.layout().broadcast(op, values.shape())?;
                self.shifted(op, &present.view().with_layout(all), offset, false)?
            }
        };
        Nullable::new(shifted, validity)
    }

    fn shift_or<C: Column + ?Sized>(
        &self,
        op: &'static str,
        column: &C,
        offset: i64,
        fill: C::Element,
    ) -> Result<C::Like<C::Element>> {
        let shifted = self.shifted(op, column.parts().0, offset, fill)?;
        column.like(shifted, |validity| self.shifted(op, validity, offset, true))
    }
}
