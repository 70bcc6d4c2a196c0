//! Slices of a factor in shared memory, as the tensor cores read them.
//!
//! A slice is a stack of squares, each in the storage order of the factor, so that copies are wide
//! and contiguous. That order only sets two strides at run time, and one kernel serves all four.

use core::marker::PhantomData;

use warpmat_std::prelude::*;

use super::Submatrix;
use super::reader::Reader;

/// The columns of a slice, and the side of its squares.
pub const DEPTH: u32 = 16;
/// Elements from one row of a row-major square to the next. The padding spreads a warp's reads
/// over all banks.
const ROW_PITCH: u32 = DEPTH + 4;

/// The same for the columns of a column-major one.
const fn column_pitch<T>() -> u32 {
    DEPTH + 32 / size_of::<T>() as u32
}

/// The elements that a slice of so many rows takes.
pub const fn len<T>(rows: u32) -> u32 {
    rows * column_pitch::<T>()
}

/// A place in a slice.
#[derive(Clone, Copy)]
pub struct Cursor<T> {
    pub place: Shared<T>,
    row_stride: u32,
    column_stride: u32,
}

impl<T: Copy> Cursor<T> {
    /// The first element of a slice of `submatrix`.
    pub fn new(place: Shared<T>, submatrix: Submatrix<T>) -> Self {
        let (row_stride, column_stride) =
            if submatrix.is_row_major() { (ROW_PITCH, 1) } else { (1, column_pitch::<T>()) };
        Self { place, row_stride, column_stride }
    }

    /// Moves down and along. The rows beyond whole squares must not lead out of a square.
    pub fn moved(self, rows: u32, columns: u32) -> Self {
        let within = rows % DEPTH * self.row_stride + columns * self.column_stride;
        Self { place: self.place.at(within).at(len::<T>(rows / DEPTH * DEPTH)), ..self }
    }

    /// The same place in the stage that starts `stage` elements on.
    pub fn in_stage(self, stage: u32) -> Self {
        Self { place: self.place.at(stage), ..self }
    }
}

/// Copies a thread's share of one slice after another, a `Unit` at a time: a `T` or a pack of them.
/// What is not stored becomes zero. It never branches, so that it can run between products.
pub struct Feed<T, Unit> {
    reader: Reader<T>,
    /// Where the first copy goes in the first stage.
    target: Cursor<T>,
    unit: PhantomData<Unit>,
}

impl<T: Copy, Unit: Copy> Feed<T, Unit> {
    pub fn new(submatrix: Submatrix<T>, slice: Cursor<T>, rows: u32, threads: u32) -> Self {
        let width = (size_of::<Unit>() / size_of::<T>()) as u32;
        let reader = Reader::new(submatrix, [rows, DEPTH], threads, width);
        Self { target: slice.moved(reader.row, reader.column), reader, unit: PhantomData }
    }

    /// Starts the `turn`th of `turns` parts of the next slice on its way to the stage at `stage`.
    ///
    /// # Safety
    /// The submatrix must describe its matrix, in aligned units, and no thread be reading that stage.
    pub unsafe fn copy(&mut self, stage: u32, turn: u32, turns: u32) {
        let Reader { passes, row_step, .. } = self.reader;
        for pass in 0..passes {
            if pass * turns / passes == turn {
                let target = self.target.in_stage(stage).moved(pass * row_step, 0).place;
                let (source, is_stored) = self.reader.next(pass);
                let bytes = if is_stored { size_of::<Unit>() as u32 } else { 0 };
                shared::copy_async(target.cast::<Unit>(), source.cast(), bytes);
            }
        }
    }
}
