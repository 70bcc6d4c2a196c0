//! Copies between arrays.

use warpmat_kernels::copy::strided::{ITEMS, THREADS, copy_strided};

use crate::layout::Walk;
use crate::{Array, ArrayRef, Element, Result};

impl<T: Element, R> ArrayRef<T, R> {
    /// A contiguous copy.
    pub fn try_clone(&self) -> Result<Array<T, R>> {
        // SAFETY: the copy writes every element.
        let mut copy = unsafe { Array::uninit("try_clone", self.device(), self.shape()) }?;
        copy.copy_from(self)?;
        Ok(copy)
    }

    /// Overwrites this array with `source`, broadcast to its shape.
    pub fn copy_from<Q>(&mut self, source: &ArrayRef<T, Q>) -> Result<()> {
        self.device().require_same("copy_from", source.device())?;
        let from = source.layout().broadcast("copy_from", self.shape())?;
        let walk = Walk::new([self.layout(), &from]);
        let blocks = walk.size().div_ceil(THREADS as usize * ITEMS);
        let arguments =
            (self.data_mut().cast(), source.data().cast(), walk.indexer(), walk.size() as u64);
        // SAFETY: the walk is over these two arrays, which the borrows keep apart.
        unsafe { self.device().launch(copy_strided::<T::Word>::kernel(), blocks, arguments) }
    }
}
