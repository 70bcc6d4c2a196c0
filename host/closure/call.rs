//! What `gpu!` makes of a closure and its arguments, with a method for each end but the reductions.

use std::marker::PhantomData;

use warpmat_kernels::closure::rows::{self, RowParameters, RowResults};
use warpmat_kernels::closure::{Parameters, map, scan, segments};

use super::{Argument, By};
use crate::engine::closure::{Binder, Bound, Compiled, Outputs, Reducing, Summed, Values};
use crate::{Array, Axes, Axis, Element, Number, Rank, RankMarker, Result, Storable, Vector};

/// Names what a closure returns.
pub struct Returns<T>(PhantomData<T>);

impl<T> Returns<T> {
    pub fn of<Loaded>(_: impl Fn(&mut Loaded) -> T) -> Self {
        Self(PhantomData)
    }
}

impl Returns<()> {
    pub fn of_rows<Loaded, R: RowResults>(_: impl Fn(&mut Loaded) -> R) -> Returns<R::Plain> {
        Returns(PhantomData)
    }
}

/// The programs `K` of a closure that returns `T`, with its arguments `A`.
pub struct Call<K, T, A> {
    pub(super) programs: K,
    arguments: A,
    result: PhantomData<T>,
}

impl<K, T, A> Call<K, T, A> {
    pub fn new((programs, _): (K, Returns<T>), arguments: A) -> Self {
        Self { programs, arguments, result: PhantomData }
    }

    pub(super) fn run<P, U>(
        self,
        op: &'static str,
        work: impl FnOnce(&K, &Bound<'_, P>) -> Result<U>,
    ) -> Result<U>
    where
        A: Argument<P>,
    {
        let mut binder = Binder::new(op);
        let parameters = self.arguments.bind(&mut binder)?;
        binder.finish(parameters, None)?.run(|bound| work(&self.programs, bound))
    }
}

// `Argument` gives its own message for a wrong argument only if it bounds a method, and no result names it.
impl<P: Parameters, T: Values<false>, A, const W: usize> Call<Compiled<P, map::Plan<W>>, T, A> {
    pub fn map<R: RankMarker>(self) -> Result<T::Arrays<R>>
    where
        A: Argument<P, Rank = R>,
    {
        self.run("map", |program, bound| program.map::<T, R>(bound))
    }

    /// The arguments are broadcast to the shape of the outputs.
    pub fn map_into(self, mut outputs: impl Outputs<T, false>) -> Result<()>
    where
        A: Argument<P>,
    {
        let (mut binder, first) = (Binder::new("map_into"), outputs.outputs().into_iter().next());
        let parameters = self.arguments.bind(&mut binder)?;
        let first = first.as_ref().map(|(device, output)| (device, output.shape()));
        binder.finish(parameters, first)?.run(|bound| self.programs.map_into(bound, &mut outputs))
    }
}

impl<P: Parameters, A, const W: usize> Call<Compiled<P, map::Plan<W>>, (), A> {
    pub fn for_each(self) -> Result<()>
    where
        A: Argument<P>,
    {
        self.run("for_each", |program, bound| program.map::<(), A::Rank>(bound))
    }
}

impl<P: RowParameters, T: Values<true>, A, const W: usize> Call<Compiled<P, rows::Plan<W>>, T, A> {
    pub fn rows<R: RankMarker>(self) -> Result<T::Arrays<R>>
    where
        A: Argument<P, Rank = R>,
    {
        self.run("rows", |program, bound| program.rows::<T, R>(bound))
    }

    pub fn rows_into(self, mut outputs: impl Outputs<T, true>) -> Result<()>
    where
        A: Argument<P>,
    {
        self.run("rows_into", |program, bound| program.rows_into(bound, &mut outputs))
    }
}

impl<P: RowParameters, T: Summed, A, const W: usize> Call<Compiled<P, rows::Plan<W>>, T, A> {
    pub fn sum(self) -> Result<T::Arrays<Rank<0>>>
    where
        A: Argument<P>,
    {
        self.run("rows", |program, bound| T::summed(program.partial_sums::<T>(bound)?))
    }
}

impl<P: Parameters, T: Storable, A, const W: usize> Call<Reducing<P, W>, T, A> {
    pub fn fold(self) -> Result<T>
    where
        A: Argument<P>,
    {
        self.run("fold", |programs, bound| programs.fold::<T, Rank<0>>(bound, &..))?.item()
    }

    pub fn fold_axis<X: Axes, R: RankMarker>(self, axes: X) -> Result<Array<T, X::Left<R>>>
    where
        A: Argument<P, Rank = R>,
    {
        self.run("fold_axis", |programs, bound| programs.fold(bound, &axes))
    }
}

impl<P: Parameters, T: Storable, A, const W: usize>
    Call<Compiled<P, segments::ReducePlan<W>>, T, A>
{
    pub fn fold(self, by: &impl By) -> Result<Vector<T>>
    where
        A: Argument<P>,
    {
        self.run("fold", |program, bound| program.folded(bound, &by.grouping()?))
    }
}

macro_rules! scans {
    ($($bound:ident: $whole:ident, $along:ident -> $result:ty;)*) => {$(
        impl<P: Parameters, T: $bound, A, const W: usize> Call<Compiled<P, scan::Plan<W>>, T, A> {
            pub fn $whole(self) -> Result<Vector<$result>> where A: Argument<P> {
                self.run(stringify!($whole), |program, bound| program.scan::<T, _, _>(bound, None))
            }

            pub fn $along<R: RankMarker>(self, axis: Axis) -> Result<Array<$result, R>> where A: Argument<P, Rank = R> {
                self.run(stringify!($along), |program, bound| program.scan::<T, _, _>(bound, Some(axis)))
            }
        }

        impl<P: Parameters, T: $bound, A, const W: usize> Call<Compiled<P, segments::ScanPlan<W>>, T, A> {
            pub fn $whole(self, by: &impl By) -> Result<Vector<$result>> where A: Argument<P> {
                self.run(stringify!($whole), |program, bound| program.scanned::<T, _>(bound, &by.grouping()?))
            }
        }
    )*};
}
scans! {
    Element: cumsum, cumsum_axis -> T::Sum;
    Number: cumprod, cumprod_axis -> T::Sum;
    Storable: scan, scan_axis -> T;
}
