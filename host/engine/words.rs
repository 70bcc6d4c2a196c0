//! Kernels that only move data go by words: unsigned integers of 1, 2, 4 or 8 bytes. An element of any
//! other size is moved as several of them.

use crate::{Array, ArrayRef, Axis, Element, Rank, Result, Storable, ix};

/// The size of the largest word that an element of this size is made of.
pub(super) const fn word_bytes(element_bytes: usize) -> usize {
    1 << (element_bytes | size_of::<u64>()).trailing_zeros()
}

/// Evaluates an expression with `W` as that word. Only the branch that is taken is compiled.
macro_rules! with_word {
    (@ $element:ty, $alias:ident, $body:expr, $($word:ty),*) => {
        $(if const { $crate::engine::words::word_bytes(size_of::<$element>()) == size_of::<$word>() } {
            type $alias = $word;
            $body
        } else)* {
            unreachable!("every size is a multiple of one")
        }
    };
    ($element:ty, $alias:ident => $body:expr) => {
        with_word!(@ $element, $alias, $body, u8, u16, u32, u64)
    };
}
pub(super) use with_word;

/// The bytes of a piece or an element, by which such kernels are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Width {
    One,
    Two,
    Four,
    Eight,
    Sixteen,
}

impl Width {
    pub fn of(bytes: usize) -> Self {
        match bytes {
            1 => Self::One,
            2 => Self::Two,
            4 => Self::Four,
            8 => Self::Eight,
            16 => Self::Sixteen,
            _ => unreachable!("no kernel moves pieces of {bytes} bytes"),
        }
    }
}

/// Makes a new array of some elements of another, with a filler in the places that get none.
pub(super) trait Rearrangement {
    /// # Safety
    /// The source must be as its maker says.
    unsafe fn of_words<W: Element>(&self, source: &ArrayRef<W>, filler: W) -> Result<Array<W>>;

    /// Elements of several words follow their positions.
    ///
    /// # Safety
    /// As for [`of_words`](Self::of_words).
    unsafe fn of<T: Storable, R, Q: crate::RankMarker>(
        &self,
        source: &ArrayRef<T, R>,
        filler: T,
    ) -> Result<Array<T, Q>> {
        let (source, device) = (source.any_rank(), source.device());
        if const { word_bytes(size_of::<T>()) == size_of::<T>() } {
            // SAFETY: as the caller promises.
            return with_word!(T, W => unsafe {
                self.of_words::<W>(source.retyped(), bytemuck::cast(filler))?.into_retyped().into_rank()
            });
        }
        let len = source.size();
        let positions = device.arange(0, len as u64, 1)?.into_shape(source.shape())?;
        // SAFETY: the positions have the shape of the source.
        let origins = unsafe { self.of_words(&positions, len as u64) }?.into_indices_for(len + 1);
        let pool = Array::<T, Rank<1>>::written_by("a move", device, &[len + 1], |pool| {
            let (mut elements, mut last) = pool.split_at_mut(Axis(0), len)?;
            elements.reshape_mut(source.shape())?.copy_from(source)?;
            last.fill(filler)
        })?;
        pool.gather(ix![&origins])?.into_rank()
    }
}
