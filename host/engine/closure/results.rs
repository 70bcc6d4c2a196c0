//! The arrays that a closure's results go to.

use warpmat_kernels::closure::One;
use warpmat_kernels::closure::rows::Along;

use crate::custom::arrays::Write;
use crate::engine::Erased;
use crate::{Array, Axis, Device, Float, Primitive, Rank, RankMarker, Result, Storable};

/// What a new array needs to be made.
#[derive(Clone, Copy)]
pub struct Fresh<'a> {
    pub(super) op: &'static str,
    pub(super) device: &'a Device,
    pub(super) shape: &'a [usize],
    /// For a result that is a whole row.
    pub(super) shape_of_rows: &'a [usize],
    pub(super) may_stay_unwritten: bool,
}

impl Fresh<'_> {
    /// # Safety
    /// As [`Array::uninit`], unless it may stay unwritten.
    pub(super) unsafe fn array<T: Storable, R>(&self) -> Result<Array<T, R>> {
        // SAFETY: as the caller promises.
        unsafe { Array::uninit_unless(self.may_stay_unwritten, self.op, self.device, self.shape) }
    }
}

/// An array that is being written, and whether it takes a row of each call.
#[derive(Clone, Copy)]
pub struct Output {
    pub(super) array: Erased,
    pub(super) is_row: bool,
}

impl Output {
    pub(crate) fn shape(&self) -> &[usize] {
        self.array.layout.shape()
    }
}

/// One of the results of a map, or of a row program.
#[diagnostic::on_unimplemented(
    message = "a closure cannot return `{Self}`",
    note = "it returns what an array can hold (a number, a `bool` or a `Pod` struct), or a tuple of up to six of those"
)]
pub trait Value<const OF_ROWS: bool>: 'static {
    type Element: Storable;
    /// That of its array, if the calls have rank `R`.
    type Rank<R: RankMarker>: RankMarker;
    const IS_ROW: bool;
}

impl<T: Primitive> Value<true> for T {
    type Element = T;
    type Rank<R: RankMarker> = R;
    const IS_ROW: bool = false;
}

impl<T: Storable> Value<false> for T {
    type Element = T;
    type Rank<R: RankMarker> = R;
    const IS_ROW: bool = false;
}

impl<T: Primitive> Value<true> for Along<T> {
    type Element = T;
    type Rank<R: RankMarker> = R::Larger;
    const IS_ROW: bool = true;
}

/// All results of a closure.
pub trait Values<const OF_ROWS: bool>: 'static {
    /// A new array for each.
    type Arrays<R: RankMarker>;

    /// # Safety
    /// If `write` succeeds, it must have queued a write of every element, unless it may stay unwritten.
    #[doc(hidden)]
    unsafe fn written_by<R: RankMarker>(
        fresh: Fresh<'_>,
        write: impl FnOnce(&[Output]) -> Result<()>,
    ) -> Result<Self::Arrays<R>>;
}

/// Results of a row program that can be added up over all rows.
#[diagnostic::on_unimplemented(message = "only `f32` and `f64` results are summed over rows")]
pub trait Summed: Values<true> {
    #[doc(hidden)]
    fn summed(parts: Self::Arrays<Rank<1>>) -> Result<Self::Arrays<Rank<0>>>;
}

/// Existing arrays for the results `V` of a closure.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot take the results of this closure",
    note = "pass `&mut` an array of the type that it returns, or a tuple of those"
)]
pub trait Outputs<V, const OF_ROWS: bool> {
    #[doc(hidden)]
    fn outputs(&mut self) -> Vec<(Device, Output)>;
}

fn output<V: Value<OF_ROWS>, const OF_ROWS: bool>(
    array: &mut impl Write<Element = V::Element>,
) -> (Device, Output) {
    let array = array.array();
    (array.device().clone(), Output { array: Erased::of(array), is_row: V::IS_ROW })
}

macro_rules! values {
    ($values:ty => $($value:ident $array:ident),*) => {
        #[allow(unused_parens, clippy::unused_unit, reason = "one result is no tuple")]
        impl<$($value: Value<OF_ROWS>,)* const OF_ROWS: bool> Values<OF_ROWS> for $values {
            type Arrays<R: RankMarker> = ($(Array<$value::Element, $value::Rank<R>>),*);

            #[allow(non_snake_case, unused_variables)]
            unsafe fn written_by<R: RankMarker>(
                fresh: Fresh<'_>,
                write: impl FnOnce(&[Output]) -> Result<()>,
            ) -> Result<<Self as Values<OF_ROWS>>::Arrays<R>> {
                $(
                    let shape = if $value::IS_ROW { fresh.shape_of_rows } else { fresh.shape };
                    // SAFETY: as the caller promises.
                    let $array = unsafe { Fresh { shape, ..fresh }.array() }?;
                )*
                write(&[$(Output { array: Erased::of(&$array), is_row: $value::IS_ROW }),*])?;
                Ok(($($array),*))
            }
        }

        #[allow(unused_parens, reason = "as above")]
        impl<$($value: Value<true, Element: Float>),*> Summed for $values {
            #[allow(non_snake_case)]
            fn summed(($($array),*): <Self as Values<true>>::Arrays<Rank<1>>) -> Result<<Self as Values<true>>::Arrays<Rank<0>>> {
                $(let $array = $array.sum_axis(Axis(0))?.into_rank()?;)*
                Ok(($($array),*))
            }
        }

        #[allow(unused_parens, reason = "as above")]
        impl<$($value: Value<OF_ROWS>, $array: Write<Element = $value::Element>,)* const OF_ROWS: bool> Outputs<$values, OF_ROWS> for ($($array),*) {
            #[allow(non_snake_case)]
            fn outputs(&mut self) -> Vec<(Device, Output)> {
                let ($($array),*) = self;
                vec![$(output::<$value, OF_ROWS>($array)),*]
            }
        }
    };
}
values!(() =>);
values!(One<A> => A A0);
values!((A, B) => A A0, B B0);
values!((A, B, C) => A A0, B B0, C C0);
values!((A, B, C, D) => A A0, B B0, C C0, D D0);
values!((A, B, C, D, E) => A A0, B B0, C C0, D D0, E E0);
values!((A, B, C, D, E, F) => A A0, B B0, C C0, D D0, E E0, F F0);
