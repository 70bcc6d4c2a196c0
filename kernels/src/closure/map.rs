//! Calls a closure once for each position, and stores what it returns.
//!
//! Rows (runs of the innermost axis) are cut into pieces of 16 bytes. A thread loads all its pieces,
//! computes, and stores them. If every array is aligned, a piece is one wide access. If not, long rows
//! are striped, so that the lanes of a warp take neighbouring elements, and the warps of a block take
//! neighbouring rows: a stencil or a transposed array then finds most of its loads in the L1 cache.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use warpmat_std::prelude::*;

use super::{
    FIRST_PARAMETER, Facts, Field, Function, Launch, MAX_RESULTS, Offset, Options, Parameters,
    Program, Results, Variant,
};
use crate::Indexer;
pub use crate::algorithms::map::{PIECES, THREADS};
use crate::array::from_fn;

pub const IS_ONE_ROW: Field = Field::DEPTH.next(1);
pub const IS_STRIPED: Field = IS_ONE_ROW.next(1);
/// A band has 2 to this power of rows, which the warps take in turn.
pub const BAND_BITS: Field = IS_STRIPED.next(2);

/// The elements in a piece, when the widest parameter has this size and the results those.
pub const fn piece_len(widest: usize, result_bytes: &[usize]) -> usize {
    const LONGEST: usize = 8;
    if let [first, rest @ ..] = result_bytes {
        return piece_len(if *first > widest { *first } else { widest }, rest);
    }
    match size_of::<Pack<u8>>().checked_div(widest.next_power_of_two()) {
        Some(0) => 1,
        Some(fitting) if widest > 0 => {
            if fitting < LONGEST {
                fitting
            } else {
                LONGEST
            }
        }
        _ => LONGEST / 2,
    }
}

/// The last [`MAX_RESULTS`] lanes are those of the results.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Plan<const W: usize> {
    pub rows: Indexer<W>,
    pub row_count: u64,
    pub row_len: i64,
    /// The strides along a row.
    pub steps: [i64; W],
    /// The pieces of a band; if they are striped, its threads.
    pub band_len: Divisor,
    /// How far each row of the results starts past the last, within a stripe. Stripes are moved back by the
    /// sum of that, so that stores are aligned.
    pub drift: u32,
    pub read_ahead: ReadAhead,
    pub results: [u64; MAX_RESULTS],
}

/// Bytes that later blocks will load, of which each block fetches its share into the L2 cache.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ReadAhead {
    pub start: Global<u8>,
    pub len: u64,
    pub per_block: u64,
}

impl ReadAhead {
    pub const NONE: Self = Self { start: Global::from_address(0), len: 0, per_block: 0 };

    /// # Safety
    /// The bytes must exist.
    #[inline(always)]
    unsafe fn fetch(&self) {
        let own = grid::thread_index() * self.per_block / u64::from(THREADS);
        if own < self.len {
            self.start.prefetch(own);
        }
    }
}

/// `count` elements of a row, from `start` on.
#[derive(Clone, Copy)]
struct Piece {
    row: u64,
    start: i64,
    count: u32,
}

/// From one element of a piece to the next.
#[inline(always)]
fn spacing(variant: Variant) -> u32 {
    if variant.has(IS_STRIPED) { WARP_SIZE } else { 1 }
}

impl<const W: usize> Plan<W> {
    /// This thread's `i`th piece. Past the last, it is empty.
    #[inline(always)]
    fn piece<const LEN: usize>(&self, variant: Variant, i: usize) -> Piece {
        let (is_striped, warp_size) = (variant.has(IS_STRIPED), u64::from(WARP_SIZE));
        // Striped pieces share a row, and so the arithmetic of finding it.
        let (per_block, own) = if is_striped { (1, 0) } else { (PIECES as u64, i as u64) };
        let index = (u64::from(block::index()) * per_block + own) * u64::from(THREADS)
            + u64::from(thread::thread_idx_x());
        let (band, in_band) =
            if variant.has(IS_ONE_ROW) { (0, index) } else { self.band_len.div_rem(index) };
        let (row, start) = if is_striped {
            let (bits, warp, lane) =
                (variant.get(BAND_BITS), in_band / warp_size, in_band % warp_size);
            let stripe = (warp >> bits) * PIECES as u64 + i as u64;
            let row = band << bits | warp & ((1 << bits) - 1);
            let misalignment = (row as u32).wrapping_mul(self.drift) % WARP_SIZE;
            (row, (stripe * warp_size * LEN as u64 + lane) as i64 - i64::from(misalignment))
        } else {
            (band, (in_band * LEN as u64) as i64)
        };
        let left = (self.row_len - start).clamp(0, (WARP_SIZE as usize * LEN) as i64) as u32;
        let count = if is_striped { left.div_ceil(WARP_SIZE) } else { left }.min(LEN as u32);
        let is_cut = is_striped & (i == 0) & (start < 0);
        Piece {
            row,
            start: start + i64::from(u32::from(is_cut) * WARP_SIZE),
            count: if row < self.row_count { count - u32::from(is_cut) } else { 0 },
        }
    }

