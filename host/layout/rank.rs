//! Ranks as types, and the arithmetic that lets a result's type carry its rank.

/// The marker of arrays with exactly `N` axes.
#[derive(Clone, Copy, Debug)]
pub enum Rank<const N: usize> {}

/// The marker of arrays whose number of axes is known only at run time.
#[derive(Clone, Copy, Debug)]
pub enum AnyRank {}

/// [`Rank<N>`](Rank) for `N` up to 8, or [`AnyRank`].
///
/// `R::Max<Q>` is the larger of two ranks: that of a broadcast. Generic code may rely on its being `R` if
/// `Q` is `R` or `Rank<0>`.
///
/// ```
/// use warpmat::{Array, ArrayRef, RankMarker, Result};
///
/// fn midpoint<R: RankMarker>(a: &ArrayRef<f32, R>, b: &ArrayRef<f32, R>) -> Result<Array<f32, R>> {
///     a.add(b)?.mul(0.5)
/// }
/// ```
pub trait RankMarker:
    sealed::Broadcast<Max<Self> = Self, Max<Rank<0>> = Self> + Sized + 'static
{
    /// The number of axes, if the type fixes it.
    const RANK: Option<usize>;
    /// One axis fewer. Below zero the call fails, so the type does not matter.
    type Smaller: RankMarker;
    /// One axis more.
    type Larger: RankMarker;
    /// `R` with this many axes more.
    #[doc(hidden)]
    type AddedTo<R: RankMarker>: RankMarker;
    /// `R` with this many axes fewer.
    #[doc(hidden)]
    type TakenFrom<R: RankMarker>: RankMarker;
}

pub(crate) type Max<A, B> = <A as sealed::Broadcast>::Max<B>;

mod sealed {
    pub trait Sealed {}

    pub trait Broadcast {
        type Max<R: super::RankMarker>: super::RankMarker;
    }
}

impl sealed::Broadcast for AnyRank {
    type Max<R: RankMarker> = Self;
}

impl RankMarker for AnyRank {
    const RANK: Option<usize> = None;
    type Smaller = Self;
    type Larger = Self;
    type AddedTo<R: RankMarker> = Self;
    type TakenFrom<R: RankMarker> = Self;
}

impl sealed::Broadcast for Rank<0> {
    type Max<R: RankMarker> = R;
}

impl RankMarker for Rank<0> {
    const RANK: Option<usize> = Some(0);
    type Smaller = Self;
    type Larger = Rank<1>;
    type AddedTo<R: RankMarker> = R;
    type TakenFrom<R: RankMarker> = R;
}

macro_rules! ranks {
    ($($rank:literal < $larger:ty),*) => {$(
        impl sealed::Broadcast for Rank<$rank> {
            type Max<R: RankMarker> = <Max<Rank<{ $rank - 1 }>, R::Smaller> as RankMarker>::Larger;
        }

        impl RankMarker for Rank<$rank> {
            const RANK: Option<usize> = Some($rank);
            type Smaller = Rank<{ $rank - 1 }>;
            type Larger = $larger;
            type AddedTo<R: RankMarker> = <Self::Smaller as RankMarker>::AddedTo<R::Larger>;
            type TakenFrom<R: RankMarker> = <Self::Smaller as RankMarker>::TakenFrom<R::Smaller>;
        }
    )*};
}
ranks!(1 < Rank<2>, 2 < Rank<3>, 3 < Rank<4>, 4 < Rank<5>, 5 < Rank<6>, 6 < Rank<7>, 7 < Rank<8>, 8 < AnyRank);

/// Beyond vectors, NumPy and ndarray disagree on what a length is.
#[diagnostic::on_unimplemented(
    message = "only a vector has a `len`",
    note = "`size()` counts all elements, and `shape()[0]` the rows"
)]
pub trait OneAxis {}

impl OneAxis for Rank<1> {}

/// The shape of a new array or view. `[2, 3]` fixes its rank; `&[2, 3]` or a slice leaves it open.
///
/// It may have up to 8 axes, and its lengths other than zero may multiply to 2^56.
///
/// ```
/// use warpmat::{Array, Device, Matrix};
///
/// let dev = Device::from_env()?;
/// let matrix: Matrix<f32> = dev.zeros([2, 3])?;
/// let any_rank: Array<f32> = dev.zeros(matrix.shape())?;
/// # Ok::<(), warpmat::Error>(())
/// ```
pub trait Shape: sealed::Sealed + AsRef<[usize]> {
    /// The rank marker of arrays with this shape.
    type Rank: RankMarker;
}

impl<const N: usize> sealed::Sealed for [usize; N] {}
impl<const N: usize> Shape for [usize; N]
where
    Rank<N>: RankMarker,
{
    type Rank = Rank<N>;
}

impl<S: AsRef<[usize]> + ?Sized> sealed::Sealed for &S {}
impl<S: AsRef<[usize]> + ?Sized> Shape for &S {
    type Rank = AnyRank;
}
