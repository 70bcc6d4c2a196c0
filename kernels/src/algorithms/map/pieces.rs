//! Cuts the arrays of an element-wise operation into pieces of 16 bytes, and deals those out.
//!
//! A piece lies within a row (a run of the innermost axis), placed so that the output's are aligned. Each array
//! takes it by one wide access where it can, and element by element where it cannot; the L1 cache joins
//! such reads, so offset views and odd rows cost little.

use core::mem::transmute_copy;

use warpmat_std::prelude::*;

use crate::Indexer;
use crate::array::{from_fn, in_a_loop};
use crate::indexer::{advanced, narrowed};

/// Pieces a thread. Two keep enough loads in flight for an H100.
pub const PIECES: usize = 2;

pub const SMALL_RANK: usize = 3;

type Words = [u32; 4];

/// The elements in a piece, when the widest array has elements of type `T`.
pub const fn piece_len<T>() -> usize {
    size_of::<Pack<u8>>() / size_of::<T>()
}

/// The arrays come in the order output, first, second and third input.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MapPlan {
    pub rows: Indexer<4>,
    pub row_count: u64,
    pub row_len: i64,
    /// The strides along a row.
    pub steps: [i64; 4],
    pub folds: Folds,
    pub band: Band,
    /// The patches of a band.
    pub patches: Divisor,
    /// Whether a row's first piece is cut short so that the output's others are aligned.
    pub aligns_rows: bool,
    /// Whether all indices and offsets fit 31 bits, and the rows have at most [`SMALL_RANK`] axes.
    pub is_small: bool,
}

/// Odd rows that lie end to end in the output count as one, in which the inputs jump at each fold.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Folds {
    len: Divisor,
    /// A bit at each multiple of that; none if rows are not folded.
    starts: u32,
    jumps: [i64; 4],
}

impl Folds {
    pub const NONE: Self = Self { len: Divisor::new(1), starts: 0, jumps: [0; 4] };

    pub fn new(len: usize, jumps: [i64; 4]) -> Self {
        let starts = (0..u32::BITS).step_by(len).map(|bit| 1 << bit).sum();
        Self { len: Divisor::new(len as u64), starts, jumps }
    }

    /// The folds before the element `start`, which is above `-LEN`, and a bit for each of the `LEN` from there
    /// on that comes after one.
    fn around<const LEN: usize, const IS_SMALL: bool>(&self, start: i64) -> (i64, u32) {
        let (folds, column) =
            div_rem::<IS_SMALL>(self.len, (start + (LEN as u64 * self.len.get()) as i64) as u64);
        let next = narrowed(IS_SMALL, (self.len.get() - column) as i64).min(LEN as i64);
        (folds as i64 - LEN as i64, self.starts << next & ((1 << LEN) - 1))
    }
}

/// Where an input is transposed, neighbouring threads take a patch of several rows, and so share its lines of
/// the cache. Sizes are powers of two, and 1 otherwise.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Band {
    pub row_bits: u32,
    /// For the pieces that a patch has of each row.
    pub piece_bits: u32,
}

impl Band {
    /// The patch of the `index`th piece, and its row and its piece within that. A warp's rows are `LEN` apart,
    /// as such are cut alike.
    fn place<const LEN: usize>(self, index: u64) -> (u64, u32, u32) {
        let Self { row_bits, piece_bits } = self;
        let (turn, piece) =
            ((index as u32 >> piece_bits) % (1 << row_bits), index as u32 % (1 << piece_bits));
        let spread = turn << LEN.ilog2().min(row_bits);
        (index >> (row_bits + piece_bits), (spread | spread >> row_bits) % (1 << row_bits), piece)
    }
}

/// One array's part of a piece.
#[derive(Clone, Copy)]
pub struct Piece {
    offset: i64,
    step: i64,
    /// What is added to the step before each element that has a bit in `folds`.
    jump: i64,
    folds: u32,
    /// A bit for each element that lies within the row.
    present: u32,
}

impl Piece {
    fn is_packed<T, const LEN: usize>(self, start: GlobalMut<T>) -> bool {
        let is_dense = (self.step == 1) & ((self.jump == 0) | (self.folds == 0));
        (self.present == (1 << LEN) - 1)
            & is_dense
            & start.is_aligned_to(size_of::<[T; LEN]>().min(16))
    }

    /// # Safety
    /// It must be a piece of `array`.
    unsafe fn load_each<T: Copy, const LEN: usize>(
        self,
        array: GlobalMut<T>,
        filler: T,
    ) -> [T; LEN] {
        let mut next = array.at(self.offset);
        from_fn(|i| {
            if i > 0 {
                next = next.at(if self.folds & 1 << i == 0 {
                    self.step
                } else {
                    self.step + self.jump
                });
            }
            if self.present & 1 << i == 0 { filler } else { next.load(0) }
        })
    }

    /// Whether it is whole, and its elements are neighbours between the folds.
    fn is_in_runs<const LEN: usize>(self) -> bool {
        (self.present == (1 << LEN) - 1) & (self.step == 1)
    }

    /// As [`load_each`](Self::load_each), in under half the instructions.
    ///
    /// # Safety
    /// It must be a piece of `array`, and [in runs](Self::is_in_runs).
    unsafe fn load_runs<T: Copy, const LEN: usize>(self, array: GlobalMut<T>) -> [T; LEN] {
        let mut start = array.at(self.offset);
        from_fn(|i| {
            if i > 0 && self.folds & 1 << i != 0 {
                start = start.at(self.jump);
            }
            start.load(i)
        })
    }

