//! Checking that an array holds square matrices, and reading the verdict on their pivots.

use warpmat_kernels::linalg::factors::Status;

use crate::device::Scratch;
use crate::error::ensure;
use crate::layout::Layout;
use crate::linalg::products::{Window, window};
use crate::{AnyRank, ArrayRef, Deferred, Device, Error, Float, Result};

/// The sizes of a call on square matrices.
#[derive(Clone, Copy)]
pub(super) struct Square {
    pub op: &'static str,
    /// The length of the batch, if there is one.
    pub batch: Option<usize>,
    pub order: usize,
}

impl Square {
    /// Takes a matrix or a batch.
    pub fn of(op: &'static str, shape: &[usize]) -> Result<Self> {
        match *shape {
            [order, columns] if order == columns => Ok(Self { op, batch: None, order }),
            [len, order, columns] if order == columns => Ok(Self { op, batch: Some(len), order }),
            _ => Err(Error::Shape {
                op,
                problem: format!("shape {shape:?} is neither a square matrix nor a batch of them"),
            }),
        }
    }

    pub fn single(op: &'static str, shape: &[usize]) -> Result<Self> {
        ensure!(
            matches!(shape, [rows, columns] if rows == columns),
            Shape,
            op,
            "shape {shape:?} is not that of one square matrix"
        );
        Self::of(op, shape)
    }

    pub fn several(op: &'static str, shape: &[usize]) -> Result<Self> {
        ensure!(
            matches!(shape, [_, rows, columns] if rows == columns),
            Shape,
            op,
            "shape {shape:?} is not that of a batch of square matrices"
        );
        Self::of(op, shape)
    }

    pub fn matrices(self) -> usize {
        self.batch.unwrap_or(1)
    }

    pub fn is_empty(self) -> bool {
        self.matrices() == 0 || self.order == 0
    }

    /// The shape with a vector for each matrix.
    pub fn vectors(self) -> Vec<usize> {
        self.batch.into_iter().chain([self.order]).collect()
    }

    /// Checks the right-hand sides `b`, and returns them with each vector as one column.
    pub fn sides<T: Float>(self, dev: &Device, b: &ArrayRef<T>) -> Result<Window<T>> {
        dev.require_same(self.op, b.device())?;
        let (leading, shape) = (self.vectors(), b.shape());
        ensure!(
            shape.starts_with(&leading) && shape.len() <= leading.len() + 1,
            Shape,
            self.op,
            "the right-hand side has shape {shape:?}, but needs {leading:?}, with or without an \
             axis of columns after it"
        );
        let column = (shape.len() == leading.len()).then_some((1, 1));
        let columns = Layout::from_axes(b.layout().offset(), b.layout().axes().chain(column));
        Ok(window(&b.view().with_layout::<AnyRank>(columns)))
    }
}

/// Where kernels note the first bad pivot.
pub(super) struct Verdict {
    square: Square,
    first_bad: Scratch<u64>,
}

impl Verdict {
    pub fn new(dev: &Device, square: Square) -> Result<Self> {
        Ok(Self { square, first_bad: Scratch::filled(dev, 1, Status::ALL_GOOD as u8)? })
    }

    pub fn status(&self) -> Status {
        Status { first_bad: self.first_bad.ptr_mut(), order: self.square.order as u64, origin: 0 }
    }

    pub fn unless_indefinite<V>(self, value: V) -> Deferred<V> {
        self.defer(value, |op, matrix, pivot| Error::NotPositiveDefinite { op, matrix, pivot })
    }

    pub fn unless_singular<V>(self, value: V) -> Deferred<V> {
        self.defer(value, |op, matrix, pivot| Error::Singular { op, matrix, pivot })
    }

    fn defer<V>(
        self,
        value: V,
        error: fn(&'static str, Option<usize>, usize) -> Error,
    ) -> Deferred<V> {
        let Square { op, batch, order } = self.square;
        Deferred::new(value, move || match self.first_bad.read(0..1)?[0] {
            Status::ALL_GOOD => Ok(()),
            place => Err(error(op, batch.map(|_| place as usize / order), place as usize % order)),
        })
    }
}
