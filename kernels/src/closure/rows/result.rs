//! What a row program returns: a number, a row, or a tuple of those.

use warpmat_std::GlobalMut;

use super::row::{Elements, Row};
use super::team::{MAX_PACKS, PACK, Team};
use crate::Value;
use crate::array::from_fn;
use crate::closure::One;

/// Stands for any row of `T`.
#[derive(Clone, Copy)]
pub struct Along<T>(T);

/// A row's place among those whose results are added up. A row alone is both.
#[derive(Clone, Copy)]
pub struct Turn {
    pub is_first: bool,
    pub is_last: bool,
}

/// The address of a result's array, its lane, and the offset and the stride there.
type Target = (u64, usize, i64, i64);

pub trait RowResult {
    type Plain: 'static;
    type Element: Value;
    type Sums: Copy;
    const IS_ROW: bool;
    const NO_SUMS: Self::Sums;

    /// # Safety
    /// The target must be this team's own, and `sums` come from its earlier turns.
    unsafe fn write(self, team: Team, target: Target, turn: Turn, sums: &mut Self::Sums);
}

impl<T: Value> RowResult for T {
    type Plain = T;
    type Element = T;
    type Sums = T;
    const IS_ROW: bool = false;
    const NO_SUMS: T = T::ZERO;

    #[inline(always)]
    unsafe fn write(self, team: Team, (array, _, offset, _): Target, turn: Turn, sum: &mut T) {
        *sum = if turn.is_first { self } else { sum.plus(self) };
        if turn.is_last && team.lane == 0 {
            GlobalMut::from_address(array).store(offset, *sum);
        }
    }
}

impl<T: Value, E: Elements<T>> RowResult for Row<T, E> {
    type Plain = Along<T>;
    type Element = T;
    type Sums = [[T; PACK]; MAX_PACKS];
    const IS_ROW: bool = true;
    const NO_SUMS: Self::Sums = [[T::ZERO; PACK]; MAX_PACKS];

    /// The sums of a streamed row are kept in memory.
    #[inline(always)]
    unsafe fn write(
        self,
        team: Team,
        (array, lane, start, step): Target,
        turn: Turn,
        sums: &mut Self::Sums,
    ) {
        let array = GlobalMut::from_address(array);
        team.for_each(|place| {
            let (run, mut values) =
                (team.run(place, lane, (start, step)), self.elements.pack(place));
            if !turn.is_first {
                let stored = |i: usize| {
                    if (i as u32) < place.count { array.load(run.offset(i)) } else { T::ZERO }
                };
                let before = if team.is_streamed() { from_fn(stored) } else { sums[place.pack] };
                values = from_fn(|i| before[i].plus(values[i]));
            }
            sums[place.pack] = values;
            if (turn.is_last || team.is_streamed()) && place.count > 0 {
                run.store(array, values, place.count);
            }
        });
    }
}

#[diagnostic::on_unimplemented(
    message = "a row program cannot return `{Self}`",
    note = "it returns a number that arrays hold, a row of those, or a tuple of up to four such"
)]
pub trait RowResults {
    /// The same with [`Along`] for each row.
    type Plain: 'static;
    type Sums;
    /// The size of each one's elements.
    const BYTES: &[usize];

    fn no_sums() -> Self::Sums;

    /// `target(i, is_row)` tells where the `i`th goes.
    ///
    /// # Safety
    /// As for `RowResult::write`.
    unsafe fn write(
        self,
        team: Team,
        target: impl Fn(usize, bool) -> Target,
        turn: Turn,
        sums: &mut Self::Sums,
    );
}

macro_rules! results {
    ([$($field:ident $place:tt),*] $own:ty => $plain:ty) => {
        impl<$($field: RowResult),*> RowResults for $own {
            type Plain = $plain;
            type Sums = ($($field::Sums,)*);
            const BYTES: &[usize] = &[$(size_of::<$field::Element>()),*];

            #[inline(always)]
            #[allow(clippy::unused_unit, reason = "there may be no results")]
            fn no_sums() -> Self::Sums {
                ($($field::NO_SUMS,)*)
            }

            #[inline(always)]
            #[allow(unused_variables, reason = "as above")]
            unsafe fn write(self, team: Team, target: impl Fn(usize, bool) -> Target, turn: Turn, sums: &mut Self::Sums) {
                $(self.$place.write(team, target($place, $field::IS_ROW), turn, &mut sums.$place);)*
            }
        }
    };
}
results!([] () => ());
results!([A 0] One<A> => One<A::Plain>);
results!([A 0, B 1] (A, B) => (A::Plain, B::Plain));
results!([A 0, B 1, C 2] (A, B, C) => (A::Plain, B::Plain, C::Plain));
results!([A 0, B 1, C 2, D 3] (A, B, C, D) => (A::Plain, B::Plain, C::Plain, D::Plain));
