//! Cumulative sums and products.

mod lines;
mod look_back;
mod product;
mod strips;

pub(crate) use lines::Lines;
pub(crate) use look_back::LookBackMemory;
use warpmat_kernels::scan::Summand;
use warpmat_std::{Global, GlobalMut};

use self::strips::Strips;
use crate::layout::Layout;
use crate::{Array, ArrayRef, Axis, Device, Element, Rank, Result, Vector};

impl<T: Element, R> ArrayRef<T, R> {
    /// The cumulative sum of all elements, in row-major order. Does not wait.
    ///
    /// Integers and `bool` are summed in 64 bits, which wrap. Floats are as accurate at any length
    /// as a sum is, overflow only where the result does, and give the same bits on every run. If no
    /// element is negative, the sum never falls, and stays level at a zero.
    ///
    /// # Errors
    /// Only the [general ones](crate::Error#general-errors).
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let counts = dev.vector(&[3i32, 0, 2])?;
    /// assert_eq!(counts.cumsum()?.to_vec()?, [3i64, 3, 5]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cumsum(&self) -> Result<Vector<T::Sum>> {
        // SAFETY: the scan writes every element.
        let mut sums = unsafe { Array::uninit("cumsum", self.device(), &[self.size()]) }?;
        self.cumsum_into(&mut sums).map(|()| sums)
    }

    /// As [`cumsum`](Self::cumsum), into an existing vector.
    ///
    /// # Errors
    /// If `out` has another number of elements.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1i32, 2, 3, 4])?;
    /// let mut out = dev.zeros([4])?;
    /// m.cumsum_into(&mut out)?;
    /// assert_eq!(out.to_vec()?, [1, 3, 6, 10]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cumsum_into(&self, out: &mut ArrayRef<T::Sum, Rank<1>>) -> Result<()> {
        out.require_output("cumsum_into", self.device(), &[self.size()])?;
        self.queue_cumsum(Route::Lines(Lines::flattened(self.layout(), out.layout())), out)
    }

    /// The cumulative sums along `axis`, as [`cumsum`](Self::cumsum) makes them. Does not wait.
    ///
    /// # Errors
    /// If there is no such axis.
    ///
    /// ```
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1.0, 2.0, 3.0, 4.0])?;
    /// assert_eq!(m.cumsum_axis(warpmat::Axis(0))?.to_vec()?, [1.0, 2.0, 4.0, 6.0]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cumsum_axis(&self, axis: Axis) -> Result<Array<T::Sum, R>> {
        self.layout().axis("cumsum_axis", axis)?;
        // SAFETY: the scan writes every element.
        let mut sums = unsafe { Array::uninit("cumsum_axis", self.device(), self.shape()) }?;
        self.cumsum_axis_into(axis, &mut sums).map(|()| sums)
    }

    /// As [`cumsum_axis`](Self::cumsum_axis), into an existing array.
    ///
    /// # Errors
    /// If there is no such axis, or `out` has another shape.
    ///
    /// ```
    /// # use warpmat::Axis;
    /// # let dev = warpmat::Device::from_env()?;
    /// let m = dev.matrix([2, 2], &[1i32, 2, 3, 4])?;
    /// let mut out = dev.zeros([2, 2])?;
    /// m.cumsum_axis_into(Axis(1), &mut out)?;
    /// assert_eq!(out.to_vec()?, [1, 3, 3, 7]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn cumsum_axis_into<Q>(&self, axis: Axis, out: &mut ArrayRef<T::Sum, Q>) -> Result<()> {
        let axis = self.layout().axis("cumsum_axis_into", axis)?;
        out.require_output("cumsum_axis_into", self.device(), self.shape())?;
        self.queue_cumsum(Route::along(self.device(), self.layout(), out.layout(), axis), out)
    }

    /// `route` must be planned for these two arrays.
    fn queue_cumsum<Q>(&self, route: Route, out: &mut ArrayRef<T::Sum, Q>) -> Result<()> {
        // SAFETY: the route is over these two arrays, which the borrows keep apart.
        unsafe { route.sum::<T::Numeric>(self.device(), self.data().cast(), out.data_mut().cast()) }
    }
}

/// Where each of a row of segments starts, and then where the last one ends: a zero, followed by
/// the cumulative sum of the integer or `bool` `counts`. Does not wait.
pub(crate) fn offsets_from_counts<T: Element, R>(counts: &ArrayRef<T, R>) -> Result<Vector<i64>> {
    assert!(!T::IS_FLOAT, "counts are whole numbers");
    let (device, len) = (counts.device(), counts.size());
    // SAFETY: the fill writes the first element, and the scan all others.
    let mut offsets: Vector<i64> = unsafe { Array::uninit("offsets", device, &[len + 1]) }?;
    offsets.buffer().fill(0, size_of::<i64>(), 0)?;
    let route =
        Route::Lines(Lines::flattened(counts.layout(), &offsets.layout().narrowed(0, 1, len)));
    // SAFETY: the route is over the counts and the offsets but the first; sums have 64 bits.
    unsafe {
        route.sum::<T::Numeric>(device, counts.data().cast(), offsets.data_mut().at(1).cast())
    }?;
    Ok(offsets)
}

/// The way through an input and an output that keeps neighbouring threads on neighbouring memory.
enum Route {
    Lines(Lines),
    Strips(Strips),
}

impl Route {
    fn along(device: &Device, input: &Layout, output: &Layout, axis: usize) -> Self {
        match Strips::side_by_side(input, output, axis, device.limits()) {
            Some(strips) => Self::Strips(strips),
            None => Self::Lines(Lines::along(input, output, axis)),
        }
    }

    /// # Safety
    /// The pointers must be those of the arrays that were planned for.
    unsafe fn sum<T: Summand>(
        &self,
        device: &Device,
        input: Global<T>,
        output: GlobalMut<T::Sum>,
    ) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe {
            match self {
                Self::Lines(lines) => lines.sum(device, input, output),
                Self::Strips(strips) => strips.sum(device, input, output),
            }
        }
    }
}
