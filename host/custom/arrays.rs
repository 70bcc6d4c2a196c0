//! Arrays and views as arguments.

use std::sync::atomic::{AtomicI32, AtomicI64, AtomicU32, AtomicU64};

use warpmat_std::__private::{OwnElement, OwnSlice, Pointer, Ragged, Raw, Ref, Slice, Strided};
use warpmat_std::atomic::{AtomicF32, AtomicF64};
use warpmat_std::safe::View;
use warpmat_std::{Global, GlobalMut};

use super::argument::{Call, arguments};
use crate::{Array, ArrayRef, ArrayView, ArrayViewMut, Rank, Result, Storable};

/// An array that the caller lends to be read.
#[diagnostic::on_unimplemented(message = "`{Self}` is not `&` an array, nor a view")]
pub trait Read {
    type Element: Storable;
    type Rank;
    fn array(&self) -> &ArrayRef<Self::Element, Self::Rank>;
}

/// An array that the caller lends to be written.
#[diagnostic::on_unimplemented(message = "the kernel writes this, so pass `&mut`, not `{Self}`")]
pub trait Write {
    type Element: Storable;
    type Rank;
    fn array(&mut self) -> &mut ArrayRef<Self::Element, Self::Rank>;
}

/// Calls a macro with the types by which an array of `T` and rank `R` is lent, after some tokens.
macro_rules! with_holders {
    (read, $then:ident! { $($first:tt)* }) => {
        $then! { $($first)*
            &Array<T, R>, &ArrayRef<T, R>, &ArrayView<'_, T, R>, &ArrayViewMut<'_, T, R>, ArrayView<'_, T, R>
        }
    };
    (written, $then:ident! { $($first:tt)* }) => {
        $then! { $($first)*
            &mut Array<T, R>, &mut ArrayRef<T, R>, &mut ArrayViewMut<'_, T, R>, ArrayViewMut<'_, T, R>
        }
    };
}
pub(crate) use with_holders;

macro_rules! holders {
    ($trait:ident, $receiver:ty => $array:ty: $($holder:ty),*) => {$(
        impl<T: Storable, R> $trait for $holder {
            type Element = T;
            type Rank = R;

            fn array(self: $receiver) -> $array {
                self
            }
        }
    )*};
}
with_holders!(read, holders! { Read, &Self => &ArrayRef<T, R>: });
with_holders!(written, holders! { Write, &mut Self => &mut ArrayRef<T, R>: });

impl<'a> Call<'a> {
    /// The address of the elements in row-major order.
    fn read(&mut self, holder: &impl Read) -> Result<u64> {
        let array = holder.array().any_rank();
        if array.is_contiguous() {
            return self.address(array);
        }
        self.stage(array.try_clone()?, |_| Ok(()))
    }

    /// The same, where what the kernel writes reaches the array.
    fn write(&mut self, mut holder: impl Write + 'a) -> Result<u64> {
        let array = holder.array().any_rank();
        if array.is_contiguous() {
            return self.address(array);
        }
        self.stage(array.try_clone()?, move |copy| holder.array().any_rank_mut().copy_from(&copy))
    }

    fn own_elements<T>(&mut self, mut holder: impl Write + 'a) -> Result<OwnElement<T>> {
        self.require_one_each(holder.array().size(), "elements")?;
        Ok(OwnElement(Pointer::new(self.write(holder)?)))
    }

    fn own_rows<T>(&mut self, mut holder: impl Write<Rank = Rank<2>> + 'a) -> Result<OwnSlice<T>> {
        let (len, row_len) = (holder.array().shape()[0], holder.array().shape()[1]);
        self.require_one_each(len, "rows")?;
        let (values, offsets) = (Pointer::new(self.write(holder)?), Pointer::new(0));
        Ok(OwnSlice { segments: Ragged { values, offsets, len }, row_len })
    }

    fn atomics<T>(&mut self, mut holder: impl Write + 'a) -> Result<Ref<[T]>> {
        let len = holder.array().size();
        Ok(slice(self.write(holder)?, len))
    }
}

pub(crate) fn slice<T>(address: u64, len: usize) -> Ref<[T]> {
    Ref(Slice { first: Pointer::<T>::new(address).erased(), len })
}

// One by one, as only that shows the compiler that none is a slice of atomics too.
macro_rules! slices {
    ($($holder:ty),*) => {
        arguments! {$(
            [T: Storable, R] $holder => Ref<[T]>, |self, call| slice(call.read(&self)?, self.size());
        )*}
    };
}
with_holders!(read, slices! {});

arguments! {
    [T: Storable, A: Read<Element = T>] A => Raw<T, false>,
        |self, call| Raw(Pointer::new(call.read(&self)?));
    [T: Storable, A: Read<Element = T>] A => Global<T>,
        |self, call| Global::from_address(call.read(&self)?);
    [T: Storable, A: Read<Element = T, Rank = Rank<N>>, const N: usize] A => Ref<View<T, N>>,
        |self, call| Ref(Strided {
            first: Pointer::new(call.address(self.array())?),
            shape: std::array::from_fn(|axis| self.array().shape()[axis]),
            strides: std::array::from_fn(|axis| self.array().strides()[axis]),
        });

    [T: Storable, A: Write<Element = T>] A => Raw<T, true>,
        |self, call| Raw(Pointer::new(call.write(self)?));
    [T: Storable, A: Write<Element = T>] A => GlobalMut<T>,
        |self, call| GlobalMut::from_address(call.write(self)?);
    [T: Storable, A: Write<Element = T>] A => OwnElement<T>, |self, call| call.own_elements(self)?;
    [T: Storable, A: Write<Element = T, Rank = Rank<2>>] A => OwnSlice<T>,
        |self, call| call.own_rows(self)?;

    [A: Write<Element = u32>] A => Ref<[AtomicU32]>, |self, call| call.atomics(self)?;
    [A: Write<Element = i32>] A => Ref<[AtomicI32]>, |self, call| call.atomics(self)?;
    [A: Write<Element = u64>] A => Ref<[AtomicU64]>, |self, call| call.atomics(self)?;
    [A: Write<Element = i64>] A => Ref<[AtomicI64]>, |self, call| call.atomics(self)?;
    [A: Write<Element = f32>] A => Ref<[AtomicF32]>, |self, call| call.atomics(self)?;
    [A: Write<Element = f64>] A => Ref<[AtomicF64]>, |self, call| call.atomics(self)?;
}
