//! Checking that an array holds square matrices.

use super::{Window, window};
use crate::error::ensure;
use crate::layout::Layout;
use crate::{AnyRank, ArrayRef, Device, Error, Field, Result};

/// The sizes of a call on square matrices.
#[derive(Clone, Copy)]
pub(crate) struct Square {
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

    /// The rows of all matrices.
    pub fn lines(self) -> usize {
        self.matrices() * self.order
    }

    pub fn is_empty(self) -> bool {
        self.matrices() == 0 || self.order == 0
    }

    /// The shape with a vector for each matrix.
    pub fn vectors(self) -> Vec<usize> {
        self.batch.into_iter().chain([self.order]).collect()
    }

    pub fn require_sides(self, shape: &[usize]) -> Result<()> {
        let leading = self.vectors();
        ensure!(
            shape.starts_with(&leading) && shape.len() <= leading.len() + 1,
            Shape,
            self.op,
            "the right-hand side has shape {shape:?}, but needs {leading:?}, with or without an \
             axis of columns after it"
        );
        Ok(())
    }

    /// Checks the right-hand sides `b`, and returns them with each vector as one column.
    pub fn sides<T: Field>(self, dev: &Device, b: &ArrayRef<T>) -> Result<Window<T>> {
        dev.require_same(self.op, b.device())?;
        self.require_sides(b.shape())?;
        let column = (b.rank() == self.vectors().len()).then_some((1, 1));
        let columns = Layout::from_axes(b.layout().offset(), b.layout().axes().chain(column));
        Ok(window(&b.view().with_layout::<AnyRank>(columns)))
    }
}
