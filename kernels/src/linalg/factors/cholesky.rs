//! Cholesky of a panel: a diagonal block, and the rows below it.
//!
//! A team of `SIDE x SIDE` threads holds the diagonal block and some of the rows below in registers,
//! dealt out cyclically so that all threads stay busy to the end. For each column in turn, its
//! owners post it in shared memory, and after one barrier everyone subtracts its outer product.
//!
//! Every team of a tall panel factors the diagonal block for itself, which takes no longer than
//! waiting for another to do it. A small matrix is a panel with nothing below, and its team is
//! half a warp or one thread.

use core::array::from_fn;

use warpmat_std::prelude::*;

use super::Status;
use crate::Real;
use crate::linalg::products::Window;

/// The threads of a block, whose teams have this side.
pub const fn threads(side: u32) -> u32 {
    if side * side > 128 { side * side } else { 128 }
}

/// Writes the factor of the lower triangle of `source` to `target`, which may be the same, and
/// zeros to its mirror image. They have at most `SIDE * ACROSS` columns, and a team takes
/// `SIDE * BELOW` of the rows below. With several teams a matrix, each matrix needs one of `counters`.
#[kernel(
    threads = threads(SIDE),
    min_blocks = if BELOW == 0 { 3 } else { 1 },
    for T in [f32, f64],
    for (SIDE, ACROSS, BELOW) in [(1, 4, 0), (4, 8, 0), (16, 8, 4)]
)]
pub unsafe fn cholesky_panel<T: Real, const SIDE: u32, const ACROSS: usize, const BELOW: usize>(
    target: Window<T>,
    source: Window<T>,
    teams_per_matrix: u32,
    counters: GlobalMut<u32>,
    status: Status,
) {
    let (team, member) =
        (thread::thread_idx_x() / (SIDE * SIDE), thread::thread_idx_x() % (SIDE * SIDE));
    let (teams, columns) = (threads(SIDE) / (SIDE * SIDE), target.columns as u32);
    let (matrix, part) = if BELOW == 0 {
        (u64::from(block::index()) * u64::from(teams) + u64::from(team), 0)
    } else {
        ((block::index() / teams_per_matrix).into(), block::index() % teams_per_matrix)
    };
    let (slow, fast) = (member / SIDE, member % SIDE);
    let (row, column) = if target.is_row_major() { (slow, fast) } else { (fast, slow) };
    let first_below = columns + part * SIDE * BELOW as u32;
    // A team past the end of the batch keeps the rest of its warp company, and touches nothing.
    let width = if matrix < target.count as u64 { columns } else { 0 };
    let place = Place { row, column, width, first_below, height: target.rows as u32 };

    // Two columns in turn, so that one barrier a column is enough; the rest keeps teams off each
    // other's banks.
    let room = SIDE * (2 * (ACROSS + BELOW) as u32 + 1);
    let posts = shared![T; threads(SIDE) as usize / SIDE as usize * (2 * (ACROSS + BELOW) + 1)]
        .at(team * room);

    let mut share = Share::<T, SIDE, ACROSS, BELOW>::load(source.matrix(matrix), place);
    share.factor(posts, place, columns);
    if let (0, Some(pivot)) = (part, share.first_bad_pivot(place)) {
        status.report(matrix, pivot);
    }

    // The diagonal block may be overwritten only once every team has read it.
    let writes_diagonal = BELOW == 0
        || teams_per_matrix == 1
        || grid::is_last_to_arrive(counters.at(matrix), teams_per_matrix);
    let target = target.matrix(matrix);
    if writes_diagonal {
        share.store_diagonal(target, place);
    }
    share.store_below(target, place);
}

/// A thread's first row and column, and the bounds of its team's work.
#[derive(Clone, Copy)]
struct Place {
    row: u32,
    column: u32,
    width: u32,
    first_below: u32,
    height: u32,
}

/// A thread's elements: every `SIDE`th row and column, from those of its [`Place`].
struct Share<T, const SIDE: u32, const ACROSS: usize, const BELOW: usize> {
    /// Only the lower triangle is used.
    diagonal: [[T; ACROSS]; ACROSS],
    below: [[T; ACROSS]; BELOW],
}

