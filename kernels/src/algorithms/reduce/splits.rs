//! The blocks that share a tile, and the order in which their states are merged.
//!
//! The last block of each group to finish merges the group's states, and stores the result in place of the first. If
//! there are several groups, the last of those merges their results.

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Splits {
    pub count: u32,
    /// A group has 2 to this power of them, and there are no more groups than that.
    pub group_bits: u32,
}

/// The stored states that one block merges: those of every 2^`spacing_bits`th split from `first` on.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub first: u32,
    pub spacing_bits: u32,
    pub len: u32,
    /// Among those of its tile.
    pub counter: u32,
}

impl Splits {
    pub fn in_one_group(count: u32) -> Self {
        Self { count, group_bits: count.next_power_of_two().ilog2() }
    }

    /// With about as many groups as each has splits.
    pub fn in_groups(count: u32) -> Self {
        Self { count, group_bits: Self::in_one_group(count).group_bits.div_ceil(2) }
    }

    /// Those of a tile: one for the last merge, and after it one for each group that has an earlier.
    pub fn counters(self) -> usize {
        let groups = self.count.div_ceil(1 << self.group_bits) as usize;
        usize::from(self.count > 1) + if groups > 1 { groups } else { 0 }
    }

    /// Whether a state of up to 2^`bits` splits has them all.
    #[inline(always)]
    pub(super) fn are_within(self, bits: u32) -> bool {
        (self.count - 1) >> bits == 0
    }

    /// Where the state goes that has this `split`, and up to 2^`spacing_bits` in all.
    #[inline(always)]
    pub(super) fn group_of(self, split: u32, spacing_bits: u32) -> Group {
        let span_bits = spacing_bits + self.group_bits;
        let (number, is_last_merge) = (split >> span_bits, self.are_within(span_bits));
        let first = number << span_bits;
        let later = (self.count - 1 - first) >> spacing_bits;
        let len = (1 + later).min(1 << self.group_bits);
        Group { first, spacing_bits, len, counter: if is_last_merge { 0 } else { 1 + number } }
    }
}
