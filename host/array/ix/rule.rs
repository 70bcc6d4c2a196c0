//! What an index does to an array's rank, worked out by the type system.

use crate::{AnyRank, Rank, RankMarker};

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
