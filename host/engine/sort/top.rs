//! The first few keys of each even line, with no sort of the rest.

use warpmat_kernels::algorithms::sort::chunks::{
    CHUNKS, Chunks, ITEMS, THREADS, copy_chunks, rank_chunks, trace_back,
};
use warpmat_kernels::algorithms::sort::short::LONGEST;
use warpmat_kernels::algorithms::sort::{Encoding, Key};
use warpmat_std::Divisor;

use super::{LineSort, Outputs};
use crate::engine::Shipped;
use crate::engine::lines::Division;
use crate::{Array, ArrayRef, Direction, Number, Rank, Result, Storable, Vector, ix};

// Tuned on an H100.
/// Longer chunks would leave too few warps.
const MOST_BITS: u32 = 9;
/// A line that is no longer than this is sorted about as soon as it is read.
const TINY: usize = 64;
/// With no more keys than this for each multiprocessor, launches are most of the cost.
const FEW_KEYS: usize = 8 << 10;

/// Chunks have 2 to this power of keys, which makes the two lines that are left about as long. `None` if sorting is quicker.
fn chunk_bits([count, len, head]: [usize; 3], multiprocessors: usize) -> Option<u32> {
    let bits = (2 * len / head).ilog2().min(2 * MOST_BITS) / 2;
    let (longest, left) = (LONGEST as usize, len.div_ceil(1 << bits).max(head << bits));
    let pays = count * len > FEW_KEYS * multiprocessors || (len > longest && left <= longest);
    (1 << bits >= ITEMS && len > TINY && pays).then_some(bits)
}

impl<K: Number + Key> LineSort<'_, K> {
    /// The first `head` sorted keys of each line, and their places. The lines must be even, and have that many.
    pub fn top(&self, head: usize) -> Result<(Vector<K>, Vector<i64>)> {
        let Division::Even { count, len } = self.division else {
            unreachable!("segments are sorted whole")
        };
        let device = self.keys.device();
        if count * head == 0 {
            return Ok((device.zeros([0])?, device.zeros([0])?));
        }
        if let Some(bits) = chunk_bits([count, len, head], device.limits().multiprocessors) {
            let chunks =
                Chunks { keys: self.keys.data(), encoding: self.encoding, len: len as u64, bits };
            return self.top_by_chunks(chunks, head);
        }
        if !self.has_long_lines() {
            return self.run(Outputs::first(head));
        }
        let (keys, order) = self.keys_and_order()?;
        Ok((heads(keys, count, head)?, heads(order, count, head)?))
    }

    /// As many lines as these, of other keys.
    fn of<'b>(&self, keys: &'b ArrayRef<K, Rank<1>>, encoding: Encoding<K>) -> LineSort<'b, K> {
        let count = self.division.count();
        LineSort {
            op: self.op,
            keys,
            division: Division::Even { count, len: keys.size() / count },
            encoding,
        }
    }

    /// In the order in which they lie.
    fn best_chunks(&self, chunks: Chunks<K>, head: usize) -> Result<Vector<u64>> {
        let (device, count) = (self.keys.device(), self.division.count());
        let per_line = chunks.len.div_ceil(1 << chunks.bits);
        let all = count * per_line as usize;
        let blocks = all.div_ceil((THREADS / chunks.lanes()) as usize * CHUNKS);
        // SAFETY: the chunks are those of these lines, and each has its lanes.
        let ranks = unsafe {
            let mut ranks: Vector<K> = Array::uninit(self.op, device, &[all])?;
            let arguments = (ranks.data_mut(), chunks, Divisor::new(per_line), all as u64);
            device.launch(rank_chunks::<K>::kernel(), blocks, arguments).map(|()| ranks)?
        };
        let (_, best) = self.of(&ranks, Encoding::of_ranks()).top(head)?;
        LineSort::new(self.op, &best, &Division::Even { count, len: head }, Direction::Ascending)?
            .keys()
    }

    fn top_by_chunks(&self, chunks: Chunks<K>, head: usize) -> Result<(Vector<K>, Vector<i64>)> {
        let (device, chosen) = (self.keys.device(), self.best_chunks(chunks, head)?);
        let (per_line, copied) = (Divisor::new(head as u64), chosen.size() << chunks.bits);
        // SAFETY: a line has `head` chosen chunks, and the positions lie among their copies. What fills up the last
        // chunk comes after at least that many keys, so none of it is among them.
        unsafe {
            let mut copies: Vector<K> = Array::uninit(self.op, device, &[copied])?;
            let arguments = (copies.data_mut(), chunks, chosen.data(), per_line, copied as u64);
            device.launch(
                copy_chunks::<K>::kernel(),
                copied.div_ceil(THREADS as usize * ITEMS),
                arguments,
            )?;
            let (keys, mut positions) = self.of(&copies, self.encoding).top(head)?;
            let arguments = (
                positions.data_mut().cast(),
                chosen.data(),
                chunks.bits,
                per_line,
                keys.size() as u64,
            );
            device.launch(
                trace_back::kernel(),
                keys.size().div_ceil(THREADS as usize),
                arguments,
            )?;
            Ok((keys, positions))
        }
    }
}

fn heads<T: Storable>(lines: Vector<T>, count: usize, head: usize) -> Result<Vector<T>> {
    if lines.size() == count * head {
        return Ok(lines);
    }
    let rows = lines.reshape([count, lines.size() / count])?;
    rows.slice(ix![.., ..head])?.try_clone()?.into_shape([count * head])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_always_leave_shorter_lines_with_enough_keys() {
        for len in (0..32).flat_map(|bit| [1 << bit, (3 << bit) / 2 + 1]) {
            for head in [1, 2, 7, len / 9, len / 8, len / 2, len]
                .into_iter()
                .filter(|it| (1..=len).contains(it))
            {
                if let Some(bits) = chunk_bits([1 << 20, len, head], 1) {
                    assert!(len >> bits >= head && head << bits <= len / 2, "{head} of {len}");
                }
            }
        }
    }
}