    /// # Safety
    /// It must be a piece of the output, and this thread's own.
    pub(super) unsafe fn store<T: Copy, const LEN: usize>(
        self,
        output: GlobalMut<T>,
        values: [T; LEN],
    ) {
        let mut next = output.at(self.offset);
        if self.is_packed::<T, LEN>(next) {
            return next.store_array(0, values);
        }
        for i in 0..LEN {
            if self.present & 1 << i != 0 {
                next.store(0, values[i]);
            }
            next = next.at(self.step);
        }
    }
}

/// Gives `filler` where a piece overhangs its row.
///
/// # Safety
/// They must be pieces of `array`.
pub(super) unsafe fn load<T: Copy, const LEN: usize>(
    pieces: [Piece; PIECES],
    array: GlobalMut<T>,
    filler: T,
) -> [[T; LEN]; PIECES] {
    let start = |i: usize| array.at(pieces[i].offset);
    let are_packed = (0..PIECES).fold(true, |all, i| all & pieces[i].is_packed::<T, LEN>(start(i)));
    let one_by_one = |i: usize| pieces[i].load_each::<T, LEN>(array, filler);
    if const { size_of::<T>() >= size_of::<u32>() || size_of::<[T; LEN]>() != size_of::<Words>() } {
        return if are_packed { from_fn(|i| start(i).load_array(0)) } else { from_fn(one_by_one) };
    }
    // Narrow elements leave the branch as words, since taking those apart would wait for them.
    let as_words = |elements: [[T; LEN]; PIECES]| {
        from_fn(|i| transmute_copy::<_, Words>(&elements[i]).map(thread::opaque))
    };
    let words: [Words; PIECES] = if are_packed {
        from_fn(|i| start(i).cast().load_array(0))
    } else if (0..PIECES).fold(true, |all, i| all & pieces[i].is_in_runs::<LEN>()) {
        as_words(from_fn(|i| pieces[i].load_runs(array)))
    } else {
        as_words(from_fn(one_by_one))
    };
    from_fn(|i| transmute_copy(&words[i]))
}

impl MapPlan {
    /// With those that are empty.
    pub fn pieces(&self) -> u64 {
        let Band { row_bits, piece_bits } = self.band;
        (self.row_count.div_ceil(1 << row_bits) * self.patches.get()) << (row_bits + piece_bits)
    }

    /// The pieces of each array that have these `indices`. Past the last, they are empty.
    pub(super) fn pieces_at<U, const LEN: usize>(
        &self,
        indices: [u64; PIECES],
        output: GlobalMut<U>,
    ) -> [[Piece; 4]; PIECES] {
        let mut places = [Place::default(); PIECES];
        if self.is_small {
            places = indices.map(|index| self.place::<U, LEN, true>((index as u32).into(), output));
        } else {
            in_a_loop(&mut { indices }, &mut places, |index| {
                self.place::<U, LEN, false>(index, output)
            });
        }
        places.map(|Place { offsets, folds, present }| {
            from_fn(|array| Piece {
                offset: offsets[array],
                step: self.steps[array],
                jump: self.jumps()[array],
                folds,
                present,
            })
        })
    }

    fn jumps(&self) -> [i64; 4] {
        from_fn(|array| if array == 0 { 0 } else { self.folds.jumps[array] })
    }

    /// In a third of the instructions if the plan `IS_SMALL`.
    fn place<U, const LEN: usize, const IS_SMALL: bool>(
        &self,
        index: u64,
        output: GlobalMut<U>,
    ) -> Place {
        let (mut piece, mut offsets, mut len) = (index, [0; 4], self.row_len);
        if self.row_count > 1 {
            let (patch, row_in_patch, piece_in_patch) = self.band.place::<LEN>(index);
            let (band, patch) = div_rem::<IS_SMALL>(self.patches, patch);
            let row = band << self.band.row_bits | u64::from(row_in_patch);
            piece = patch << self.band.piece_bits | u64::from(piece_in_patch);
            offsets = if IS_SMALL {
                self.rows
                    .of_depth(self.rows.depth().min(SMALL_RANK as u32 - 1))
                    .offsets_u32(row as u32)
            } else {
                self.rows.offsets(row)
            };
            len = if row < self.row_count { len } else { 0 };
        }
        let misalignment =
            (output.at(offsets[0]).address() / size_of::<U>() as u64) as u32 % LEN as u32;
        let start = (piece * LEN as u64) as i64
            - i64::from(if self.aligns_rows { misalignment } else { 0 });
        let below = |end: i64| (1u32 << narrowed(IS_SMALL, end).clamp(0, LEN as i64)) - 1;
        let (present, mut folds) = (below(len - start) & !below(-start), 0);
        if self.folds.starts != 0 {
            let before;
            (before, folds) = self.folds.around::<LEN, IS_SMALL>(start);
            offsets = advanced(offsets, self.jumps(), before);
        }
        Place {
            offsets: advanced(offsets, self.steps, start).map(|it| narrowed(IS_SMALL, it)),
            folds,
            present,
        }
    }
}

/// What the arrays' parts of a [`Piece`] do not take from the plan.
#[derive(Clone, Copy, Default)]
struct Place {
    offsets: [i64; 4],
    folds: u32,
    present: u32,
}

fn div_rem<const IS_SMALL: bool>(divisor: Divisor, value: u64) -> (u64, u64) {
    if !IS_SMALL {
        return divisor.div_rem(value);
    }
    let (quotient, remainder) = divisor.div_rem_u32(value as u32);
    (quotient.into(), remainder.into())
}
