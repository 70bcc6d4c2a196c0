//! The implicit QR algorithm, on a symmetric tridiagonal or an upper bidiagonal matrix.
//!
//! The first member of a team chases a bulge down the last block that has not split off, and notes the rotations.
//! Then each member applies them to its row of the vectors.

use warpmat_std::prelude::*;

use super::super::least_square;
use super::Team;
use super::tile::{BATCH, Tile};
use crate::array::in_batches;
use crate::linalg::factors::root::reciprocal_root;
use crate::{Field, Real};

/// LAPACK's limit. Two or three are usual.
const SWEEPS_PER_VALUE: u32 = 30;

/// Its cosine and its sine.
type Rotation<F> = [F; 2];
/// The first and the last row of a block.
type Block = [u32; 2];

/// The side of a bidiagonal matrix that rotations stand on. A tridiagonal one has only the first.
#[derive(Clone, Copy)]
pub enum Side {
    Right,
    Left,
}

#[derive(Clone, Copy)]
pub struct Band<F> {
    order: u32,
    pub diagonal: Shared<F>,
    pub beside: Shared<F>,
    /// Those of a sweep, for each side. Until the first, this may hold two other vectors.
    pub rotations: Shared<F>,
    block: Shared<u32>,
}

impl<F: Real> Band<F> {
    pub fn bytes(order: usize) -> usize {
        6 * order * size_of::<F>() + size_of::<Block>()
    }

    pub fn new(team: &mut Team, order: u32) -> Self {
        let (diagonal, beside) = (team.take(order), team.take(order));
        Self { order, diagonal, beside, rotations: team.take(4 * order), block: team.take(2) }
    }

    /// Returns whether it converged.
    ///
    /// # Safety
    /// The block must call it, with the band written before a barrier.
    #[inline(always)]
    pub unsafe fn diagonalise(
        self,
        member: u32,
        sweep: impl Fn(Block),
        rotate: impl Fn(Block),
    ) -> bool {
        let mut last = self.order - 1;
        for _ in 0..SWEEPS_PER_VALUE * self.order {
            if member == 0 {
                let block = self.last_block(last);
                if block[1] > 0 {
                    sweep(block);
                }
                self.block.store(0, block[0]);
                self.block.store(1, block[1]);
            }
            block::sync();
            last = self.block.load(1);
            if !warp::any(last > 0) {
                break;
            }
            rotate([self.block.load(0), last]);
            block::sync();
        }
        last == 0
    }

    /// The lowest one of several rows that ends at `last` or above. With none, both rows are zero.
    ///
    /// # Safety
    /// No other thread may use the band.
    unsafe fn last_block(self, last: u32) -> Block {
        let splits_below = |row: u32| {
            let beside = self.diagonal.load(row).abs() + self.diagonal.load(row + 1).abs();
            self.beside.load(row).abs() <= F::EPSILON * (beside + F::EPSILON)
        };
        // A search from the bottom would wait for each row's loads in turn.
        let (mut first, mut block) = (0, [0; 2]);
        in_batches::<BATCH, _>((0, last, 1), splits_below, |row, splits| {
            (first, block) = if splits { (row + 1, block) } else { (first, [first, row + 1]) };
        });
        let [first, last] = block;
        if first > 0 {
            self.beside.store(first - 1, F::ZERO);
        }
        [first, last]
    }

    fn rotation(self, side: Side, row: u32) -> Shared<F> {
        self.rotations.at(2 * (side as u32 * self.order + row))
    }

    /// Notes and returns the one that turns `[f, g]` onto the first axis, and where it lands.
    ///
    /// # Safety
    /// The row must exist.
    unsafe fn turn(self, side: Side, row: u32, [f, g]: [F; 2]) -> (Rotation<F>, F) {
        let squares = (f * f).plus_product(g, g);
        let reciprocal = reciprocal_root(squares);
        let (rotation, length) = match squares < least_square() {
            true => ([F::ONE, F::ZERO], f),
            false => ([f * reciprocal, g * reciprocal], squares * reciprocal),
        };
        self.rotation(side, row).store(0, rotation[0]);
        self.rotation(side, row).store(1, rotation[1]);
        (rotation, length)
    }

    /// Applies a sweep's rotations to a `row` of `vectors`, if there is one.
    ///
    /// # Safety
    /// `vectors` must have a column for each row of the band.
    pub unsafe fn rotate<T: Field<Part = F>>(
        self,
        side: Side,
        [first, last]: Block,
        vectors: Tile<T>,
        row: u32,
    ) {
        if row >= vectors.rows {
            return;
        }
        let mut carried = vectors.get(row, first);
        let load = |i| {
            let rotation = self.rotation(side, i);
            (rotation.load(0), rotation.load(1), vectors.get(row, i + 1))
        };
        in_batches::<BATCH, _>((first, last, 1), load, |i, (c, s, next)| {
            vectors.at(row, i).store(0, carried.scaled(c).plus(next.scaled(s)));
            carried = next.scaled(c).minus(carried.scaled(s));
        });
        vectors.at(row, last).store(0, carried);
    }

