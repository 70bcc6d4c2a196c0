//! Finds codes for keys that are dense, or few.

use super::Codes;
use super::unique::sorted_runs;
use crate::segments::LinedUp;
use crate::{ArrayRef, Axis, Element, Rank, Result, SearchSide, Vector, ix};

// Tuned on an H100.
/// A range of integers is dense if there are so many rows for each, or if it is no longer than the shortest...
const ROWS_PER_CODE: usize = 4;
const SHORTEST_RANGE: usize = 1 << 12;
/// ...as long as its counts stay in the L2 cache.
const LONGEST_RANGE: usize = 1 << 21;
/// Keys are few if a sample of so many has no more than so many different ones.
const SAMPLE: usize = 8192;
const FEW: usize = 2048;
/// The sample may miss the keys of one row in so many.
const ROWS_PER_MISS: usize = 64;
/// Fewer rows than this are sooner sorted.
const ROWS_PER_MULTIPROCESSOR: usize = 2 * SAMPLE;

/// Codes in the order of the keys, not all of which need occur.
pub(super) struct Coding<'a, K> {
    pub codes: Codes<'a>,
    /// The key of each code.
    pub keys: Vector<K>,
}

impl<'a, K: Element> Coding<'a, K> {
    /// `None` if a sort is quicker. Waits.
    pub fn find(keys: &'a ArrayRef<K, Rank<1>>) -> Result<Option<Self>> {
        if const { !K::IS_FLOAT }
            && let Some((least, greatest)) = keys.extremes()?
        {
            let longest = (keys.size() / ROWS_PER_CODE).clamp(SHORTEST_RANGE, LONGEST_RANGE) as u64;
            // A range from zero needs no copy of the keys.
            let starts = (least >= K::ZERO).then_some(K::ZERO).into_iter().chain([least]);
            let mut spans =
                starts.map(|start| (start, greatest.cast::<u64>().wrapping_sub(start.cast())));
            if let Some((start, span)) = spans.find(|&(_, span)| span < longest) {
                return Self::of_range(keys, start, span as usize + 1).map(Some);
            }
        }
        let fewest = ROWS_PER_MULTIPROCESSOR * keys.device().limits().multiprocessors;
        if keys.size() < fewest { Ok(None) } else { Self::by_dictionary(keys) }
    }

    pub fn of_range(keys: &'a ArrayRef<K, Rank<1>>, start: K, len: usize) -> Result<Self> {
        let mut all = keys.device().arange(0, len as u64, 1)?;
        if start != K::ZERO {
            all.add_in_place(start.cast::<u64>())?;
        }
        Ok(Self { codes: Codes::of(LinedUp::flat(keys.view())?, start, len)?, keys: all.cast()? })
    }

    /// The keys of a sample, and any that it missed, are searched for each row's.
    fn by_dictionary(keys: &ArrayRef<K, Rank<1>>) -> Result<Option<Self>> {
        let (mut known, _) = sorted_runs(&*keys.slice(ix![..;(keys.size() / SAMPLE) | 1])?)?;
        if known.size() > FEW {
            return Ok(None);
        }
        let is_missed = known.lacks("Groups::new", keys)?;
        match is_missed.count_nonzero()? as usize {
            0 => {}
            misses if misses > keys.size() / ROWS_PER_MISS => return Ok(None),
            _ => {
                let missed = keys.gather(ix![&is_missed])?;
                (known, _) =
                    sorted_runs(&*keys.device().concatenate(&[&*known, &*missed], Axis(0))?)?;
            }
        }
        drop(is_missed);
        let places = known.searchsorted(keys, SearchSide::Left)?;
        Ok(Some(Self { codes: Codes::of(LinedUp::Owned(places), 0, known.size())?, keys: known }))
    }
}
