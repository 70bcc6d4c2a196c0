//! Arrays with their element type erased, so that planning is compiled once.

use warpmat_std::{Global, GlobalMut};

use crate::layout::{Layout, Walk};
use crate::{ArrayRef, Element};

/// Where an array's elements are. It borrows nothing, so the array must be kept alive beside it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Operand {
    buffer: u64,
    /// The size of an element.
    pub bytes: usize,
    pub layout: Layout,
}

impl Operand {
    pub fn of<T: Element, R>(array: &ArrayRef<T, R>) -> Self {
        Self { buffer: array.buffer().address(), bytes: size_of::<T>(), layout: *array.layout() }
    }

    /// Other elements of the same buffer.
    pub fn with(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    pub fn ptr<T>(&self) -> Global<T> {
        self.ptr_mut().read_only().cast()
    }

    pub fn ptr_mut(&self) -> GlobalMut<u8> {
        GlobalMut::<u8>::from_address(self.buffer).at(self.layout.offset() * self.bytes as isize)
    }
}

/// The same shape, `elements` further on.
pub(super) fn shifted(layout: &Layout, elements: isize) -> Layout {
    Layout::from_axes(layout.offset() + elements, layout.axes())
}

/// A walk that moves several neighbouring elements at a time, as one piece.
pub(super) struct Pieces<const N: usize> {
    pub bytes: usize,
    /// Its strides in the two arrays of data count pieces.
    pub walk: Walk<N>,
    /// The stride of the indexed axis, in pieces.
    pub stride: isize,
}

impl<const N: usize> Pieces<N> {
    /// The first of these `sizes`, in bytes, that alignment allows, or else single elements. The
    /// first two arrays of `walk` are `data`; any others must stand still within a piece.
    pub fn widest(sizes: &[usize], data: [&Operand; 2], walk: Walk<N>, stride: isize) -> Self {
        let in_pieces_of = |bytes: usize| {
            let elements = bytes / data[0].bytes;
            let divide = |n: isize| (n % elements as isize == 0).then(|| n / elements as isize);
            let mut axes: Vec<_> = walk.axes().collect();
            let ((len, inner_strides), outer) = axes.split_last_mut()?;
            let is_dense =
                inner_strides[..2] == [1, 1] && inner_strides[2..].iter().all(|&s| s == 0);
            let is_aligned = data.iter().all(|array| array.ptr_mut().is_aligned_to(bytes));
            *len = divide(*len as isize).filter(|_| is_dense && is_aligned)? as usize;
            for stride in outer.iter_mut().flat_map(|(_, strides)| &mut strides[..2]) {
                *stride = divide(*stride)?;
            }
            Some(Self { bytes, walk: Walk::from_axes(axes), stride: divide(stride)? })
        };
        let mut wider = sizes.iter().copied().filter(|&bytes| bytes > data[0].bytes);
        wider.find_map(in_pieces_of).unwrap_or(Self { bytes: data[0].bytes, walk, stride })
    }
}

/// The sizes of piece that kernels which only move data are compiled for, beside single bytes.
pub(super) const MOVED_SIZES: [usize; 3] = [16, 8, 4];
