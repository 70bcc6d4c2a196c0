//! Numbers that one block hands to others, with no flag and no fence: a reader polls the number itself.
//!
//! Each part of a number travels in one atomic word, as the complement of its bits as an `f64`. A word
//! of zero is empty. It would stand for one of the NaNs, which is sent as another.

use core::marker::PhantomData;

use warpmat_std::prelude::*;

use crate::array::from_fn;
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
    pub(crate) fn after(self, boxes: i64) -> Self {
        Self::new(self.words.at(boxes * Self::WORDS as i64))
    }

    /// # Safety
    /// The box must exist.
    pub(crate) unsafe fn post(self, index: i64, number: T) {
        let parts = [number.parts().0, number.parts().1];
        for i in 0..Self::WORDS {
            self.after(index).words.store_relaxed(i, (!parts[i].cast::<f64>().to_bits()).max(1));
        }
    }

    /// # Safety
    /// The boxes must exist, and running blocks fill them.
    pub(crate) unsafe fn wait_for<const N: usize>(self, indices: [i64; N]) -> [T; N] {
        let letters = thread::spin_until(|| {
            let letters: [[u64; 2]; N] = from_fn(|i| {
                let words = self.after(indices[i]).words;
                let real = words.load_relaxed(0);
                [real, if T::IS_COMPLEX { words.load_relaxed(1) } else { real }]
            });
            (0..N)
                .fold(true, |all, i| all & (letters[i][0] != 0) & (letters[i][1] != 0))
                .then_some(letters)
        });
        let part = |word: u64| f64::from_bits(!word).cast();
        from_fn(|i| T::from_parts(part(letters[i][0]), part(letters[i][1])))
    }
}
