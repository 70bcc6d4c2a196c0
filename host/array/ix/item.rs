//! The things that may stand in an index.

use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use super::rule::{Advanced, Basic};
use crate::layout::Pick;
use crate::{Array, ArrayRef, ArrayView, ArrayViewMut, Dtype, Element, IndexElement, Rank, Slice};

/// In an index, a new axis of length 1.
#[derive(Clone, Copy, Debug)]
pub struct NewAxis;

/// In an index, all the axes that it does not otherwise mention.
#[derive(Clone, Copy, Debug)]
pub struct Ellipsis;

#[derive(Clone, Copy)]
pub enum Item<'a> {
    Basic(Pick),
    I32(Source<'a, i32>),
    I64(Source<'a, i64>),
    U32(Source<'a, u32>),
    U64(Source<'a, u64>),
    Mask(Source<'a, bool>),
}

#[derive(Clone, Copy)]
pub enum Source<'a, T> {
    Host(&'a [T]),
    Device(&'a ArrayRef<T>),
}

/// Something that may stand in an index: see [`ix!`](crate::ix). Only this crate implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot stand in an index",
    note = "if this is the `Result` of a call, add `?`",
    note = "an index holds integers, ranges, and references to arrays of indices or `bool`"
)]
pub trait IndexItem<'a> {
    #[doc(hidden)]
    type Effect;
    #[doc(hidden)]
    fn into_item(self) -> Item<'a>;
}

/// An integer in an index.
pub trait Integer: Copy {
    fn widen(self) -> i128;
}

/// A range in an index.
pub trait IntoSlice {
    fn into_slice(self) -> Slice;
}

/// An element of an array in an index.
pub trait Selector: Element {
    type Effect<R>;
    fn item(source: Source<'_, Self>) -> Item<'_>;
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Integer for $integer {
            fn widen(self) -> i128 {
                self as i128
            }
        }
    )*};
}
integers!(i32, i64, isize, u32, u64, usize);

impl Selector for bool {
    type Effect<R> = Advanced<R, Rank<1>>;

    fn item(source: Source<'_, Self>) -> Item<'_> {
        Item::Mask(source)
    }
}

impl<I: IndexElement> Selector for I {
    type Effect<R> = Advanced<Rank<1>, R>;

    fn item(source: Source<'_, Self>) -> Item<'_> {
        match I::DTYPE {
            Dtype::I32 => Item::I32(retyped(source)),
            Dtype::I64 => Item::I64(retyped(source)),
            Dtype::U32 => Item::U32(retyped(source)),
            Dtype::U64 => Item::U64(retyped(source)),
            other => unreachable!("{other} is no index"),
        }
    }
}

/// Tells the compiler that `I` is `J`.
fn retyped<I: IndexElement, J: IndexElement>(source: Source<'_, I>) -> Source<'_, J> {
    match source {
        Source::Host(indices) => Source::Host(bytemuck::cast_slice(indices)),
        Source::Device(indices) => Source::Device(indices.retyped()),
    }
}

macro_rules! items {
    ($([$($generics:tt)*] $type:ty => $effect:ty, |$this:pat_param| $item:expr;)*) => {$(
        impl<'a, $($generics)*> IndexItem<'a> for $type {
            type Effect = $effect;
            fn into_item(self) -> Item<'a> {
                let $this = self;
                $item
            }
        }
    )*};
}
items! {
    [I: Integer] I => Basic<Rank<1>, Rank<0>>, |index| Item::Basic(Pick::Integer(index.widen()));
    [] Slice => Basic<Rank<0>, Rank<0>>, |slice| Item::Basic(Pick::Slice(slice));
    [] NewAxis => Basic<Rank<0>, Rank<1>>, |_| Item::Basic(Pick::NewAxis);
    [] Ellipsis => Basic<Rank<0>, Rank<0>>, |_| Item::Basic(Pick::Ellipsis);
    [S: Selector] &'a [S] => S::Effect<Rank<1>>, |host| S::item(Source::Host(host));
    [S: Selector] &'a Vec<S> => S::Effect<Rank<1>>, |host| S::item(Source::Host(host));
    [S: Selector, const N: usize] &'a [S; N] => S::Effect<Rank<1>>, |host| S::item(Source::Host(host));
    [S: Selector, R] &'a ArrayRef<S, R> => S::Effect<R>, |array| S::item(Source::Device(array.any_rank()));
    [S: Selector, R] &'a Array<S, R> => S::Effect<R>, |array| (&**array).into_item();
    [S: Selector, R] &'a ArrayView<'_, S, R> => S::Effect<R>, |array| (&**array).into_item();
    [S: Selector, R] &'a ArrayViewMut<'_, S, R> => S::Effect<R>, |array| (&**array).into_item();
}

macro_rules! ranges {
    ($([$($generics:tt)*] $type:ty, |$this:pat_param| $start:expr, $stop:expr, $includes_stop:literal;)*) => {$(
        impl<$($generics)*> IntoSlice for $type {
            fn into_slice(self) -> Slice {
                let $this = self;
                Slice { start: $start, stop: $stop, includes_stop: $includes_stop, ..Slice::ALL }
            }
        }
        items! { [$($generics)*] $type => Basic<Rank<0>, Rank<0>>, |range| range.into_slice().into_item(); }
    )*};
}
ranges! {
    [] RangeFull, |_| None, None, false;
    [I: Integer] Range<I>, |range| Some(range.start.widen()), Some(range.end.widen()), false;
    [I: Integer] RangeFrom<I>, |range| Some(range.start.widen()), None, false;
    [I: Integer] RangeTo<I>, |range| None, Some(range.end.widen()), false;
    [I: Integer] RangeInclusive<I>, |range| Some(range.start().widen()), Some(range.end().widen()), true;
    [I: Integer] RangeToInclusive<I>, |range| None, Some(range.end.widen()), true;
}
