//! Cuts the elements along one reduced axis into batches.
//!
//! A line is a row of pieces: packs of 16 bytes, or single elements. Of `n` batches, number `b`
//! takes pieces `b`, `b + n`, `b + 2n` and so on. So threads with neighbouring batches read
//! neighbouring memory, and all batches are nearly equally full, whatever the length.

use super::{Batch, Reducer, Source};
use crate::indexer::advanced;

/// How the elements of a line are loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Access {
    /// One by one.
    Elements,
    /// One by one, and from memory that is all read, so that what follows them is fetched too. Not so for
    /// bytes, which have no register to spare.
    DenseElements,
    /// In packs: every line is contiguous, and starts and ends on their boundaries.
    Packs,
    /// In packs, with a first and a last batch for the elements on either side of them.
    PacksAndEdges,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Line<const W: usize> {
    pub access: Access,
    /// The batches before `first_short` hold `long` pieces, and the others `short`.
    long: u32,
    short: u32,
    first_short: i64,
    /// The batches of pieces, which leaves out the edges.
    inner_batches: i64,
    /// From one element to the next.
    pub strides: [i64; W],
    /// From the first piece of a batch to that of the next batch.
    batch_steps: [i64; W],
    /// From one piece of a batch to the next.
    piece_steps: [i64; W],
    /// The elements in pieces, and in the two edges together.
    inner_len: i64,
    edges_len: u32,
}

/// Where the elements of one batch are: `count` pieces, `steps` apart.
struct Stretch<const W: usize> {
    start: [i64; W],
    steps: [i64; W],
    count: u32,
    is_packed: bool,
}

impl<const W: usize> Line<W> {
    /// A line of `len` elements for a source with these [`Source::SLOTS`] and [`Source::PACK`].
    /// Unless `may_interleave`, each batch takes pieces that follow each other.
    pub fn new(
        (len, strides): (usize, [isize; W]),
        access: Access,
        (slots, pack): (usize, usize),
        may_interleave: bool,
    ) -> Self {
        let (piece, pieces) = match access {
            Access::Elements | Access::DenseElements => (1, len),
            Access::Packs => (pack, len / pack),
            // As many as fit wherever the line starts.
            Access::PacksAndEdges => (pack, (len + 1) / pack - 1),
        };
        let most = slots / piece;
        let batches = pieces.div_ceil(most).max(1);
        let (long, short, first_short, batch_step, piece_step) = if may_interleave {
            (pieces / batches + 1, pieces / batches, pieces % batches, 1, batches)
        } else {
            (most, pieces % most, pieces / most, most, 1)
        };
        let steps = |pieces: usize| strides.map(|stride| stride as i64 * (pieces * piece) as i64);
        Self {
            access,
            long: long as u32,
            short: short as u32,
            first_short: first_short as i64,
            inner_batches: batches as i64,
            strides: strides.map(|stride| stride as i64),
            batch_steps: steps(batch_step),
            piece_steps: steps(piece_step),
            inner_len: (pieces * piece) as i64,
            edges_len: (len - pieces * piece) as u32,
        }
    }

    /// The number of batches.
    pub fn batches(&self) -> usize {
        self.inner_batches as usize + if self.access == Access::PacksAndEdges { 2 } else { 0 }
    }

    #[inline]
    fn stretch(&self, source: impl Source<W>, mut start: [i64; W], mut number: i64) -> Stretch<W> {
        if self.access == Access::PacksAndEdges {
            let head = source.elements_before_pack(start);
            let edge =
                |start, count| Stretch { start, steps: self.strides, count, is_packed: false };
            if number == 0 {
                return edge(start, head);
            }
            (start, number) = (advanced(start, self.strides, head.into()), number - 1);
            if number == self.inner_batches {
                return edge(advanced(start, self.strides, self.inner_len), self.edges_len - head);
            }
        }
        Stretch {
            start: advanced(start, self.batch_steps, number),
            steps: self.piece_steps,
            count: if number < self.first_short { self.long } else { self.short },
            is_packed: matches!(self.access, Access::Packs | Access::PacksAndEdges),
        }
    }

    /// Folds batch `number` of the line at `start` into `state`.
    ///
    /// # Safety
    /// `source` must have such a line at `start`, and the line that many batches.
    #[inline]
    pub(super) unsafe fn fold<R: Reducer, S: Source<W, Item = R::Item>>(
        &self,
        reducer: &R,
        source: S,
        state: R::State,
        start: [i64; W],
        number: i64,
    ) -> R::State {
        let stretch = self.stretch(source, start, number);
        // An associated constant cannot be the length of an array.
        match S::SLOTS {
            4 => self.fold_slots::<R, S, 4>(reducer, source, state, stretch),
            8 => self.fold_slots::<R, S, 8>(reducer, source, state, stretch),
            16 => self.fold_slots::<R, S, 16>(reducer, source, state, stretch),
            _ => self.fold_slots::<R, S, 32>(reducer, source, state, stretch),
        }
    }

    /// # Safety
    /// The stretch must lie in `source`, and hold at most `N` elements.
    #[inline]
    unsafe fn fold_slots<R: Reducer, S: Source<W, Item = R::Item>, const N: usize>(
        &self,
        reducer: &R,
        source: S,
        state: R::State,
        Stretch { start, steps, count, is_packed }: Stretch<W>,
    ) -> R::State {
        let position = |piece: u32| {
            move |slot: u32| {
                let (pieces, rest) = (slot >> piece.trailing_zeros(), slot & (piece - 1));
                (start[1] + steps[1] * i64::from(pieces) + self.strides[1] * i64::from(rest)) as u64
            }
        };
        let (pack, is_packed) = (S::PACK as u32, S::PACK > 1 && is_packed);
        // Bytes have few instructions to spare for asking which of them are there.
        if S::BYTES == 1 && is_packed && count == N as u32 / pack {
            let items = source.load_packs::<N>(start, steps, N as u32 / pack);
            return reducer.fold(state, Batch::full(items), position(pack));
        }
        let (items, piece) = if is_packed {
            (source.load_packs::<N>(start, steps, count), pack)
        } else if S::BYTES > 1 && self.access == Access::DenseElements {
            (source.load_elements::<N, true>(start, steps, count), 1)
        } else {
            (source.load_elements::<N, false>(start, steps, count), 1)
        };
        reducer.fold(state, Batch::leading(items, count * piece), position(piece))
    }
}