    /// The offset in a lane of an element of the piece.
    #[inline(always)]
    fn places(&self, variant: Variant, piece: Piece) -> impl Fn(usize, usize) -> Offset + Copy {
        let row = if variant.has(IS_ONE_ROW) { 0 } else { piece.row };
        let rows = self.rows.of_depth(variant.get(Field::DEPTH)).offsets(row);
        let steps: [_; W] = from_fn(|lane| variant.step(lane, self.steps[lane]));
        move |lane, i| Offset {
            shared: rows[lane] + piece.start * steps[lane],
            own: i64::from(i as u32 * spacing(variant)) * steps[lane],
        }
    }
}

pub struct Map<P, R, F, const W: usize>(F, PhantomData<fn(P) -> R>);
super::program!(Map<P, R, F>);

impl<P: Parameters, R: Results, F: Function<P::Loaded, R>, const W: usize> Program
    for Map<P, R, F, W>
{
    type Launch = Launch<P, Plan<W>>;
    const THREADS: u32 = THREADS;
    const MIN_BLOCKS: u32 = 0;
    const SIZES: [usize; 2] = [P::DIGEST as usize, size_of::<R>()];

    fn facts(_: Options) -> Facts {
        let result_bytes = from_fn(|i| R::BYTES.get(i).copied().unwrap_or(0));
        Facts { result_bytes, ..Facts::of::<R>() }
    }

    #[inline(always)]
    unsafe fn run(self, launch: &Self::Launch) {
        match const { piece_len(P::WIDEST, R::BYTES) } {
            1 => map::<P, R, 1, W>(launch, self.0),
            2 => map::<P, R, 2, W>(launch, self.0),
            4 => map::<P, R, 4, W>(launch, self.0),
            _ => map::<P, R, 8, W>(launch, self.0),
        }
    }
}

/// # Safety
/// The plan must describe the arguments and the results, in pieces of `LEN`.
#[inline(always)]
unsafe fn map<P: Parameters, R: Results, const LEN: usize, const W: usize>(
    Launch { variant, parameters, plan, .. }: &Launch<P, Plan<W>>,
    function: impl Function<P::Loaded, R>,
) {
    let variant = variant.known();
    plan.read_ahead.fetch();
    let pieces: [_; PIECES] = from_fn(|i| plan.piece::<LEN>(variant, i));
    if pieces[0].count == 0 {
        return;
    }
    let (places, is_packed): ([_; PIECES], _) =
        (from_fn(|i| plan.places(variant, pieces[i])), variant.has(Field::IS_PACKED));
    let are_whole = pieces.iter().fold(true, |all, piece| all & (piece.count == LEN as u32));
    let mut loaded: [[P::Loaded; LEN]; PIECES] = if are_whole {
        from_fn(|i| parameters.load(FIRST_PARAMETER, variant, is_packed, places[i]))
    } else {
        // A closure may panic on made-up values, so a real one stands in for those that are absent.
        from_fn(|i| {
            let real = |lane, at: usize| {
                if (at as u32) < pieces[i].count { places[i](lane, at) } else { places[0](lane, 0) }
            };
            parameters.load(FIRST_PARAMETER, variant, false, real)
        })
    };
    let results: [[R; LEN]; PIECES] = from_fn(|i| {
        from_fn(|at| {
            if P::HAS_EFFECTS && at as u32 >= pieces[i].count {
                // Results are plain data, and this one is not stored.
                return MaybeUninit::zeroed().assume_init();
            }
            function(&mut loaded[i][at])
        })
    });
    for i in 0..PIECES {
        let count = pieces[i].count;
        let is_packed = is_packed & (count == LEN as u32);
        parameters.store(FIRST_PARAMETER, variant, is_packed, places[i], (loaded[i], count));
        R::store(
            &plan.results,
            W - MAX_RESULTS,
            variant,
            is_packed,
            places[i],
            (results[i], count),
        );
    }
}
