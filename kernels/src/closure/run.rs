//! Loads and stores of a few elements of one array.

use warpmat_std::__private::opaque_address;
use warpmat_std::GlobalMut;
use warpmat_std::memory::{Ptr, Space};

use super::{Access, Variant};
use crate::array::from_fn;

/// An offset in two parts. Once the variant is known `own` is often a constant, and then an access needs
/// no arithmetic.
#[derive(Clone, Copy)]
pub struct Offset {
    pub shared: i64,
    pub own: i64,
}

impl Offset {
    #[inline(always)]
    pub fn alone(offset: i64) -> Self {
        Self { shared: offset, own: 0 }
    }
}

/// Some elements of one lane.
#[derive(Clone, Copy)]
pub struct Run<F> {
    pub variant: Variant,
    pub lane: usize,
    /// Whether they are aligned for one access, if they are adjacent.
    pub is_packed: bool,
    /// That of each.
    pub offset: F,
}

impl<F: Fn(usize) -> Offset> Run<F> {
    #[inline(always)]
    pub fn offset(&self, i: usize) -> i64 {
        let Offset { shared, own } = (self.offset)(i);
        shared + own
    }

    #[inline(always)]
    fn at<T, S: Space<Address = u64>>(&self, array: Ptr<T, S>, i: usize) -> Ptr<T, S> {
        let Offset { shared, own } = (self.offset)(i);
        Ptr::from_address(opaque_address(array.at(shared).address())).at(own)
    }

    #[inline(always)]
    fn is_one_access(&self) -> bool {
        self.is_packed & self.variant.is(self.lane, Access::Adjacent)
    }

    /// # Safety
    /// They must lie in `array`.
    #[inline(always)]
    pub unsafe fn load<T: Copy, S: Space<Address = u64>, const LEN: usize>(
        &self,
        array: Ptr<T, S>,
    ) -> [T; LEN] {
        // An element is aligned to its own size, as far as that is a power of two.
        let one = |i: usize| self.at(array, i).load_array::<1>(0)[0];
        if LEN == 1 || self.variant.is(self.lane, Access::Repeated) {
            [one(0); LEN]
        } else if self.is_one_access() {
            self.at(array, 0).load_array(0)
        } else {
            from_fn(one)
        }
    }

    /// Stores the first `count` values, which are all if the run is packed.
    ///
    /// # Safety
    /// They must lie in `array`, and be this thread's own.
    #[inline(always)]
    pub unsafe fn store<T: Copy, const LEN: usize>(
        &self,
        array: GlobalMut<T>,
        values: [T; LEN],
        count: u32,
    ) {
        if LEN > 1 && self.is_one_access() {
            return self.at(array, 0).store_array(0, values);
        }
        for i in 0..LEN {
            if (i as u32) < count {
                self.at(array, i).store_array(0, [values[i]]);
            }
        }
    }
}
