//! Finds the rank at a position by bisection: a team counts its ranks up to a pivot, and halves the range.
//!
//! That ends once a pivot parts the position from the next. Now and then the range snaps to the ranks that are
//! in it, so ties and gaps cost few steps.

use warpmat_std::prelude::*;

use crate::algorithms::sort::Key;

const STEPS_PER_SNAP: u32 = 8;

/// Ranks that a team shares out: a power of two of neighbouring lanes, or else the whole block.
///
/// # Safety
/// The warp must make each call, and the block if that is the team.
pub(super) trait Ranks<K: Key> {
    fn lanes(&self) -> u32;

    /// Over this thread's ranks, and any number of the highest.
    ///
    /// # Safety
    /// See the trait.
    unsafe fn fold<S: Copy>(&self, start: S, step: impl Fn(S, K) -> S) -> S;

    /// # Safety
    /// See the trait.
    #[inline(always)]
    unsafe fn of_team<S: Copy>(&self, mut own: S, neutral: S, join: impl Fn(S, S) -> S) -> S {
        if self.lanes() > WARP_SIZE {
            return block::reduce(own, neutral, join);
        }
        for step in 0..WARP_SIZE.ilog2() {
            if 1 << step < self.lanes() {
                own = join(own, warp::shuffle_xor(own, 1 << step));
            }
        }
        own
    }

    /// How many are at most `pivot`, which is not the highest.
    ///
    /// # Safety
    /// See the trait.
    #[inline(always)]
    unsafe fn count_to(&self, pivot: K) -> u32 {
        self.of_team(self.fold(0, |count, rank| count + u32::from(rank <= pivot)), 0, |a, b| a + b)
    }

    /// How many lack the highest rank.
    ///
    /// # Safety
    /// See the trait.
    #[inline(always)]
    unsafe fn lesser(&self) -> u32 {
        self.count_to(K::NEXT_TO_HIGHEST)
    }

    /// The least from `low` on, and the greatest up to `high`.
    ///
    /// # Safety
    /// See the trait.
    #[inline(always)]
    unsafe fn snapped(&self, low: K, high: K) -> [K; 2] {
        // The distance of a rank on the wrong side wraps, to more than these.
        let widest = [K::HIGHEST.minus(low), high];
        let nearer = |a: [K; 2], b: [K; 2]| [a[0].least(b[0]), a[1].least(b[1])];
        let own = self.fold(widest, |gaps, rank| nearer(gaps, [rank.minus(low), high.minus(rank)]));
        let gaps = self.of_team(own, widest, nearer);
        [low.plus(gaps[0]), high.minus(gaps[1])]
    }

    /// Those at `index` and at the next in sorted order, given how many are [`lesser`](Self::lesser).
    ///
    /// # Safety
    /// See the trait.
    #[inline(always)]
    unsafe fn pair_at(&self, index: u32, lesser: u32) -> [K; 2] {
        let (mut low, mut high, mut to_high, mut step) = (K::ZERO, K::NEXT_TO_HIGHEST, lesser, 0);
        loop {
            let is_open = low < high && to_high > index + 1;
            if !warp::any(is_open) {
                break;
            }
            let range =
                if step % STEPS_PER_SNAP == 0 { self.snapped(low, high) } else { [low, high] };
            let pivot = range[0].halfway(range[1]);
            let count = self.count_to(pivot);
            if is_open && count > index {
                (low, high, to_high) = (range[0], pivot, count);
            } else if is_open {
                (low, high) = (pivot.plus(K::ONE), range[1]);
            }
            step += 1;
        }
        let [next, found] = self.snapped(high.plus(K::ONE), high);
        match to_high.saturating_sub(index) {
            0 => [K::HIGHEST; 2],
            1 => [found, next],
            _ => [found; 2],
        }
    }
}
