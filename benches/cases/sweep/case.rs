//! What a case of the sweep can be, and its name.

use warpmat::Dtype::{self, F16, F32, F64, I32, I64, U8};

#[derive(Clone, Copy, PartialEq)]
pub enum Op {
    Add,
    AddRow,
    Copy,
    Exp,
    Integers,
    Sum,
    Prod,
    Amax,
    Argmax,
    Mean,
    Sd,
    Cumsum,
    Softmax,
    Gather,
    Scatter,
    ScatterAdd,
    Mask,
    Searchsorted,
    Argsort,
    Matmul,
    Cholesky,
    Solve,
    SolveTriangular,
    Sort,
    Median,
    TopK,
    RollingMax,
    Histogram,
    Unique,
    Qr,
    Eigh,
    Svd,
    Rfft,
    Convolve,
    Spmm,
}

impl Op {
    pub fn is_factoring(self) -> bool {
        matches!(
            self,
            Self::Cholesky
                | Self::Solve
                | Self::SolveTriangular
                | Self::Qr
                | Self::Eigh
                | Self::Svd
        )
    }
}

/// What the numbers in a name are.
#[derive(Clone, Copy, PartialEq)]
pub enum Sizes {
    /// The shape of the input.
    Shape,
    /// The same, with an axis after the operation.
    ShapeAndAxis,
    /// The length of the input.
    Length,
    /// That, and the length of the table that it goes into, or of a window or of taps.
    LengthAndTable,
    /// Batch, rows, depth and columns.
    Product,
    /// Batch, order and right-hand sides.
    Systems,
    /// Order and right-hand sides.
    System,
    /// Batch and order.
    Squares,
    /// Batch, rows and columns.
    Matrices,
    /// The side of a sparse matrix with rows of heavy-tailed lengths, and the columns that it multiplies.
    Sparse,
}

const ALL: &[Dtype] = &[U8, I32, I64, F16, F32, F64];
/// Long sums of `f16` overflow.
const SUMMED: &[Dtype] = &[U8, I32, I64, F32, F64];
const FLOATS: &[Dtype] = &[F16, F32, F64];
const WIDE_FLOATS: &[Dtype] = &[F32, F64];
const WORDS: &[Dtype] = &[I32, I64, F32, F64];

pub const OPS: [(&str, Op, Sizes, &[Dtype]); 35] = [
    ("add", Op::Add, Sizes::Shape, ALL),
    ("add_row", Op::AddRow, Sizes::Shape, ALL),
    ("copy", Op::Copy, Sizes::Shape, ALL),
    ("exp", Op::Exp, Sizes::Shape, FLOATS),
    ("integers", Op::Integers, Sizes::Length, &[I32, I64]),
    ("sum", Op::Sum, Sizes::ShapeAndAxis, SUMMED),
    ("prod", Op::Prod, Sizes::ShapeAndAxis, WIDE_FLOATS),
    ("amax", Op::Amax, Sizes::ShapeAndAxis, ALL),
    ("argmax", Op::Argmax, Sizes::ShapeAndAxis, ALL),
    ("mean", Op::Mean, Sizes::ShapeAndAxis, FLOATS),
    ("sd", Op::Sd, Sizes::ShapeAndAxis, WIDE_FLOATS),
    ("cumsum", Op::Cumsum, Sizes::ShapeAndAxis, SUMMED),
    ("softmax", Op::Softmax, Sizes::ShapeAndAxis, FLOATS),
    ("gather", Op::Gather, Sizes::ShapeAndAxis, ALL),
    ("scatter", Op::Scatter, Sizes::LengthAndTable, ALL),
    ("scatter_add", Op::ScatterAdd, Sizes::LengthAndTable, &[I64, F32, F64]),
    ("mask", Op::Mask, Sizes::Shape, ALL),
    ("searchsorted", Op::Searchsorted, Sizes::LengthAndTable, WORDS),
    ("argsort", Op::Argsort, Sizes::Length, ALL),
    ("matmul", Op::Matmul, Sizes::Product, FLOATS),
    ("cholesky", Op::Cholesky, Sizes::Squares, WIDE_FLOATS),
    ("solve", Op::Solve, Sizes::Systems, WIDE_FLOATS),
    ("solve_triangular", Op::SolveTriangular, Sizes::System, WIDE_FLOATS),
    ("sort", Op::Sort, Sizes::ShapeAndAxis, ALL),
    ("median", Op::Median, Sizes::ShapeAndAxis, WORDS),
    ("top_k", Op::TopK, Sizes::ShapeAndAxis, ALL),
    ("rolling_max", Op::RollingMax, Sizes::LengthAndTable, WIDE_FLOATS),
    ("histogram", Op::Histogram, Sizes::LengthAndTable, WIDE_FLOATS),
    ("unique", Op::Unique, Sizes::Length, WORDS),
    ("qr", Op::Qr, Sizes::Matrices, WIDE_FLOATS),
    ("eigh", Op::Eigh, Sizes::Matrices, WIDE_FLOATS),
    ("svd", Op::Svd, Sizes::Matrices, WIDE_FLOATS),
    ("rfft", Op::Rfft, Sizes::ShapeAndAxis, WIDE_FLOATS),
    ("convolve", Op::Convolve, Sizes::LengthAndTable, WIDE_FLOATS),
    ("spmm", Op::Spmm, Sizes::Sparse, WIDE_FLOATS),
];

/// How an input lies in its array.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Dense,
    /// It leaves out the first element of the last axis.
    Offset,
    /// It takes every other one.
    Stepped,
    /// The last two axes are swapped.
    Transposed,
}

impl View {
    /// The shape of an array whose view has `shape`.
    pub fn stored_shape(self, shape: &[usize]) -> Vec<usize> {
        let (mut shape, last) = (shape.to_vec(), shape.len() - 1);
        match self {
            Self::Dense => {}
            Self::Offset => shape[last] += 1,
            Self::Stepped => shape[last] *= 2,
            Self::Transposed => shape.swap(last - 1, last),
        }
        shape
    }
}

pub const VIEWS: [(&str, View); 4] = [
    ("dense", View::Dense),
    ("offset", View::Offset),
    ("stepped", View::Stepped),
    ("transposed", View::Transposed),
];

pub struct Case {
    pub op: Op,
    /// Zero if the operation takes none.
    pub axis: usize,
    pub dtype: Dtype,
    pub sizes: Vec<usize>,
    pub view: View,
}

fn look_up<T>(table: impl IntoIterator<Item = (impl AsRef<str>, T)>, word: &str) -> T {
    let found = table.into_iter().find(|(name, _)| name.as_ref() == word);
    found.unwrap_or_else(|| panic!("the sweep knows no `{word}`")).1
}

impl Case {
    pub fn named(name: &str) -> Self {
        let [op, dtype, sizes, view] = Vec::from_iter(name.split(' '))[..] else {
            panic!("`{name}` does not have four words")
        };
        let (op, axis) = op.split_once(':').unwrap_or((op, "0"));
        let number = |text: &str| text.parse().expect("a size or an axis is a whole number");
        Self {
            op: look_up(OPS.map(|(name, op, ..)| (name, op)), op),
            axis: number(axis),
            dtype: look_up(ALL.iter().map(|&it| (it.to_string(), it)), dtype),
            sizes: sizes.split('x').map(number).collect(),
            view: look_up(VIEWS, view),
        }
    }

    /// For a result of this type, relative to it.
    pub fn tolerance(&self) -> f64 {
        match self.dtype {
            F16 => 2e-3,
            F32 => 1e-4,
            F64 => 1e-9,
            _ => 0.0,
        }
    }
}
