//! How a closure's values are boiled down: by a reduction of the catalogue, or by a user's fold.

use super::{Named, Options};
use crate::algorithms::reduce::{Outcome, Target};
use crate::instances::catalogue::{BuiltIn, Job, Listed};
use crate::ops::reducers::Reducer;

/// An algorithm that lacks only its reducer, whose items have the bits of the closure's values.
pub trait Body {
    type Done;
    const IS_FOR_SEGMENTS: bool;

    fn with<R: Reducer<Output: Outcome>>(self, reducer: R) -> Self::Done;
}

#[diagnostic::on_unimplemented(message = "there is no such reduction of `{T}`")]
pub trait Ending<T>: Copy + 'static {
    fn run<B: Body>(body: B, options: Options) -> B::Done;
}

impl<T, const NAME: u32> Ending<T> for Named<NAME>
where
    Self: Listed<T>,
{
    #[inline(always)]
    fn run<B: Body>(body: B, options: Options) -> B::Done {
        <Self as Listed<T>>::run(AsJob(body), options)
    }
}

struct AsJob<B>(B);

impl<B: Body> Job for AsJob<B> {
    type Done = B::Done;

    #[inline(always)]
    fn run_apart(self, for_axes: impl BuiltIn, for_segments: impl BuiltIn) -> B::Done {
        if const { B::IS_FOR_SEGMENTS } { self.0.with(for_segments) } else { self.0.with(for_axes) }
    }
}

/// What the host must know of a reducer.
#[derive(Clone, Copy)]
pub struct OfReducer {
    pub state_bytes: usize,
    pub is_commutative: bool,
    pub is_position: bool,
    pub may_wrap: bool,
    pub fits: fn(Target) -> bool,
}

pub(super) struct Describe<const IS_FOR_SEGMENTS: bool>;

impl<const IS_FOR_SEGMENTS: bool> Body for Describe<IS_FOR_SEGMENTS> {
    type Done = Option<OfReducer>;
    const IS_FOR_SEGMENTS: bool = IS_FOR_SEGMENTS;

    fn with<R: Reducer<Output: Outcome>>(self, _: R) -> Self::Done {
        Some(OfReducer {
            state_bytes: size_of::<R::State>(),
            is_commutative: R::IS_COMMUTATIVE,
            is_position: R::Output::IS_POSITION,
            may_wrap: R::Output::MAY_WRAP,
            fits: R::Output::fits,
        })
    }
}

/// A closure's value, as the item of the reducer that was chosen for it.
///
/// # Safety
/// The reducer must come from an [`Ending`] of `T`, or be a scanner's.
#[inline(always)]
pub(super) unsafe fn as_item<T, Item>(value: T) -> Item {
    core::mem::transmute_copy(&value)
}
