//! The loop under every element-wise kernel: up to three inputs and one output, in any layouts.
//!
//! Rows (runs of the innermost axis) are cut into pieces of 16 bytes, placed so that the output's
//! are aligned. A thread loads all its pieces, computes, and stores them. Each array takes a piece
//! by one wide access where it can, and element by element where it cannot; the L1 cache joins
//! such reads, so offset views and odd rows cost little.

pub mod convert;
pub mod divide;
pub mod sequence;

use warpmat_std::prelude::*;

use crate::Indexer;
use crate::array::from_fn;
use crate::ops::{Inputs, Operation};

pub const THREADS: u32 = 256;
/// Pieces a thread. Two keep enough loads in flight for an H100.
pub const PIECES: usize = 2;

/// The elements in a piece, when the widest array has elements of type `T`.
pub const fn piece_len<T>() -> usize {
    const LONGEST: usize = 8;
    let fitting = size_of::<Pack<u8>>() / size_of::<T>();
    if fitting < LONGEST { fitting } else { LONGEST }
}

/// The arrays come in the order output, first, second and third input.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct MapPlan {
    pub rows: Indexer<4>,
    pub row_len: i64,
    /// The strides along a row.
    pub steps: [i64; 4],
    pub pieces_per_row: Divisor,
    pub pieces: u64,
    /// Whether a row's first piece is cut short so that the output's others are aligned.
    pub aligns_rows: bool,
}

/// One array's part of a piece.
#[derive(Clone, Copy)]
pub struct Piece {
    offset: i64,
    step: i64,
    /// The elements that lie within the row.
    first: u32,
    end: u32,
}

impl Piece {
    fn holds(self, i: usize) -> bool {
        self.first <= i as u32 && (i as u32) < self.end
    }

    fn is_packed<T, const LEN: usize>(self, start: GlobalMut<T>) -> bool {
        let is_whole = self.first == 0 && self.end == LEN as u32;
        is_whole && self.step == 1 && start.is_aligned_to(size_of::<[T; LEN]>().min(16))
    }

    /// Gives `filler` where it overhangs its row.
    ///
    /// # Safety
    /// It must be a piece of `array`.
    pub unsafe fn load<T: Copy, const LEN: usize>(
        self,
        array: GlobalMut<T>,
        filler: T,
    ) -> [T; LEN] {
        let start = array.at(self.offset);
        if self.is_packed::<T, LEN>(start) {
            return start.load_array(0);
        }
        from_fn(|i| if self.holds(i) { start.load(i as i64 * self.step) } else { filler })
    }

    /// # Safety
    /// It must be a piece of `array`, and this thread's own.
    unsafe fn store<T: Copy, const LEN: usize>(self, array: GlobalMut<T>, values: [T; LEN]) {
        let start = array.at(self.offset);
        if self.is_packed::<T, LEN>(start) {
            return start.store_array(0, values);
        }
        for i in 0..LEN {
            if self.holds(i) {
                start.store(i as i64 * self.step, values[i]);
            }
        }
    }
}

impl MapPlan {
    /// The `index`th piece of each array. Past the last, it is empty.
    fn piece<U, const LEN: usize>(&self, index: u64, output: GlobalMut<U>) -> [Piece; 4] {
        let (piece, offsets) = if self.pieces_per_row.get() == self.pieces {
            (index, [0; 4])
        } else {
            let (row, piece) = self.pieces_per_row.div_rem(index);
            (piece, self.rows.offsets(row))
        };
        let misalignment = output.at(offsets[0]).address() / size_of::<U>() as u64 % LEN as u64;
        let start =
            (piece * LEN as u64) as i64 - if self.aligns_rows { misalignment as i64 } else { 0 };
        let first = (-start).max(0) as u32;
        let end = if index < self.pieces {
            (self.row_len - start).clamp(0, LEN as i64) as u32
        } else {
            0
        };
        from_fn(|array| {
            let step = self.steps[array];
            Piece { offset: offsets[array] + start * step, step, first, end }
        })
    }
}

/// Where an argument of the operation comes from. `()` is none.
pub trait Source: Copy {
    type Item: Copy;
    /// # Safety
    /// `piece` must be a piece of this source.
    unsafe fn load<const LEN: usize>(self, piece: Piece) -> [Self::Item; LEN];
}

impl Source for () {
    type Item = ();
    unsafe fn load<const LEN: usize>(self, _: Piece) -> [(); LEN] {
        [(); LEN]
    }
}

/// An array or a constant. The array may be the output itself, in the very same layout.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Input<T> {
    /// Null for a constant.
    array: GlobalMut<T>,
    /// For an array, what fills a piece that overhangs its row.
    constant: T,
}

impl<T: Default> Input<T> {
    pub fn array(array: Global<T>) -> Self {
        Self { array: GlobalMut::from_address(array.address()), constant: T::default() }
    }