    /// A sweep of a tridiagonal block, with Wilkinson's shift.
    ///
    /// # Safety
    /// No other thread may use the band.
    pub unsafe fn sweep_tridiagonal(self, [first, last]: Block) {
        let (d, e) = (self.diagonal, self.beside);
        let (half_gap, corner) =
            ((d.load(last - 1) - d.load(last)) * F::from_f32(0.5), e.load(last - 1));
        let radius = (half_gap * half_gap).plus_product(corner, corner).sqrt();
        let shift = d.load(last)
            - corner * corner / (half_gap + if half_gap < F::ZERO { -radius } else { radius });

        let (mut own, mut beside) = (d.load(first), e.load(first));
        let mut bulge = [own - shift, beside];
        for i in first..last {
            let (next, next_beside) = (d.load(i + 1), e.load((i + 1).min(last - 1)));
            let ([c, s], length) = self.turn(Side::Right, i, bulge);
            if i > first {
                e.store(i - 1, length);
            }
            let mixed = (s * (next - own)).plus_product(c, beside + beside);
            d.store(i, own.plus_product(s, mixed));
            bulge = [(-beside).plus_product(c, mixed), s * next_beside];
            (own, beside) = (next.minus_product(s, mixed), c * next_beside);
        }
        d.store(last, own);
        e.store(last - 1, bulge[0]);
    }

    /// A sweep of a bidiagonal block.
    ///
    /// # Safety
    /// No other thread may use the band.
    pub unsafe fn sweep_bidiagonal(self, block @ [first, last]: Block) {
        let (d, e) = (self.diagonal, self.beside);
        let (mut least, mut largest) = (d.load(last).abs(), d.load(last).abs());
        for i in first..last {
            least = least.least(d.load(i).abs());
            largest = largest.greatest(d.load(i).abs()).greatest(e.load(i).abs());
        }
        if least <= F::EPSILON * largest.greatest(F::EPSILON) {
            return self.chase_zeros(block, least);
        }

        let (mut own, mut beside) = (d.load(first), e.load(first));
        let shift = least_singular_value(d.load(last - 1), e.load(last - 1), d.load(last));
        let mut bulge = [(own - shift) * (own + shift) / own, beside];
        for i in first..last {
            let (next, next_beside) = (d.load(i + 1), e.load((i + 1).min(last - 1)));
            let ([c, s], length) = self.turn(Side::Right, i, bulge);
            if i > first {
                e.store(i - 1, length);
            }
            let column = [(c * own).plus_product(s, beside), s * next];
            let (upper, lower) = ((c * beside).minus_product(s, own), c * next);
            let ([c, s], length) = self.turn(Side::Left, i, column);
            d.store(i, length);
            bulge = [(c * upper).plus_product(s, lower), s * next_beside];
            (own, beside) = ((c * lower).minus_product(s, upper), c * next_beside);
        }
        d.store(last, own);
        e.store(last - 1, bulge[0]);
    }

    /// Takes a diagonal element that is as small as `least` for zero. A sweep with no shift then splits it off.
    ///
    /// # Safety
    /// No other thread may use the band.
    unsafe fn chase_zeros(self, [first, last]: Block, least: F) {
        let (d, e) = (self.diagonal, self.beside);
        let cleaned = |row: u32| if d.load(row).abs() <= least { F::ZERO } else { d.load(row) };
        let (mut own, mut left) = (cleaned(first), [F::ONE, F::ZERO]);
        for i in first..last {
            let next = cleaned(i + 1);
            let ([c, s], length) = self.turn(Side::Right, i, [own, e.load(i)]);
            if i > first {
                e.store(i - 1, left[1] * length);
            }
            let (rotation, length) = self.turn(Side::Left, i, [left[0] * length, next * s]);
            d.store(i, length);
            (own, left) = (next * c, rotation);
        }
        d.store(last, own * left[0]);
        e.store(last - 1, own * left[1]);
    }

    /// The place of a `row` of the diagonal when that is sorted by `key`.
    ///
    /// # Safety
    /// No thread may write the diagonal.
    pub unsafe fn rank(self, row: u32, key: impl Fn(F) -> F) -> u32 {
        let own = key(self.diagonal.load(row));
        let precedes = |other: u32| (key(self.diagonal.load(other)), other) < (own, row);
        (0..self.order).map(|other| u32::from(precedes(other))).sum()
    }
}

/// That of `[[f, g], [0, h]]`, where `g` is not zero.
fn least_singular_value<F: Real>(f: F, g: F, h: F) -> F {
    let (f, h) = (f.abs(), h.abs());
    let length = |side: F| (side * side).plus_product(g, g).sqrt();
    (f + f) * h / (length(f + h) + length(f - h))
}
