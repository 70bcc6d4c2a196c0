//! Arrays and views as the arguments of a closure.

use std::sync::atomic::{AtomicI32, AtomicI64, AtomicU32, AtomicU64};

use warpmat_kernels::closure::rows::RowOf;
use warpmat_kernels::closure::{Each, Own, OwnRows, Sliced, Whole};
use warpmat_std::__private::{OwnSlice, Pointer, Ragged, Ref, Strided};
use warpmat_std::Global;
use warpmat_std::atomic::{AtomicF32, AtomicF64};
use warpmat_std::safe::View;

use super::argument::arguments;
use crate::custom::arrays::{Read, Write, slice, with_holders};
use crate::engine::closure::{Binder, Kind, Lane};
use crate::error::ensure;
use crate::layout::Layout;
use crate::{Array, ArrayRef, ArrayView, ArrayViewMut, Rank, RankMarker, Result, Storable};

impl Binder<'_> {
    /// The layout of an array's last axis taken as one element of `len`, if those are evenly aligned.
    fn in_lines<T: Storable, R>(
        &self,
        array: &ArrayRef<T, R>,
        len: usize,
    ) -> Result<Option<Layout>> {
        let shape = array.shape();
        ensure!(
            shape.last() == Some(&len) && len > 0,
            Shape,
            self.op,
            "a parameter takes {len} elements from the last axis, but its argument has shape {shape:?}"
        );
        Ok(array.layout().in_lines())
    }

    fn read_lines<T: Storable, R, const N: usize>(
        &mut self,
        array: &ArrayRef<T, R>,
    ) -> Result<Each<[T; N]>> {
        let Some(layout) = self.in_lines(array, N)? else {
            let copy = array.any_rank().try_clone()?;
            return self.read_lines(&copy).inspect(|_| self.keep(copy));
        };
        self.add(Lane { kind: Kind::Read, layout, storage: None }, Some(array.device()))?;
        Ok(Each { array: array.data().cast(), constant: [T::zeroed(); N] })
    }

    fn own_lines<T: Storable, R, const N: usize>(
        &mut self,
        array: &mut ArrayRef<T, R>,
    ) -> Result<Own<[T; N]>> {
        let layout = self.in_lines(array, N)?;
        self.require_contiguous(layout.is_some())?;
        self.add(
            Lane { kind: Kind::Written, layout: layout.unwrap_or_default(), storage: None },
            Some(array.device()),
        )?;
        Ok(Own(array.data_mut().cast()))
    }

    fn whole<T: Storable, R>(&mut self, array: &ArrayRef<T, R>) -> Result<Sliced<T>> {
        if !array.is_contiguous() {
            let copy = array.any_rank().try_clone()?;
            return self.whole(&copy).inspect(|_| self.keep(copy));
        }
        self.add(Lane::CONSTANT, Some(array.device()))?;
        Ok(Sliced {
            values: Global::from_address(address(array)),
            len: array.size(),
            offsets: Global::from_address(0),
        })
    }

    fn own_rows<T: Storable, R>(&mut self, array: &mut ArrayRef<T, R>) -> Result<OwnRows<T>> {
        let (row_len, leading) = self.split_rows(array)?;
        self.require_contiguous(array.is_contiguous())?;
        let layout = Layout::row_major(self.op, leading)?;
        self.add(Lane { kind: Kind::OwnParts, layout, storage: None }, Some(array.device()))?;
        let segments = Ragged {
            values: Pointer::new(address(array)),
            offsets: Pointer::new(0),
            len: layout.size(),
        };
        Ok(OwnRows(OwnSlice { segments, row_len }))
    }

    fn atomics<T: Storable, R, A>(
        &mut self,
        array: &mut ArrayRef<T, R>,
    ) -> Result<Whole<[A], true>> {
        self.require_contiguous(array.is_contiguous())?;
        self.add(Lane::CONSTANT, Some(array.device()))?;
        Ok(Whole(slice(address(array), array.size())))
    }

    fn split_rows<'s, T: Storable, R>(
        &self,
        array: &'s ArrayRef<T, R>,
    ) -> Result<(usize, &'s [usize])> {
        ensure!(
            array.rank() > 0,
            Shape,
            self.op,
            "a parameter takes a row, but its argument has no axes"
        );
        Ok((array.shape()[array.rank() - 1], &array.shape()[..array.rank() - 1]))
    }

    fn require_contiguous(&self, is_contiguous: bool) -> Result<()> {
        let why = "a `&mut` view that a closure takes by several elements must be contiguous: pass a copy";
        ensure!(is_contiguous, Argument, self.op, "{why}");
        Ok(())
    }
}

/// That of the first element, or zero if there is none.
pub(super) fn address<T: Storable, R>(array: &ArrayRef<T, R>) -> u64 {
    if array.is_empty() { 0 } else { array.data().address() }
}

macro_rules! read {
    ($($holder:ty),*) => {
        arguments! {$(
            [T: Storable, R: RankMarker] $holder => Each<T>, R, |self, binder| {
                binder.add_array(Kind::Read, self.array())?;
                Each { array: self.data(), constant: T::zeroed() }
            };
            [T: Storable, R: RankMarker, const N: usize] $holder => Each<[T; N]>, R::Smaller,
                |self, binder| binder.read_lines(self.array())?;
            [T: Storable, R] $holder => Sliced<T>, Rank<0>, |self, binder| binder.whole(self.array())?;
            [T: Storable, R: RankMarker] $holder => RowOf<T>, R::Smaller, |self, binder| {
                binder.split_rows(self.array())?;
                binder.add_array(Kind::Row, self.array()).map(|()| RowOf(self.data()))?
            };
        )*}
    };
}
with_holders!(read, read! {});

macro_rules! written {
    ($($holder:ty),*) => {
        arguments! {$(
            [T: Storable, R: RankMarker] $holder => Own<T>, R, |self, binder| {
                let array = Write::array(&mut self);
                binder.add_array(Kind::Written, array).map(|()| Own(array.data_mut()))?
            };
            [T: Storable, R: RankMarker, const N: usize] $holder => Own<[T; N]>, R::Smaller,
                |self, binder| binder.own_lines(Write::array(&mut self))?;
            [T: Storable, R: RankMarker] $holder => OwnRows<T>, R::Smaller,
                |self, binder| binder.own_rows(Write::array(&mut self))?;
        )*}
    };
}
with_holders!(written, written! {});

macro_rules! atomics {
    ($($atomic:ident $element:ty),*) => {
        arguments! {$(
            [A: Write<Element = $element>] A => Whole<[$atomic], true>, Rank<0>, |self, binder| binder.atomics(self.array())?;
        )*}
    };
}
atomics!(AtomicU32 u32, AtomicI32 i32, AtomicU64 u64, AtomicI64 i64, AtomicF32 f32, AtomicF64 f64);

arguments! {
    [T: Storable, A: Read<Element = T, Rank = Rank<N>>, const N: usize] A => Whole<View<T, N>, false>, Rank<0>,
        |self, binder| {
            let array = self.array();
            binder.add(Lane::CONSTANT, Some(array.device()))?;
            Whole(Ref(Strided {
                first: Pointer::new(address(array)),
                shape: std::array::from_fn(|axis| array.shape()[axis]),
                strides: std::array::from_fn(|axis| array.strides()[axis]),
            }))
        };
}
