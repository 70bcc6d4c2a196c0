//! From the values that a caller passes to the parameters that a closure takes.

use warpmat_kernels::closure::{Both, Count, Draws, Each};
use warpmat_std::Global;

use crate::engine::closure::{Binder, Lane};
use crate::layout::Max;
use crate::{Random, Rank, RankMarker, Result, Storable};

/// What can be passed for a parameter of a closure in [`gpu!`](crate::gpu), as [the manual](super#arguments)
/// lists. It is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed for this parameter of the closure",
    note = "element types never mix, and an array is passed as `&array`",
    note = "the docs of `warpmat::closure` list what each kind of parameter takes"
)]
pub trait Argument<P> {
    /// That of the positions which it has values for.
    type Rank: RankMarker;

    #[doc(hidden)]
    fn bind<'a>(self, binder: &mut Binder<'a>) -> Result<P>
    where
        Self: 'a;
}

/// Implements [`Argument`]: `[generics] argument => parameter, rank, |self, binder| body;`.
macro_rules! arguments {
    ($([$($generics:tt)*] $argument:ty => $parameter:ty, $rank:ty, |$this:ident, $binder:ident| $body:expr;)*) => {$(
        impl<$($generics)*> $crate::closure::Argument<$parameter> for $argument {
            type Rank = $rank;

            #[allow(unused_mut, reason = "only what is written needs it")]
            fn bind<'a>(mut $this, $binder: &mut Binder<'a>) -> Result<$parameter> where Self: 'a {
                Ok($body)
            }
        }
    )*};
}
pub(super) use arguments;

arguments! {
    [T: Storable] T => Each<T>, Rank<0>, |self, binder| {
        binder.add(Lane::CONSTANT, None)?;
        Each { array: Global::from_address(0), constant: self }
    };
    [] usize => Count, Rank<0>, |self, binder| binder.add(Lane::CONSTANT, None).map(|()| Count(self))?;
    [] &mut Random => Draws, Rank<0>, |self, binder| {
        let draws = self.stream().draws();
        binder.add_stream(self.stream()).map(|()| draws)?
    };

    // All arguments, as a list.
    [] () => (), Rank<0>, |self, _binder| ();
    [P, Q, A: Argument<P>, B: Argument<Q>] Both<A, B> => Both<P, Q>, Max<A::Rank, B::Rank>,
        |self, binder| Both(self.0.bind(binder)?, self.1.bind(binder)?);
}
