//! Reads an index array of any of the four types, and checks what it reads.

use warpmat_std::prelude::*;

use super::{Offender, Verdict};

/// An array of `i32`, `i64`, `u32` or `u64`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Indices {
    pub data: Global<u8>,
    /// Whether an index has 8 bytes rather than 4.
    pub is_wide: bool,
    pub is_signed: bool,
}

impl Indices {
    /// The bits of the indices at `offsets`, widened by their sign.
    ///
    /// # Safety
    /// The offsets must lie in the array.
    pub(super) unsafe fn load<const N: usize>(&self, offsets: [i64; N]) -> [u64; N] {
        if self.is_wide {
            return offsets.map(|offset| self.data.cast().load(offset));
        }
        let narrow: [u32; N] = offsets.map(|offset| self.data.cast().load(offset));
        narrow.map(|index| if self.is_signed { index as i32 as u64 } else { index.into() })
    }
}

/// An index array, and the length of the axis that it indexes.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Lookup {
    pub indices: Indices,
    pub axis_len: u64,
    pub verdict: Verdict,
    /// Its number among the call's index arrays.
    pub array: u32,
}

impl Lookup {
    /// The positions on the axis that the indices at `offsets` name. One that is out of range is
    /// reported under its `order`, which must not fall from item to item, and gives position 0.
    ///
    /// # Safety
    /// The offsets must lie in the array, and the verdict have its words or be none.
    pub unsafe fn positions<const N: usize>(
        &self,
        offsets: [i64; N],
        order: impl Fn(usize) -> u64,
    ) -> [u64; N] {
        let indices = self.indices.load(offsets);
        let (mut positions, mut first_bad) = ([0; N], None);
        for item in (0..N).rev() {
            let index = indices[item];
            let is_from_back = self.indices.is_signed && (index as i64) < 0;
            let position = if is_from_back { index.wrapping_add(self.axis_len) } else { index };
            if position < self.axis_len {
                positions[item] = position;
            } else {
                first_bad = Some((index, item));
            }
        }
        if let Some((index, item)) = first_bad {
            self.verdict.report(Offender { array: self.array, index }, order(item));
        }
        positions
    }
}
