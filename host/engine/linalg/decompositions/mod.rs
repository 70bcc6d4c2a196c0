//! The steps of QR, of eigenvalues and of singular values. Each takes a batch.

pub(crate) mod bidiagonal;
pub(crate) mod divide;
pub(crate) mod householder;
pub(crate) mod small;
pub(crate) mod tridiagonal;
pub(crate) mod units;

use warpmat_kernels::linalg::factors::Status;
use warpmat_std::warp::WARP_SIZE;

use super::square::Square;
use super::verdict::{Check, Verdict};
use crate::error::ensure;
use crate::layout::Layout;
use crate::{
    Array, ArrayRef, ArrayView, Deferred, Device, Primitive, Rank, RankMarker, Result, Storable,
};

pub(crate) type Batch<T> = ArrayRef<T, Rank<3>>;
pub(crate) type Matrices<T> = Array<T, Rank<3>>;
/// A row of them for each matrix.
pub(crate) type Values<T> = Array<T, Rank<2>>;

/// The matrices, their rows and their columns.
pub(crate) fn sizes<T: Storable>(a: &Batch<T>) -> [usize; 3] {
    [0, 1, 2].map(|axis| a.shape()[axis])
}

/// A public call on a matrix or a batch, and what its kernels find wrong.
#[derive(Clone)]
pub(crate) struct Call {
    pub op: &'static str,
    pub device: Device,
    /// Its length, unless the call is on one matrix.
    batch: Option<usize>,
    /// Whether it may wait to choose its way.
    pub may_wait: bool,
    verdict: Verdict,
}

impl Call {
    /// Also returns `a` as a batch.
    pub fn on<'a, T: Storable, R>(
        op: &'static str,
        a: &'a ArrayRef<T, R>,
    ) -> Result<(Self, ArrayView<'a, T, Rank<3>>)> {
        let (shape, device) = (a.shape(), a.device().clone());
        ensure!(
            matches!(a.rank(), 2 | 3),
            Shape,
            op,
            "shape {shape:?} is neither a matrix nor a batch of them"
        );
        let batch = (a.rank() == 3).then_some(shape[0]);
        let verdict = Verdict::new(&device, Square { op, batch, order: 1 })?;
        let call = Self { op, device, batch, may_wait: false, verdict };
        let matrices = call.as_batch(a);
        Ok((call, matrices))
    }

    /// A later call on the same matrices.
    pub fn next(&self, op: &'static str) -> Result<Self> {
        let verdict = Verdict::new(&self.device, Square { op, batch: self.batch, order: 1 })?;
        Ok(Self { op, verdict, ..self.clone() })
    }

    #[must_use]
    pub fn waiting(self, may_wait: bool) -> Self {
        Self { may_wait, ..self }
    }

    fn as_batch<'a, T: Storable, R>(&self, a: &'a ArrayRef<T, R>) -> ArrayView<'a, T, Rank<3>> {
        let axes = self.batch.is_none().then_some((1, 0)).into_iter().chain(a.layout().axes());
        a.view().with_layout(Layout::from_axes(a.layout().offset(), axes.chain([(1, 1)]).take(3)))
    }

    /// Checks that `b` has vectors or matrices of so many `rows`, and returns them as a batch.
    pub fn sides<'a, T: Storable, R>(
        &self,
        b: &'a ArrayRef<T, R>,
        rows: usize,
    ) -> Result<ArrayView<'a, T, Rank<3>>> {
        self.device.require_same(self.op, b.device())?;
        Square { op: self.op, batch: self.batch, order: rows }.require_sides(b.shape())?;
        Ok(self.as_batch(b))
    }

    /// A result for each matrix, without the axis of the batch unless there is one.
    pub fn result<T: Storable, Q, R: RankMarker>(
        &self,
        batched: Array<T, Q>,
    ) -> Result<Array<T, R>> {
        let shape = batched.shape()[usize::from(self.batch.is_none())..].to_vec();
        batched.into_shape(&shape)?.into_rank()
    }

    /// The same for one that goes with the sides `b`, and so has no axis of columns unless they do.
    pub fn result_like<T: Storable, P, Q, R: RankMarker>(
        &self,
        batched: Array<T, Q>,
        b: &ArrayRef<T, P>,
    ) -> Result<Array<T, R>> {
        let are_vectors = b.rank() == 1 + usize::from(self.batch.is_some());
        let shape = batched.shape()[..batched.rank() - usize::from(are_vectors)].to_vec();
        self.result(batched.into_shape(&shape)?)
    }

    pub fn identities<T: Primitive>(&self, shape: [usize; 3]) -> Result<Matrices<T>> {
        let mut identities = self.device.zeros(shape)?;
        identities.diagonal_mut(0)?.fill(T::ONE)?;
        Ok(identities)
    }

    pub fn defer<V>(&self, value: V) -> Deferred<V> {
        self.verdict.clone().defer(self.op, value)
    }

    fn status(&self, check: Check) -> Status {
        self.verdict.status(check)
    }

    /// # Safety
    /// As [`Array::uninit`].
    unsafe fn uninit<T: Storable, const N: usize>(
        &self,
        shape: [usize; N],
    ) -> Result<Array<T, Rank<N>>> {
        // SAFETY: as the caller promises.
        unsafe { Array::uninit(self.op, &self.device, &shape) }
    }
}

/// Whole warps for so many threads, within the `most` that a kernel takes.
fn block_size(threads: usize, most: u32) -> u32 {
    (threads.clamp(1, most as usize) as u32).next_multiple_of(WARP_SIZE)
}
