//! Batcher's merge exchange, which sorts a thread's keys by a fixed list of comparisons.

use super::ITEMS;

/// Enough for any number of keys that a thread holds.
const ROOM: usize = 128;

/// The pairs of places to put in order, and how many there are.
const LIST: ([[usize; 2]; ROOM], usize) = {
    let (mut pairs, mut len) = ([[0; 2]; ROOM], 0);
    let top = ITEMS.next_power_of_two() / 2;
    let mut bit = top;
    while bit > 0 {
        let (mut reach, mut distance, mut side) = (top, bit, 0);
        while distance > 0 {
            let mut first = 0;
            while first + distance < ITEMS {
                if first & bit == side {
                    pairs[len] = [first, first + distance];
                    len += 1;
                }
                first += 1;
            }
            (distance, reach, side) = (reach - bit, reach / 2, bit);
        }
        bit /= 2;
    }
    (pairs, len)
};

#[inline(always)]
pub(super) fn sort<T: Copy>(items: &mut [T; ITEMS], ordered: impl Fn(T, T) -> (T, T)) {
    let pairs = &const { LIST.0 };
    for step in 0..LIST.1 {
        let [first, second] = pairs[step];
        (items[first], items[second]) = ordered(items[first], items[second]);
    }
}
