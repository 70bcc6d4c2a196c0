//! The parameters of a row program: rows, and whatever a map's closure can take.

use core::mem::MaybeUninit;

use warpmat_std::Global;

use super::row::{Elements, Row, Sealed};
use super::team::{MAX_PACKS, PACK, Place, Team};
use crate::closure::{Both, Offset, Parameter, Run, digest};

/// A parameter `Row<T>`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RowOf<T>(pub Global<T>);

/// A lane's part of a row.
pub struct Held<T> {
    team: Team,
    /// Unless the row is streamed.
    packs: [MaybeUninit<[T; PACK]>; MAX_PACKS],
    array: Global<T>,
    lane: usize,
    start_and_step: (i64, i64),
}

impl<T: Copy> Held<T> {
    /// The row lives no longer than the call of the closure that takes it, and its results.
    #[inline(always)]
    pub fn row(&self) -> Row<T> {
        Row::new(self.team, Read(self))
    }

    /// # Safety
    /// It must be a place of this team.
    #[inline(always)]
    unsafe fn load(&self, place: Place) -> [T; PACK] {
        self.team.run(place, self.lane, self.start_and_step).load(self.array)
    }
}

/// The elements of a parameter.
#[derive(Clone, Copy)]
pub struct Read<T>(*const Held<T>);

impl<T: Copy> Elements<T> for Read<T> {}

impl<T: Copy> Sealed<T> for Read<T> {
    #[inline(always)]
    unsafe fn pack(&self, place: Place) -> [T; PACK] {
        let held = &*self.0;
        if held.team.is_streamed() {
            held.load(place)
        } else {
            held.packs[place.pack].assume_init()
        }
    }
}

pub trait RowParameter: Copy + Send + Sync + 'static {
    type Loaded: 'static;
    /// The size of a row's element.
    const ROW_BYTES: usize;
    const ELEMENT_BYTES: usize = Self::ROW_BYTES;

    /// # Safety
    /// The lane's row must have this start and this stride.
    unsafe fn load(&self, team: Team, lane: usize, start_and_step: (i64, i64)) -> Self::Loaded;

    /// Starts to bring the element at `offset` into the L2 cache, if this is a row.
    ///
    /// # Safety
    /// It must exist.
    #[inline(always)]
    unsafe fn prefetch(&self, _offset: i64) {}

    /// Writes back what the call has changed.
    ///
    /// # Safety
    /// The same, and all lanes of the team must make this call.
    #[inline(always)]
    unsafe fn store(&self, _: Team, _lane: usize, _start: i64, _: &Self::Loaded) {}
}

impl<P: Parameter> RowParameter for P {
    type Loaded = P::Loaded;
    const ROW_BYTES: usize = 0;
    const ELEMENT_BYTES: usize = <P as Parameter>::ELEMENT_BYTES;

    #[inline(always)]
    unsafe fn load(&self, team: Team, lane: usize, (start, _): (i64, i64)) -> P::Loaded {
        Parameter::load::<1>(self, one_element(team, lane, start))[0]
    }

    #[inline(always)]
    unsafe fn store(&self, team: Team, lane: usize, start: i64, value: &P::Loaded) {
        if P::IS_WRITTEN_BACK {
            // Until all lanes have come here, some may not have loaded it.
            team.meet();
            Parameter::store(
                self,
                one_element(team, lane, start),
                [*value],
                (team.lane == 0).into(),
            );
        }
    }
}

#[inline(always)]
fn one_element(team: Team, lane: usize, at: i64) -> Run<impl Fn(usize) -> Offset> {
    Run { variant: team.variant, lane, is_packed: false, offset: move |_| Offset::alone(at) }
}

impl<T: Copy + 'static> RowParameter for RowOf<T> {
    type Loaded = Held<T>;
    const ROW_BYTES: usize = size_of::<T>();

    #[inline(always)]
    unsafe fn load(&self, team: Team, lane: usize, start_and_step: (i64, i64)) -> Held<T> {
        let mut held = Held {
            team,
            packs: [MaybeUninit::uninit(); MAX_PACKS],
            array: self.0,
            lane,
            start_and_step,
        };
        if !team.is_streamed() {
            team.for_each_held(0, |place| {
                held.packs[place.pack] = MaybeUninit::new(held.load(place))
            });
        }
        held
    }

    #[inline(always)]
    unsafe fn prefetch(&self, offset: i64) {
        self.0.prefetch(offset);
    }
}

pub trait RowParameters: Copy + Send + Sync + 'static {
    type Loaded: 'static;
    /// The size of an element of all rows together.
    const ROW_BYTES: usize;
    /// That of the sizes of all their elements.
    const DIGEST: u32;

    /// # Safety
    /// `place(lane)` must give the start and the stride of each one's row, from this `lane` on.
    unsafe fn load(
        &self,
        lane: usize,
        team: Team,
        place: impl Fn(usize) -> (i64, i64),
    ) -> Self::Loaded;

    /// # Safety
    /// As for `RowParameter::prefetch`, for each lane that has an `offset`.
    #[inline(always)]
    unsafe fn prefetch(&self, _lane: usize, _offset: impl Fn(usize) -> Option<i64>) {}

    /// # Safety
    /// As for `RowParameter::store`, with the start of each in `starts`.
    #[inline(always)]
    unsafe fn store(&self, _lane: usize, _: Team, _starts: &[i64], _: &Self::Loaded) {}
}

impl RowParameters for () {
    type Loaded = ();
    const ROW_BYTES: usize = 0;
    const DIGEST: u32 = 0;

    #[inline(always)]
    unsafe fn load(&self, _: usize, _: Team, _: impl Fn(usize) -> (i64, i64)) {}
}

impl<A: RowParameter, B: RowParameters> RowParameters for Both<A, B> {
    type Loaded = Both<A::Loaded, B::Loaded>;
    const ROW_BYTES: usize = A::ROW_BYTES + B::ROW_BYTES;
    const DIGEST: u32 = digest("", &[A::ELEMENT_BYTES, B::DIGEST as usize]);

    #[inline(always)]
    unsafe fn load(
        &self,
        lane: usize,
        team: Team,
        place: impl Fn(usize) -> (i64, i64),
    ) -> Self::Loaded {
        Both(self.0.load(team, lane, place(lane)), self.1.load(lane + 1, team, place))
    }

    #[inline(always)]
    unsafe fn prefetch(&self, lane: usize, offset: impl Fn(usize) -> Option<i64>) {
        if let Some(offset) = offset(lane) {
            self.0.prefetch(offset);
        }
        self.1.prefetch(lane + 1, offset);
    }

    #[inline(always)]
    unsafe fn store(&self, lane: usize, team: Team, starts: &[i64], loaded: &Self::Loaded) {
        self.0.store(team, lane, starts[lane], &loaded.0);
        self.1.store(lane + 1, team, starts, &loaded.1);
    }
}
