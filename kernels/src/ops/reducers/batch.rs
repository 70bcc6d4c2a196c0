//! The few elements that a thread folds at once.

use core::hint::select_unpredictable;

use crate::Value;
use crate::array::from_fn;

/// Up to 32 elements in registers. Work that is done once a batch costs little per element.
#[derive(Clone, Copy, Debug)]
pub struct Batch<T, const N: usize> {
    /// Absent slots may hold any value.
    pub items: [T; N],
    /// Bit `i` says whether slot `i` counts. If it is a constant, the tests cost nothing.
    pub present: u32,
}

impl<T: Copy, const N: usize> Batch<T, N> {
    /// Every slot counts.
    #[inline]
    pub fn full(items: [T; N]) -> Self {
        Self::leading(items, N as u32)
    }

    /// The first `count` slots count, at most `N`.
    #[inline]
    pub fn leading(items: [T; N], count: u32) -> Self {
        Self { items, present: ((1u64 << count) - 1) as u32 }
    }

    #[inline]
    pub fn has(&self, slot: usize) -> bool {
        self.present & (1 << slot) != 0
    }

    #[inline]
    pub fn count(&self) -> u32 {
        self.present.count_ones()
    }

    /// The first element, or any value if there is none.
    #[inline]
    pub fn first(&self) -> T {
        let mut first = self.items[N - 1];
        for slot in (0..N - 1).rev() {
            // An `if` would choose among addresses, and so put the batch in local memory.
            first = select_unpredictable(self.has(slot), self.items[slot], first);
        }
        first
    }

    #[inline]
    pub fn map<U: Copy>(&self, change: impl Fn(T) -> U) -> Batch<U, N> {
        let items = from_fn(|slot| change(self.items[slot]));
        Batch { items, present: self.present }
    }

    /// A full batch, with `filler` in the absent slots.
    #[inline]
    pub fn padded(&self, filler: T) -> Self {
        Self::full(from_fn(|slot| select_unpredictable(self.has(slot), self.items[slot], filler)))
    }

    /// Only the elements that pass `test`.
    #[inline]
    pub fn filter(&self, test: impl Fn(T) -> bool) -> Self {
        let mut passed = 0;
        for slot in 0..N {
            passed |= u32::from(test(self.items[slot])) << slot;
        }
        Self { items: self.items, present: self.present & passed }
    }

    /// Folds the elements one by one, in order.
    #[inline]
    pub fn fold<U: Copy>(&self, mut state: U, step: impl Fn(U, T) -> U) -> U {
        for slot in 0..N {
            if self.has(slot) {
                state = step(state, self.items[slot]);
            }
        }
        state
    }

    /// Combines `term` of each element in a balanced tree, in order, which keeps rounding errors
    /// and chains of dependent instructions short.
    #[inline]
    pub fn tree<U: Copy>(&self, neutral: U, term: impl Fn(T) -> U, join: impl Fn(U, U) -> U) -> U {
        let leaf = |slot| if self.has(slot) { term(self.items[slot]) } else { neutral };
        let mut nodes: [U; N] = from_fn(leaf);
        for level in 0..N.next_power_of_two().ilog2() {
            for left in 0..N {
                if left % (2 << level) == 0 && left + (1 << level) < N {
                    nodes[left] = join(nodes[left], nodes[left + (1 << level)]);
                }
            }
        }
        nodes[0]
    }

    /// The sum of `term` of each element.
    #[inline]
    pub fn sum<U: Value>(&self, term: impl Fn(T) -> U) -> U {
        self.tree(U::ZERO, term, U::plus)
    }
}
