//! Writes to what an index selects.

use warpmat_kernels::Scalar;

use crate::engine::index::Update;
use crate::engine::map::Argument;
use crate::{ArrayRef, Deferred, Dtype, Element, Ix, Operand, Primitive, Result, Storable};

impl<T: Storable, R> ArrayRef<T, R> {
    /// Overwrites the elements that [`gather`](Self::gather) would read with `values`, a scalar or an
    /// array that broadcasts to the shape it would give: NumPy's `a[index] = values`.
    ///
    /// Where the index names an element several times, the last in row-major order wins. Waits
    /// when `gather` does. It sorts the indices, up to 2^25 at a time, with about 20 bytes of
    /// scratch for each.
    ///
    /// # Errors
    /// As [`gather`](Self::gather), or if `values` do not broadcast. Nothing is then written.
    ///
    /// ```
    /// # use warpmat::ix;
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut v = dev.vector(&[0, 0, 0])?;
    /// v.scatter(ix![&[2, 0, 2]], &dev.vector(&[5, 6, 7])?)?;
    /// assert_eq!(v.to_vec()?, [6, 0, 7]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn scatter<K>(&mut self, index: Ix<'_, K>, values: impl Operand<T>) -> Result<()> {
        self.scatter_deferred(index, values)?.wait()
    }

    /// As [`scatter`](Self::scatter), but leaves the verdict on device indices for later. If it is
    /// bad, nothing is written. Waits only for a mask on the device.
    ///
    /// # Errors
    /// All others of [`scatter`](Self::scatter).
    ///
    /// ```
    /// # use warpmat::ix;
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut v = dev.vector(&[10, 20, 30])?;
    /// v.scatter_deferred(ix![&dev.vector(&[2, 0])?], 7)?.check()?;
    /// assert_eq!(v.to_vec()?, [7, 20, 7]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn scatter_deferred<K>(
        &mut self,
        index: Ix<'_, K>,
        values: impl Operand<T>,
    ) -> Result<Deferred<()>> {
        self.update("scatter", &index.items, values.argument(), Update::Overwrite)
    }
}

impl<T: Primitive, R> ArrayRef<T, R> {
    /// As [`scatter`](Self::scatter), but adds: NumPy's `add.at`. An element that is named several
    /// times gets all its values. The sums are as accurate as any other, and repeat exactly. An
    /// array of narrow floats passes through a copy as `f32`, so that each sum is rounded once.
    ///
    /// # Errors
    /// As [`scatter`](Self::scatter).
    ///
    /// ```
    /// # use warpmat::ix;
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut histogram = dev.vector(&[0, 0, 0])?;
    /// histogram.scatter_add(ix![&dev.vector(&[2, 0, 2])?], 1)?;
    /// assert_eq!(histogram.to_vec()?, [1, 0, 2]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn scatter_add<K>(&mut self, index: Ix<'_, K>, values: impl Operand<T>) -> Result<()> {
        self.scatter_add_deferred(index, values)?.wait()
    }

    /// As [`scatter_add`](Self::scatter_add), with the verdict left for later as by
    /// [`scatter_deferred`](Self::scatter_deferred).
    ///
    /// # Errors
    /// As [`scatter_deferred`](Self::scatter_deferred).
    ///
    /// ```
    /// # use warpmat::ix;
    /// # let dev = warpmat::Device::from_env()?;
    /// let mut v = dev.vector(&[10, 20, 30])?;
    /// v.scatter_add_deferred(ix![&dev.vector(&[2, 2])?], 1)?.check()?;
    /// assert_eq!(v.to_vec()?, [10, 20, 32]);
    /// # Ok::<(), warpmat::Error>(())
    /// ```
    pub fn scatter_add_deferred<K>(
        &mut self,
        index: Ix<'_, K>,
        values: impl Operand<T>,
    ) -> Result<Deferred<()>> {
        const OP: &str = "scatter_add";
        if const { !matches!(T::TYPE, Dtype::F16 | Dtype::Bf16) } {
            let update = Update::Add(T::Component::DTYPE);
            return self.update(OP, &index.items, values.argument(), update);
        }
        let narrow = self.retyped_mut::<T::Component>();
        let (mut sums, values) =
            (narrow.cast::<f32>()?, values.argument().retyped::<T::Component>());
        let terms = match values {
            Argument::Array(terms) => terms.cast()?,
            Argument::Scalar(term) => narrow.device().full(&[], term.cast())?,
            Argument::Output => unreachable!("no operand stands for the output"),
        };
        let verdict =
            sums.update(OP, &index.items, Argument::of(&terms), Update::Add(Dtype::F32))?;
        sums.copy_to_device(narrow).map(|()| verdict)
    }
}
