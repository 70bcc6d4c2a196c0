//! The position of each call, as an argument.

use std::marker::PhantomData;

use warpmat_kernels::closure::{Coordinates, Count};
use warpmat_std::Divisor;

use super::argument::arguments;
use crate::engine::closure::{Binder, Kind, Lane};
use crate::layout::Layout;
use crate::{Device, Rank, RankMarker, Result, Shape};

/// The positions of a shape, from [`Device::positions`]. It takes no memory.
#[derive(Clone, Debug)]
pub struct Positions<R> {
    device: Device,
    shape: Vec<usize>,
    rank: PhantomData<R>,
}

impl Device {
    /// An argument of [`gpu!`](crate::gpu) that gives each call its position in `shape`: to a parameter
    /// `usize` in row-major order, and to `[usize; N]` by coordinates. It broadcasts as an array does.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let lower = warpmat::gpu!(dev.positions([2, 2]).map(|[i, j]: [usize; 2]| j <= i))?;
    /// assert_eq!(lower.to_vec()?, [true, false, true, true]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn positions<S: Shape>(&self, shape: S) -> Positions<S::Rank> {
        Positions { device: self.clone(), shape: shape.as_ref().to_vec(), rank: PhantomData }
    }
}

impl<R> Positions<R> {
    fn count(&self, binder: &mut Binder<'_>) -> Result<()> {
        let layout = Layout::row_major(binder.op, &self.shape)?;
        binder.add(Lane { kind: Kind::Counted, layout, storage: None }, Some(&self.device))
    }
}

arguments! {
    [R: RankMarker] Positions<R> => Count, R, |self, binder| self.count(binder).map(|()| Count(0))?;
}

impl<const N: usize> super::Argument<Coordinates<N>> for Positions<Rank<N>>
where
    Rank<N>: RankMarker,
{
    type Rank = Rank<N>;

    fn bind<'a>(self, binder: &mut Binder<'a>) -> Result<Coordinates<N>>
    where
        Self: 'a,
    {
        self.count(binder)?;
        Ok(Coordinates(std::array::from_fn(|axis| Divisor::new(self.shape[axis] as u64))))
    }
}
