//! Walks that move as many elements at a time as alignment allows.

use crate::engine::Erased;
use crate::layout::{Layout, Walk};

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
    pub fn widest(sizes: &[usize], data: [&Erased; 2], walk: Walk<N>, stride: isize) -> Self {
        let in_pieces_of = |bytes: usize| {
            let elements = bytes / data[0].bytes();
            let divide = |n: isize| (n % elements as isize == 0).then(|| n / elements as isize);
            let mut axes: Vec<_> = walk.axes().collect();
            let ((len, inner_strides), outer) = axes.split_last_mut()?;
            let is_dense =
                inner_strides[..2] == [1, 1] && inner_strides[2..].iter().all(|&s| s == 0);
            let is_aligned = data.iter().all(|array| array.ptr::<u8>().is_aligned_to(bytes));
            *len = divide(*len as isize).filter(|_| is_dense && is_aligned)? as usize;
            for stride in outer.iter_mut().flat_map(|(_, strides)| &mut strides[..2]) {
                *stride = divide(*stride)?;
            }
            Some(Self { bytes, walk: Walk::from_axes(axes), stride: divide(stride)? })
        };
        let mut wider = sizes.iter().copied().filter(|&bytes| bytes > data[0].bytes());
        wider.find_map(in_pieces_of).unwrap_or(Self { bytes: data[0].bytes(), walk, stride })
    }
}

/// The sizes of piece that are worth making for kernels which only move data.
pub(super) const MOVED_SIZES: [usize; 3] = [16, 8, 4];
