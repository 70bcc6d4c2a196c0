//! Jagged arrays and boxes as arguments.

use std::ops::Deref;

use warpmat_std::__private::{OwnSlice, Pointer, Ragged, Ref, Shaped};
use warpmat_std::safe::{Items, Segments};

use super::Argument;
use super::argument::{Call, arguments};
use crate::{ArrayRef, Boxes, Jagged, Rank, RankMarker, Result, Storable};

impl Call<'_> {
    fn ragged<T: Storable>(
        &self,
        jagged: &Jagged<T, impl Deref<Target = ArrayRef<T, Rank<1>>>>,
    ) -> Result<Ragged<T>> {
        Ok(Ragged {
            values: Pointer::new(self.address(jagged.values())?),
            offsets: Pointer::new(self.address(jagged.offsets())?),
            len: jagged.len(),
        })
    }
}

arguments! {
    [T: Storable, V: Deref<Target = ArrayRef<T, Rank<1>>>] &Jagged<T, V> => Ref<Segments<T>>,
        |self, call| Ref(call.ragged(self)?);
    [T: Storable] &mut Jagged<T> => OwnSlice<T>, |self, call| {
        call.require_one_each(self.len(), "segments")?;
        OwnSlice { segments: call.ragged(self)?, row_len: OwnSlice::<T>::JAGGED }
    };
}

impl<T: Storable, const N: usize> Argument<Ref<Items<T, N>>> for &Boxes<T, N>
where
    Rank<N>: RankMarker,
{
    fn bind<'a>(self, call: &mut Call<'a>) -> Result<Ref<Items<T, N>>>
    where
        Self: 'a,
    {
        let shapes = Pointer::new(call.address(self.device_shapes())?);
        Ok(Ref(Shaped { segments: call.ragged(self.as_jagged())?, shapes }))
    }
}
