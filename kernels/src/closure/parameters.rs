//! All parameters of a closure, as a list.

use super::{Offset, Parameter, Run, Variant, digest};
use crate::array::from_fn;

/// The lane of a closure's first parameter.
pub const FIRST_PARAMETER: usize = 2;

/// A list: its first member, and the rest. `()` is the empty one.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Both<A, B>(pub A, pub B);

pub trait Parameters: Copy + Send + Sync + 'static {
    type Loaded: Copy + 'static;
    /// What one call reads from memory, and the most that one parameter does.
    const BYTES: usize;
    const WIDEST: usize;
    const HAS_EFFECTS: bool;
    /// That of the sizes of their elements.
    const DIGEST: u32;

    /// Loads the arguments of `LEN` calls. `offset(lane, i)` says where those of call `i` are.
    ///
    /// # Safety
    /// They must lie in the arguments, of which the first has this `lane`.
    unsafe fn load<const LEN: usize>(
        &self,
        lane: usize,
        variant: Variant,
        is_packed: bool,
        offset: impl Fn(usize, usize) -> Offset + Copy,
    ) -> [Self::Loaded; LEN];

    /// Writes back what the first `count` calls have changed.
    ///
    /// # Safety
    /// As for [`load`](Self::load) and [`Run::store`].
    unsafe fn store<const LEN: usize>(
        &self,
        lane: usize,
        variant: Variant,
        is_packed: bool,
        offset: impl Fn(usize, usize) -> Offset + Copy,
        loaded: ([Self::Loaded; LEN], u32),
    );

    /// Each argument from `level` if its lane [is](Variant::is_level), and else from `moving`.
    fn mixed(
        lane: usize,
        variant: Variant,
        level: Self::Loaded,
        moving: Self::Loaded,
    ) -> Self::Loaded;
}

impl Parameters for () {
    type Loaded = ();
    const BYTES: usize = 0;
    const WIDEST: usize = 0;
    const HAS_EFFECTS: bool = false;
    const DIGEST: u32 = 0;

    #[inline(always)]
    unsafe fn load<const LEN: usize>(
        &self,
        _: usize,
        _: Variant,
        _: bool,
        _: impl Fn(usize, usize) -> Offset,
    ) -> [(); LEN] {
        [(); LEN]
    }

    #[inline(always)]
    unsafe fn store<const LEN: usize>(
        &self,
        _: usize,
        _: Variant,
        _: bool,
        _: impl Fn(usize, usize) -> Offset,
        _: ([(); LEN], u32),
    ) {
    }

    #[inline(always)]
    fn mixed(_: usize, _: Variant, (): (), (): ()) {}
}

impl<A: Parameter, B: Parameters> Parameters for Both<A, B> {
    type Loaded = Both<A::Loaded, B::Loaded>;
    const BYTES: usize = A::BYTES + B::BYTES;
    const WIDEST: usize = if A::BYTES > B::WIDEST { A::BYTES } else { B::WIDEST };
    const HAS_EFFECTS: bool = A::HAS_EFFECTS || B::HAS_EFFECTS;
    const DIGEST: u32 = digest("", &[A::ELEMENT_BYTES, B::DIGEST as usize]);

    #[inline(always)]
    unsafe fn load<const LEN: usize>(
        &self,
        lane: usize,
        variant: Variant,
        is_packed: bool,
        offset: impl Fn(usize, usize) -> Offset + Copy,
    ) -> [Self::Loaded; LEN] {
        let first =
            self.0.load::<LEN>(Run { variant, lane, is_packed, offset: |i| offset(lane, i) });
        let rest = self.1.load::<LEN>(lane + 1, variant, is_packed, offset);
        from_fn(|i| Both(first[i], rest[i]))
    }

    #[inline(always)]
    unsafe fn store<const LEN: usize>(
        &self,
        lane: usize,
        variant: Variant,
        is_packed: bool,
        offset: impl Fn(usize, usize) -> Offset + Copy,
        (loaded, count): ([Self::Loaded; LEN], u32),
    ) {
        let run = Run { variant, lane, is_packed, offset: |i| offset(lane, i) };
        self.0.store::<LEN>(run, from_fn(|i| loaded[i].0), count);
        self.1.store::<LEN>(
            lane + 1,
            variant,
            is_packed,
            offset,
            (from_fn(|i| loaded[i].1), count),
        );
    }

    #[inline(always)]
    fn mixed(
        lane: usize,
        variant: Variant,
        level: Self::Loaded,
        moving: Self::Loaded,
    ) -> Self::Loaded {
        let mut first = moving.0;
        if variant.is_level(lane) {
            first = level.0;
        }
        Both(first, B::mixed(lane + 1, variant, level.1, moving.1))
    }
}

/// A user's closure, behind the one that hands it its arguments.
pub trait Function<Loaded, R>: Fn(&mut Loaded) -> R + Copy + Send + Sync + 'static {}

impl<Loaded, R, F: Fn(&mut Loaded) -> R + Copy + Send + Sync + 'static> Function<Loaded, R> for F {}

/// Tells the compiler what a closure takes.
#[inline(always)]
pub fn function<Loaded, R, F: Fn(&mut Loaded) -> R>(function: F) -> F {
    function
}
