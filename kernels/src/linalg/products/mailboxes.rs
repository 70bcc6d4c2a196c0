//! Numbers that one block hands to others, with no flag and no fence: a reader polls the number itself.
//!
//! Each part of a number travels in one atomic word, as the complement of its bits as an `f64`. A word
//! of zero is empty. It would stand for one of the NaNs, which is sent as another.

use core::marker::PhantomData;

use warpmat_std::prelude::*;

use crate::{Field, Scalar};

/// A row of boxes, each of which is filled once.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Mailboxes<T> {
    words: GlobalMut<u64>,
    number: PhantomData<T>,
}

impl<T: Field> Mailboxes<T> {
    /// The words of one box.
    pub const WORDS: usize = if T::IS_COMPLEX { 2 } else { 1 };

    /// The `words` must be zero at launch.
    pub fn new(words: GlobalMut<u64>) -> Self {
        Self { words, number: PhantomData }
    }

    /// Those after the first `boxes`.
    pub(super) fn after(self, boxes: i64) -> Self {
        Self::new(self.words.at(boxes * Self::WORDS as i64))
    }

    /// # Safety
    /// The box must exist.
    pub(super) unsafe fn post(self, index: i64, number: T) {
        let parts = [number.parts().0, number.parts().1];
        for i in 0..Self::WORDS {
            self.after(index).words.store_relaxed(i, (!parts[i].cast::<f64>().to_bits()).max(1));
        }
    }

    /// # Safety
    /// The box must exist, and a running block fill it.
    pub(super) unsafe fn wait_for(self, index: i64) -> T {
        let words = self.after(index).words;
        let [real, imaginary] = thread::spin_until(|| {
            let real = words.load_relaxed(0);
            let imaginary = if T::IS_COMPLEX { words.load_relaxed(1) } else { real };
            (real != 0 && imaginary != 0).then_some([real, imaginary])
        });
        T::from_parts(f64::from_bits(!real).cast(), f64::from_bits(!imaginary).cast())
    }
}
