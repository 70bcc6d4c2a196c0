//! Calls that leave every rank with the same array.

use ::mpi::collective::{CommunicatorCollectives, Root, SystemOperation};
use ::mpi::datatype::Equivalence;
use ::mpi::topology::Communicator;

use warpmat_kernels::Scalar;

use super::Ranks;
use super::stream::{Ends, read_bytes, stream, write_bytes};
use crate::element::type_name;
use crate::{ArrayRef, Element, Number, Result, Storable};

/// How [`Ranks::all_reduce`] joins the ranks' elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Combine {
    /// Their sum, in an order that MPI chooses. That of integers wraps.
    Sum,
    /// The least, or NaN if any is.
    Min,
    /// The greatest, or NaN if any is.
    Max,
}

impl Ranks {
    /// Overwrites `array` on every rank with what it holds on rank `source`.
    ///
    /// # Errors
    /// If there is no such rank, or the ranks disagree on it, the shape or the element type.
    pub fn bcast<T: Storable, R>(&self, array: &mut ArrayRef<T, R>, source: usize) -> Result<()> {
        const OP: &str = "bcast";
        let array = array.any_rank_mut();
        let intent =
            format!(" from rank {source} on {} of shape {:?}", type_name::<T>(), array.shape());
        let (mut copy, _) = self.agree(
            OP,
            &intent,
            &[],
            self.require_rank(OP, source).and_then(|()| array.packed()),
        )?;
        let flat = copy.as_deref_mut().unwrap_or(array);
        let moved = self.broadcast(source, flat);
        self.unless_any_failed(
            OP,
            moved.and_then(|()| copy.map_or(Ok(()), |copy| array.copy_from(&copy))),
        )
    }

    /// `array` is contiguous.
    pub(super) fn broadcast<T: Storable>(
        &self,
        source: usize,
        array: &mut ArrayRef<T>,
    ) -> Result<()> {
        let root = self.communicator.process_at_rank(source as i32);
        let exchange = |bytes: &mut [u8]| root.broadcast_into(bytes);
        if self.rank() == source {
            read_bytes(array, exchange)
        } else {
            write_bytes(array, exchange)
        }
    }

    /// Overwrites each element of `array`, on every rank, with that element of all ranks combined.
    ///
    /// # Errors
    /// If the ranks disagree on `combine`, the shape or the element type.
    pub fn all_reduce<T: Number, R>(
        &self,
        array: &mut ArrayRef<T, R>,
        combine: Combine,
    ) -> Result<()> {
        self.all_reduce_as("all_reduce", array.any_rank_mut(), combine)
    }

    pub(super) fn all_reduce_as<T: Number>(
        &self,
        op: &'static str,
        array: &mut ArrayRef<T>,
        combine: Combine,
    ) -> Result<()> {
        let intent = format!(" for the {combine:?} of {} of shape {:?}", T::DTYPE, array.shape());
        let is_fit = array.is_contiguous() && T::DTYPE == T::Mpi::DTYPE;
        let copy = (!is_fit).then(|| array.cast::<T::Mpi>()).transpose();
        let (mut copy, _) = self.agree(op, &intent, &[], copy)?;
        let flat = copy.as_deref_mut().unwrap_or_else(|| array.retyped_mut());
        let moved = stream(Ends::InPlace(flat), |chunk| self.combine(chunk, combine));
        self.unless_any_failed(
            op,
            moved.and_then(|()| copy.map_or(Ok(()), |copy| copy.copy_to_device(array))),
        )
    }

    fn combine<T: Number + Equivalence>(&self, chunk: &mut [T], combine: Combine) {
        let operation = match combine {
            Combine::Sum => SystemOperation::sum(),
            Combine::Min => SystemOperation::min(),
            Combine::Max => SystemOperation::max(),
        };
        if combine == Combine::Sum && size_of::<T>() < size_of::<u32>() {
            // Open MPI's sums of narrow integers saturate, where the processor has vector instructions.
            let mut wide = Vec::from_iter(chunk.iter().map(|value| value.cast::<u32>()));
            self.combine(&mut wide, combine);
            return chunk.iter_mut().zip(wide).for_each(|(value, sum)| *value = sum.cast());
        }
        let own = chunk.to_vec();
        self.communicator.all_reduce_into(&own[..], chunk, operation);
        if T::IS_FLOAT && combine != Combine::Sum {
            // MPI may drop a NaN, and a sum of these marks does not.
            let marks: Vec<T> =
                own.iter().map(|&value| if value.is_nan() { value } else { T::ZERO }).collect();
            let mut any = own;
            self.communicator.all_reduce_into(&marks[..], &mut any[..], SystemOperation::sum());
            chunk
                .iter_mut()
                .zip(any)
                .filter(|(_, mark)| mark.is_nan())
                .for_each(|(value, nan)| *value = nan);
        }
    }
}
