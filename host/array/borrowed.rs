//! The borrowed array that owners and views deref to.

use std::fmt;
use std::marker::PhantomData;

use warpmat_std::{Global, GlobalMut};

use crate::device::Buffer;
use crate::element::type_name;
use crate::engine::{Header, IndexBound};
use crate::error::ensure;
use crate::layout::{Layout, OneAxis};
use crate::{AnyRank, Device, Dtype, Primitive, Result, Storable};

/// Elements of type `T` on a device, borrowed from an [`Array`](crate::Array) or a view.
///
/// Take `&ArrayRef<T, R>` or `&mut ArrayRef<T, R>` in your own functions, as you would `&[T]`.
/// `R` is the rank marker: [`Rank<N>`](crate::Rank) or [`AnyRank`].
#[repr(transparent)]
pub struct ArrayRef<T, R = AnyRank> {
    types: PhantomData<fn() -> (T, R)>,
    /// Always one. Being unsized keeps `mem::swap` from trading the headers of two arrays.
    header: [Header],
}

impl<T: Storable, R> ArrayRef<T, R> {
    /// The length of each axis.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.zeros::<f32, _>([2, 3])?.shape(), [2, 3]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn shape(&self) -> &[usize] {
        self.layout().shape()
    }

    /// The step from one element to the next along each axis, in elements.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.zeros::<f32, _>([2, 3])?.t().strides(), [1, 3]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn strides(&self) -> &[isize] {
        self.layout().strides()
    }

    /// The number of axes.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.zeros::<f32, _>([2, 3])?.rank(), 2);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn rank(&self) -> usize {
        self.layout().rank()
    }

    /// The number of elements.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.zeros::<f32, _>([2, 3])?.size(), 6);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn size(&self) -> usize {
        self.layout().size()
    }

    /// The number of elements of a vector.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.vector(&[1, 2, 3])?.len(), 3);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn len(&self) -> usize
    where
        R: OneAxis,
    {
        self.size()
    }

    /// Whether there are no elements.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert!(dev.zeros::<f32, _>([2, 0])?.is_empty());
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn is_empty(&self) -> bool {
        self.size() == 0
    }

    /// The bytes that the elements take.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.zeros::<f32, _>([2, 3])?.nbytes(), 24);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn nbytes(&self) -> usize {
        self.size().saturating_mul(size_of::<T>())
    }

    /// The element type.
    ///
    /// ```
    /// # use warpmat::Dtype;
    /// # let dev = warpmat::Device::from_env()?;
    /// assert_eq!(dev.zeros::<f32, _>([2, 3])?.dtype(), Dtype::F32);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn dtype(&self) -> Dtype
    where
        T: Primitive,
    {
        T::TYPE
    }

    /// Whether the elements lie in row-major order with no gaps, as those of an owned array do.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// assert!(m.is_contiguous() && !m.t().is_contiguous());
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn is_contiguous(&self) -> bool {
        self.layout().is_contiguous()
    }

    /// The device that holds the elements.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// let beside = m.device().vector(&[10, 20])?;
    /// assert_eq!((m + beside).to_vec()?, [11, 22, 13, 24]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn device(&self) -> &Device {
        self.buffer().device()
    }

    /// The device pointer to the first element, valid while the array lives.
    ///
    /// ```
    /// # use warpmat::ix;
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// assert_eq!(m.slice(ix![1])?.data().address(), m.data().address() + 8);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn data(&self) -> Global<T> {
        Global::from_address(self.buffer().address()).at(self.layout().offset())
    }

    /// The same pointer, for a kernel that writes. A `bool` must stay 0 or 1.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut m = dev.matrix([2, 2], &[1, 2, 3, 4])?;
    /// assert_eq!(m.data_mut().address(), m.data().address());
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn data_mut(&mut self) -> GlobalMut<T> {
        GlobalMut::from_address(self.data().address())
    }

    pub(super) fn header(&self) -> &Header {
        &self.header[0]
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.header().layout
    }

    /// Whether the elements are known to be indices for an axis of this length, at each replay too if
    /// this thread is recording.
    pub(crate) fn are_indices_for(&self, axis_len: usize) -> bool {
        self.header().index_bound.is_some_and(|IndexBound { len, is_fixed }| {
            len <= axis_len && (is_fixed || !self.buffer().is_older_than_recording())
        })
    }

    pub(crate) fn buffer(&self) -> &Buffer {
        self.header().buffer()
    }

    /// The same array with its rank forgotten, so that code is compiled once for all ranks.
    pub(crate) fn any_rank(&self) -> &ArrayRef<T> {
        self.header().as_array()
    }

    pub(crate) fn any_rank_mut(&mut self) -> &mut ArrayRef<T> {
        self.header[0].as_array_mut()
    }

    /// The same bits as elements of `U`, for which they must be valid.
    pub(crate) fn retyped<U: Storable>(&self) -> &ArrayRef<U, R> {
        assert_eq!(size_of::<U>(), size_of::<T>());
        self.header().as_array()
    }

    /// What is written through it must be valid as `T`.
    pub(crate) fn retyped_mut<U: Storable>(&mut self) -> &mut ArrayRef<U, R> {
        assert_eq!(size_of::<U>(), size_of::<T>());
        self.header[0].as_array_mut()
    }

    /// Refuses an output of another shape than the result, or on another device than the input.
    pub(crate) fn require_output(
        &self,
        op: &'static str,
        device: &Device,
        shape: &[usize],
    ) -> Result<()> {
        ensure!(
            self.shape() == shape,
            Shape,
            op,
            "the result has shape {shape:?}, but the output has {:?}",
            self.shape()
        );
        device.require_same(op, self.device())
    }
}

/// Says what the array is, without its elements, and so never waits.
impl<T: Storable, R> fmt::Debug for ArrayRef<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} array of shape {:?} on {}", type_name::<T>(), self.shape(), self.device())
    }
}

/// Makes a type with a `header` field stand in for the `ArrayRef` that it describes.
macro_rules! deref_to_array {
    ($holder:ty) => {
        impl<T, R> std::ops::Deref for $holder {
            type Target = ArrayRef<T, R>;

            fn deref(&self) -> &ArrayRef<T, R> {
                self.header.as_array()
            }
        }

        impl<T: $crate::Storable, R> std::fmt::Debug for $holder {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Debug::fmt(&**self, f)
            }
        }
    };
    (mut $holder:ty) => {
        deref_to_array!($holder);

        impl<T, R> std::ops::DerefMut for $holder {
            fn deref_mut(&mut self) -> &mut ArrayRef<T, R> {
                self.header.index_bound = None;
                self.header.as_array_mut()
            }
        }
    };
}
pub(super) use deref_to_array;
