//! Index expressions: what NumPy writes between brackets.

use std::marker::PhantomData;
use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use crate::layout::Pick;
use crate::{
    AnyRank, Array, ArrayRef, ArrayView, ArrayViewMut, Element, Error, Rank, RankMarker, Result,
    Slice,
};

/// Writes an index, which means what NumPy's brackets mean.
///
/// | NumPy | Here |
/// |---|---|
/// | `3`, `-1` | `3`, `-1` |
/// | `:`, `1:`, `:-2`, `1:4` | `..`, `1..`, `..-2`, `1..4` or `1..=3` |
/// | `::2`, `5:0:-2` | `..;2`, `5..0;-2` |
/// | `None`, `...` | [`NewAxis`], [`Ellipsis`] |
/// | an array of indices, or a mask | `&array` on the device; `&[2, 0]` or `&vec` on the host |
///
/// The result's type carries its rank: a block of a matrix is a matrix, and a row a vector.
/// [`slice`](ArrayRef::slice) takes an index with no arrays in it, and gives a view.
#[macro_export]
macro_rules! ix {
    (@item $item:expr) => {
        ::core::convert::identity(#[allow(clippy::reversed_empty_ranges)] $item)
    };
    (@item $range:expr; $step:expr) => {
        $crate::Ix::stepped(#[allow(clippy::reversed_empty_ranges)] $range, $step)
    };
    ($($item:expr $(; $step:expr)?),* $(,)?) => {
        $crate::Ix::start()$(.and($crate::ix!(@item $item $(; $step)?)))*
    };
}

/// In an index, a new axis of length 1.
#[derive(Clone, Copy, Debug)]
pub struct NewAxis;

/// In an index, all the axes that it does not otherwise mention.
#[derive(Clone, Copy, Debug)]
pub struct Ellipsis;

/// An index, written with [`ix!`] or put together at run time from [`Ix::new`].
///
/// `K` tells the type system what it does to an array's rank.
pub struct Ix<'a, K = Dynamic> {
    pub(crate) items: Vec<Item<'a>>,
    rule: PhantomData<fn() -> K>,
}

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
    Device(ArrayView<'a, T>),
}

impl<K> Clone for Ix<'_, K> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), rule: PhantomData }
    }
}

impl<'a> Ix<'a> {
    /// An empty index to [`push`](Self::push) items on. Its results have [`AnyRank`].
    pub fn new() -> Self {
        Self { items: Vec::new(), rule: PhantomData }
    }

    /// Adds an item. A range with a step is a [`Slice`].
    pub fn push(&mut self, item: impl IndexItem<'a>) {
        self.items.push(item.into_item());
    }

    #[doc(hidden)]
    pub fn start() -> Ix<'a, ()> {
        Ix { items: Vec::new(), rule: PhantomData }
    }

    #[doc(hidden)]
    pub fn stepped(range: impl IntoSlice, step: impl Integer) -> Slice {
        Slice { step: step.widen(), ..range.into_slice() }
    }
}

impl Default for Ix<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a, K> Ix<'a, K> {
    #[doc(hidden)]
    pub fn and<I: IndexItem<'a>>(mut self, item: I) -> Ix<'a, (K, I::Effect)> {
        self.items.push(item.into_item());
        Ix { items: self.items, rule: PhantomData }
    }

    /// The items of an index that has no arrays.
    pub(crate) fn picks(&self, op: &'static str) -> Result<Vec<Pick>> {
        let pick = |item: &Item<'_>| match *item {
            Item::Basic(pick) => Ok(pick),
            _ => Err(Error::Argument {
                op,
                problem: "index arrays cannot make a view: use `gather`".to_owned(),
            }),
        };
        self.items.iter().map(pick).collect()
    }
}

/// Something that may stand in an index: see [`ix!`].
pub trait IndexItem<'a> {
    #[doc(hidden)]
    type Effect;
    #[doc(hidden)]
    fn into_item(self) -> Item<'a>;
}

/// The effect of an item that takes `Taken` axes, and puts `Added` in their place.
pub struct Basic<Taken, Added>(Taken, Added);
/// The effect of an array that takes `Taken` axes, and joins a broadcast with `Joined` axes.
pub struct Advanced<Taken, Joined>(Taken, Joined);
/// The rule of an index that is put together at run time.
pub enum Dynamic {}

/// What a list of effects does to a rank.
pub trait Rule {
    /// The axes that remain, apart from those of the broadcast.
    type Kept<R: RankMarker>: RankMarker;
    type Broadcast: RankMarker;
    type Rank<R: RankMarker>: RankMarker;
}

/// The rule of an index with no arrays in it.
#[diagnostic::on_unimplemented(
    message = "an index with arrays in it cannot make a view",
    note = "use `gather`, which copies"
)]
pub trait BasicRule: Rule {}

impl BasicRule for () {}
impl Rule for () {
    type Kept<R: RankMarker> = R;
    type Broadcast = Rank<0>;
    type Rank<R: RankMarker> = R;
}

impl BasicRule for Dynamic {}
impl Rule for Dynamic {
    type Kept<R: RankMarker> = AnyRank;
    type Broadcast = AnyRank;
    type Rank<R: RankMarker> = AnyRank;
}

impl<K: BasicRule, Taken: RankMarker, Added: RankMarker> BasicRule for (K, Basic<Taken, Added>) {}
impl<K: Rule, Taken: RankMarker, Added: RankMarker> Rule for (K, Basic<Taken, Added>) {
    type Kept<R: RankMarker> = Added::AddedTo<Taken::TakenFrom<K::Kept<R>>>;
    type Broadcast = K::Broadcast;
    type Rank<R: RankMarker> = <Self::Broadcast as RankMarker>::AddedTo<Self::Kept<R>>;
}

impl<K: Rule, Taken: RankMarker, Joined: RankMarker> Rule for (K, Advanced<Taken, Joined>) {
    type Kept<R: RankMarker> = Taken::TakenFrom<K::Kept<R>>;
    type Broadcast = Joined::Max<K::Broadcast>;
    type Rank<R: RankMarker> = <Self::Broadcast as RankMarker>::AddedTo<Self::Kept<R>>;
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

macro_rules! selectors {
    ($($element:ty: $variant:ident, $effect:ty;)*) => {$(
        impl Selector for $element {
            type Effect<R> = $effect;
            fn item(source: Source<'_, Self>) -> Item<'_> {
                Item::$variant(source)
            }
        }
    )*};
}
selectors! {
    i32: I32, Advanced<Rank<1>, R>;
    i64: I64, Advanced<Rank<1>, R>;
    u32: U32, Advanced<Rank<1>, R>;
    u64: U64, Advanced<Rank<1>, R>;
    bool: Mask, Advanced<R, Rank<1>>;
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
    [S: Selector, R] &'a ArrayRef<S, R> => S::Effect<R>, |array| S::item(Source::Device(array.any_rank().view()));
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
