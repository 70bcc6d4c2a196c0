//! Jagged arrays as the arguments of a closure, and the segments that its values are reduced by.

use std::ops::Deref;

use warpmat_kernels::closure::{Each, Own, OwnRows, Sliced, Whole};
use warpmat_std::__private::{OwnSlice, Pointer, Ragged, Ref};
use warpmat_std::safe::Segments;

use super::argument::arguments;
use super::arrays::address;
use crate::engine::closure::{Binder, Grouping, Kind, Lane};
use crate::layout::Layout;
use crate::{ArrayRef, Jagged, Partitions, Rank, Result, Storable};

impl Binder<'_> {
    fn ragged<T: Storable>(
        &mut self,
        kind: Kind,
        jagged: &Jagged<T, impl Deref<Target = ArrayRef<T, Rank<1>>>>,
    ) -> Result<Ragged<T>> {
        let layout = if kind == Kind::Constant {
            Layout::SCALAR
        } else {
            Layout::row_major(self.op, &[jagged.len()])?
        };
        self.add(Lane { kind, layout, storage: None }, Some(jagged.device()))?;
        let (values, offsets) = (address(jagged.values()), address(jagged.offsets()));
        Ok(Ragged {
            values: Pointer::new(values),
            offsets: Pointer::new(offsets),
            len: jagged.len(),
        })
    }
}

arguments! {
    [T: Storable, V: Deref<Target = ArrayRef<T, Rank<1>>>] &Jagged<T, V> => Each<T>, Rank<1>,
        |self, binder| super::Argument::<Each<T>>::bind(self.values(), binder)?;
    [T: Storable] &mut Jagged<T> => Own<T>, Rank<1>,
        |self, binder| super::Argument::<Own<T>>::bind(self.values_mut(), binder)?;
    [T: Storable, V: Deref<Target = ArrayRef<T, Rank<1>>>] &Jagged<T, V> => Sliced<T>, Rank<1>, |self, binder| {
        binder.ragged(Kind::Counted, self)?;
        Sliced { values: self.values().data(), len: 0, offsets: self.offsets().data().cast() }
    };
    [T: Storable] &mut Jagged<T> => OwnRows<T>, Rank<1>, |self, binder| {
        self.values_mut();
        OwnRows(OwnSlice { segments: binder.ragged(Kind::OwnParts, self)?, row_len: OwnSlice::<T>::JAGGED })
    };
    [T: Storable, V: Deref<Target = ArrayRef<T, Rank<1>>>] &Jagged<T, V> => Whole<Segments<T>, false>, Rank<0>,
        |self, binder| Whole(Ref(binder.ragged(Kind::Constant, self)?));
}

/// What `.by(..)` takes in [`gpu!`](crate::gpu): a [`Jagged`], for its segments, or [`Partitions`]. It is
/// sealed.
pub trait By {
    #[doc(hidden)]
    fn grouping(&self) -> Result<Grouping<'_>>;
}

impl<T: Storable, V: Deref<Target = ArrayRef<T, Rank<1>>>> By for Jagged<T, V> {
    fn grouping(&self) -> Result<Grouping<'_>> {
        Ok(Grouping { segments: self.shared_segments(), order: None })
    }
}

impl By for Partitions {
    fn grouping(&self) -> Result<Grouping<'_>> {
        Ok(Grouping { segments: self.segments()?, order: self.order() })
    }
}
