//! Choosing a pivot: the largest magnitude, and among equals the topmost row.

use warpmat_std::prelude::*;

use crate::{Field, Real, Scalar, Value};

/// A row's claim to be the pivot. Claims compare word by word, and NaN beats every number.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Claim {
    pub words: [u32; Self::WORDS],
    /// Where the claimant keeps the row.
    pub slot: u32,
}

impl Claim {
    pub const WORDS: usize = 3;
    /// Loses to every row.
    pub const NONE: Self = Self { words: [0; Self::WORDS], slot: u32::MAX };

    pub fn new<T: Field>(value: T, position: u32, slot: u32) -> Self {
        let (re, im) = value.parts();
        // LAPACK's measure of a complex pivot.
        let size = if T::IS_COMPLEX { re.abs() + im.abs() } else { re };
        // A set sign bit hides the sign, and lifts the claim above `NONE`.
        let bits = size.cast::<f64>().to_bits() | 1 << 63;
        Self { words: [(bits >> 32) as u32, bits as u32, !position], slot }
    }

    pub fn is_none(self) -> bool {
        self.words[0] == 0
    }

    pub fn position(self) -> u32 {
        !self.words[2]
    }

    pub fn better(self, other: Self) -> Self {
        let magnitude = |[high, low, _]: [u32; 3]| u64::from(high) << 32 | u64::from(low);
        let (own, theirs) = (magnitude(self.words), magnitude(other.words));
        let loses = theirs > own || (theirs == own && other.words[2] > self.words[2]);
        // Word by word, since a choice between whole claims goes through local memory.
        let pick = |own, theirs| if loses { theirs } else { own };
        let words = core::array::from_fn(|word| pick(self.words[word], other.words[word]));
        Self { words, slot: pick(self.slot, other.slot) }
    }

    /// The lane with the warp's best claim. The first word nearly always decides.
    ///
    /// # Safety
    /// The warp must call it.
    pub unsafe fn best_lane(self) -> u32 {
        let (mut is_in, mut lanes) = (true, u32::MAX);
        for word in 0..Self::WORDS {
            if lanes.count_ones() > 1 {
                let best = warp::max(if is_in { self.words[word] } else { 0 });
                is_in &= self.words[word] == best;
                lanes = if best == 0 && word == 0 { 1 } else { warp::ballot(is_in) };
            }
        }
        lanes.trailing_zeros()
    }
}

/// Combines the values of each `width` neighbouring lanes, a power of two, and gives them all the
/// result. The order of the operands must not matter.
///
/// # Safety
/// The warp must call it.
pub unsafe fn across_team<V: Copy>(mut value: V, width: u32, combine: impl Fn(V, V) -> V) -> V {
    for step in 0..WARP_SIZE.ilog2() {
        if 1 << step < width {
            value = combine(value, warp::shuffle_xor(value, 1 << step));
        }
    }
    value
}

/// Whether elimination can divide by it.
pub fn is_usable<T: Field>(pivot: T) -> bool {
    pivot.largest_part() > Value::ZERO
}

/// The element of L. Below a zero pivot all is zero, and stays so.
pub fn multiplier<T: Field>(value: T, pivot: T) -> T {
    value.over(if pivot == T::ZERO { T::ONE } else { pivot })
}

/// Where the row at `position` is once rows `first` and `second` have changed places.
pub fn interchanged(position: u32, first: u32, second: u32) -> u32 {
    match position {
        _ if position == first => second,
        _ if position == second => first,
        _ => position,
    }
}
