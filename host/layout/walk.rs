//! Several layouts of one shape, with their axes merged as far as all of them allow.

use warpmat_kernels::Indexer;

use super::{Layout, MAX_RANK};

/// An axis's length, and its stride in each array.
pub(crate) type JointAxis<const N: usize> = (usize, [isize; N]);

/// The way through the elements of `N` arrays together. It has no axis of length 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Walk<const N: usize> {
    axes: [JointAxis<N>; MAX_RANK],
    rank: usize,
}

impl<const N: usize> Walk<N> {
    /// In row-major order.
    pub fn new(layouts: [&Layout; N]) -> Self {
        assert!(
            layouts.iter().all(|layout| layout.shape() == layouts[0].shape()),
            "a walk has one shape"
        );
        let axes = layouts[0].shape().iter().enumerate();
        Self::from_axes(axes.map(|(axis, &len)| (len, layouts.map(|layout| layout.strides[axis]))))
    }

    /// Over these axes, outermost first. At most [`MAX_RANK`] may be left after merging.
    pub fn from_axes(axes: impl IntoIterator<Item = JointAxis<N>>) -> Self {
        let mut walk = Self { axes: [(1, [0; N]); MAX_RANK], rank: 0 };
        for axis in axes {
            walk.push(axis);
        }
        walk
    }

    fn push(&mut self, (len, strides): JointAxis<N>) {
        match self.axes[..self.rank].last_mut() {
            _ if len == 1 => {}
            Some(outer) if outer.1 == strides.map(|stride| stride * len as isize) => {
                *outer = (outer.0 * len, strides)
            }
            _ => {
                self.axes[self.rank] = (len, strides);
                self.rank += 1;
            }
        }
    }

    /// The same elements in the order that the first array has in memory.
    pub fn in_memory_order(mut self) -> Self {
        self.axes[..self.rank]
            .sort_by_key(|(_, strides)| std::cmp::Reverse(strides[0].unsigned_abs()));
        Self::from_axes(self.axes())
    }

    /// The other axes, and the innermost one. With no axes, that has length 1.
    pub fn split_inner(self) -> (Self, JointAxis<N>) {
        (
            Self { rank: self.rank.saturating_sub(1), ..self },
            self.axes().next_back().unwrap_or((1, [0; N])),
        )
    }

    /// Outermost first.
    pub fn axes(
        &self,
    ) -> impl DoubleEndedIterator<Item = JointAxis<N>> + ExactSizeIterator + Clone {
        self.axes[..self.rank].iter().copied()
    }

    /// The number of elements.
    pub fn size(&self) -> usize {
        self.axes().map(|(len, _)| len).product()
    }

    /// No offset in that array is further from zero.
    pub fn reach(&self, array: usize) -> usize {
        self.axes()
            .map(|(len, strides)| len.saturating_sub(1) * strides[array].unsigned_abs())
            .sum()
    }

    /// The walk as a kernel takes it.
    pub fn indexer(&self) -> Indexer<N> {
        Indexer::new(self.axes())
    }
}