    pub fn constant(constant: T) -> Self {
        Self { array: GlobalMut::from_address(0), constant }
    }

    /// With this in place of the default where a piece overhangs its row.
    pub fn padded(self, filler: T) -> Self {
        if self.array.address() == 0 { self } else { Self { constant: filler, ..self } }
    }
}

impl<T: Copy + Default> Source for Input<T> {
    type Item = T;
    unsafe fn load<const LEN: usize>(self, piece: Piece) -> [T; LEN] {
        if size_of::<T>() == 0 || self.array.address() == 0 {
            [self.constant; LEN]
        } else {
            piece.load(self.array, self.constant)
        }
    }
}

/// How often the operation's code appears in the kernel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Code {
    /// Once an element, for short operations.
    Unrolled,
    /// Once, in a loop.
    Rolled,
}

/// # Safety
/// As for [`map`], with pieces sized for `T`.
#[kernel(unlisted, threads = THREADS, min_blocks = if O::IS_LONG { 2 } else { 0 })]
pub unsafe fn apply<O: Operation<T>, T: 'static>(
    plan: MapPlan,
    output: GlobalMut<O::Output>,
    a: Input<<O::Inputs as Inputs>::A>,
    b: Input<<O::Inputs as Inputs>::B>,
    c: Input<<O::Inputs as Inputs>::C>,
    operation: O,
) {
    let code = if O::IS_LONG { Code::Rolled } else { Code::Unrolled };
    map::<T, _, _, _, _>(&plan, output, (a, b, c), code, |a, b, c| {
        operation.apply((a, b, c).into())
    });
}

/// Writes `operation` of the inputs' elements to `output`. Pieces are sized for `Widest`. The
/// operation also meets default values where a piece overhangs its row, and must not mind.
///
/// # Safety
/// The plan must describe the output and every input that is an array. An input may overlap the
/// output only in the very same layout.
#[inline(always)]
pub unsafe fn map<Widest, U: Copy + Default, A: Source, B: Source, C: Source>(
    plan: &MapPlan,
    output: GlobalMut<U>,
    inputs: (A, B, C),
    code: Code,
    operation: impl Fn(A::Item, B::Item, C::Item) -> U,
) {
    match const { piece_len::<Widest>() } {
        1 => map_pieces::<1, _, _, _, _>(plan, output, inputs, code, operation),
        2 => map_pieces::<2, _, _, _, _>(plan, output, inputs, code, operation),
        4 => map_pieces::<4, _, _, _, _>(plan, output, inputs, code, operation),
        8 => map_pieces::<8, _, _, _, _>(plan, output, inputs, code, operation),
        _ => unreachable!("no element is so wide"),
    }
}

/// # Safety
/// As for [`map`], with pieces of `LEN` elements.
#[inline(always)]
unsafe fn map_pieces<const LEN: usize, U: Copy + Default, A: Source, B: Source, C: Source>(
    plan: &MapPlan,
    output: GlobalMut<U>,
    (a, b, c): (A, B, C),
    code: Code,
    operation: impl Fn(A::Item, B::Item, C::Item) -> U,
) {
    let first = u64::from(block::index()) * u64::from(THREADS) * PIECES as u64
        + u64::from(thread::thread_idx_x());
    if first >= plan.pieces {
        return;
    }
    let pieces: [_; PIECES] =
        from_fn(|i| plan.piece::<U, LEN>(first + i as u64 * u64::from(THREADS), output));
    // Input by input: where the GPU waits for a load at a branch, the first input has all of its under way.
    let a: [_; PIECES] = from_fn(|i| a.load::<LEN>(pieces[i][1]));
    let b: [_; PIECES] = from_fn(|i| b.load::<LEN>(pieces[i][2]));
    let c: [_; PIECES] = from_fn(|i| c.load::<LEN>(pieces[i][3]));
    let mut arguments: [[_; LEN]; PIECES] =
        from_fn(|piece| from_fn(|i| (a[piece][i], b[piece][i], c[piece][i])));
    let mut results = [[U::default(); LEN]; PIECES];
    let count = (PIECES * LEN) as u32;
    // Registers cannot be indexed, so the elements move past the operation as on a belt.
    for _ in 0..if code == Code::Rolled { thread::opaque(count) } else { count } {
        let front = arguments[0][0];
        advance(arguments.as_flattened_mut(), front);
        advance(results.as_flattened_mut(), operation(front.0, front.1, front.2));
    }
    for i in 0..PIECES {
        pieces[i][0].store(output, results[i]);
    }
}

/// Moves every value one place forward, and puts `last` at the back.
fn advance<T: Copy>(belt: &mut [T], last: T) {
    for i in 0..belt.len() {
        belt[i] = if i + 1 < belt.len() { belt[i + 1] } else { last };
    }
}