impl<T: Real, const SIDE: u32, const ACROSS: usize, const BELOW: usize>
    Share<T, SIDE, ACROSS, BELOW>
{
    fn step(index: usize) -> u32 {
        index as u32 * SIDE
    }

    unsafe fn load(source: Window<T>, at: Place) -> Self {
        let mut share =
            Self { diagonal: [[T::ZERO; ACROSS]; ACROSS], below: [[T::ZERO; ACROSS]; BELOW] };
        let own = source.corner(at.row, at.column);
        for i in 0..ACROSS {
            for k in 0..ACROSS {
                let is_lower = k < i || (k == i && at.column <= at.row);
                if is_lower && at.row + Self::step(i) < at.width {
                    share.diagonal[i][k] = own.get(Self::step(i), Self::step(k));
                }
            }
        }
        let own = own.corner(at.first_below, 0);
        for i in 0..BELOW {
            for k in 0..ACROSS {
                if Self::has_below(at, i, k) {
                    share.below[i][k] = own.get(Self::step(i), Self::step(k));
                }
            }
        }
        share
    }

    fn has_below(at: Place, i: usize, k: usize) -> bool {
        at.first_below + at.row + Self::step(i) < at.height && at.column + Self::step(k) < at.width
    }

    unsafe fn factor(&mut self, posts: Shared<T>, at: Place, width: u32) {
        // Registers cannot be indexed at run time, so each group of `SIDE` columns has its own loop.
        for group in 0..ACROSS {
            let first = Self::step(group);
            let (mut own_pivot, mut own_scale) = (T::ONE, T::ONE);
            for owner in 0..thread::opaque(width.saturating_sub(first).min(SIDE)) {
                let turn = (first + owner) % 2 * Self::step(ACROSS + BELOW);
                // Hidden from the optimiser, which would keep each element's address in a register.
                let [of_row, of_column] =
                    [at.row, at.column].map(|line| posts.at(thread::opaque(turn + line)));
                if at.column == owner {
                    self.post_column(group, of_row);
                }
                sync_team::<SIDE>();
                let pivot = posts.load(turn + first + owner);
                let scale =
                    self.subtract_column(group, pivot, of_row, of_column, at.column > owner);
                if at.column == owner {
                    (own_pivot, own_scale) = (pivot, scale);
                }
            }
            self.finish_column(group, own_scale);
            if at.row == at.column {
                self.diagonal[group][group] = root(own_pivot, own_scale);
            }
        }
    }

    /// The root of a pivot that is not a positive finite number has come out as NaN.
    fn first_bad_pivot(&self, at: Place) -> Option<u32> {
        let mut first = None;
        for i in (0..ACROSS).rev() {
            let pivot = at.row + Self::step(i);
            if at.row == at.column && pivot < at.width && self.diagonal[i][i].is_nan() {
                first = Some(pivot);
            }
        }
        first
    }

    unsafe fn post_column(&self, group: usize, post: Shared<T>) {
        for i in 0..ACROSS {
            if i >= group {
                post.store(Self::step(i), self.diagonal[i][group]);
            }
        }
        for i in 0..BELOW {
            post.store(Self::step(ACROSS + i), self.below[i][group]);
        }
    }

    /// Subtracts the outer product of the posted column from the later columns, and returns what
    /// scales that column. This thread's column of `group` is a later one if `is_later`.
    unsafe fn subtract_column(
        &mut self,
        group: usize,
        pivot: T,
        of_row: Shared<T>,
        of_column: Shared<T>,
        is_later: bool,
    ) -> T {
        let read = |post: Shared<T>, i| if i >= group { post.load(Self::step(i)) } else { T::ZERO };
        let across: [T; ACROSS] = from_fn(|i| read(of_column, i));
        let down: [T; ACROSS] = from_fn(|i| read(of_row, i));
        let further: [T; BELOW] = from_fn(|i| read(of_row, ACROSS + i));
        let scale = reciprocal_root(pivot);
        let across = across.map(|value| value * -scale);
        let (down, further) = (down.map(|value| value * scale), further.map(|value| value * scale));
        for k in 0..ACROSS {
            if k > group || (k == group && is_later) {
                for i in 0..ACROSS {
                    if i >= k {
                        self.diagonal[i][k] = down[i].mul_add(across[k], self.diagonal[i][k]);
                    }
                }
                for i in 0..BELOW {
                    self.below[i][k] = further[i].mul_add(across[k], self.below[i][k]);
                }
            }
        }
        scale
    }

    fn finish_column(&mut self, group: usize, scale: T) {
        for i in 0..ACROSS {
            self.diagonal[i][group] *= scale;
        }
        for i in 0..BELOW {
            self.below[i][group] *= scale;
        }
    }

    unsafe fn store_diagonal(&self, target: Window<T>, at: Place) {
        let own = target.corner(at.row, at.column);
        for i in 0..ACROSS {
            for k in 0..ACROSS {
                if at.row + Self::step(i) < at.width && at.column + Self::step(k) < at.width {
                    let is_lower = k < i || (k == i && at.column <= at.row);
                    let value = if is_lower { self.diagonal[i][k] } else { T::ZERO };
                    own.set(Self::step(i), Self::step(k), value);
                }
            }
        }
    }

    unsafe fn store_below(&self, target: Window<T>, at: Place) {
        let own = target.corner(at.first_below + at.row, at.column);
        // With row and column traded, so that the writes to the mirror image coalesce too.
        let traded = Place { row: at.column, column: at.row, ..at };
        let mirror = target.t().corner(at.first_below + traded.row, traded.column);
        for i in 0..BELOW {
            for k in 0..ACROSS {
                if Self::has_below(at, i, k) {
                    own.set(Self::step(i), Self::step(k), self.below[i][k]);
                }
                if Self::has_below(traded, i, k) {
                    mirror.set(Self::step(i), Self::step(k), T::ZERO);
                }
            }
        }
    }
}

unsafe fn sync_team<const SIDE: u32>() {
    if SIDE * SIDE > WARP_SIZE {
        block::sync();
    } else if SIDE > 1 {
        warp::sync();
    }
}

fn reciprocal_root<T: Real>(x: T) -> T {
    let guess = x.rsqrt();
    if size_of::<T>() == size_of::<f64>() {
        return guess;
    }
    // The hardware's f32 guess may be 2 ulp off: one step of Newton's method.
    (-x * guess).mul_add(guess, T::ONE).mul_add(guess * T::from_f32(0.5), guess)
}

/// The square root of `x`, from its reciprocal. That of a perfect square is exact.
fn root<T: Real>(x: T, reciprocal: T) -> T {
    let guess = x * reciprocal;
    (-guess).mul_add(guess, x).mul_add(reciprocal * T::from_f32(0.5), guess)
}
