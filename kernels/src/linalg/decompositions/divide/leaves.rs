//! Tears a tridiagonal matrix into leaves, each of which a team solves by the QR algorithm.

use warpmat_std::prelude::*;

use super::super::small::sweeps::{Band, Side};
use super::super::small::tile::Tile;
use super::super::small::{THREADS, Teams};
use super::{Eigenpair, Tridiagonal};
use crate::Real;
use crate::linalg::factors::Status;

/// Stands for infinity on the diagonal. The largest eigenvalue is at most three times the order.
const PADDING: f64 = 1e30;

/// Writes the ascending `pairs` of each leaf, and unless it is null the contiguous matrix of its `vectors`.
///
/// # Safety
/// `teams` must be for all leaves of this `size`, with one tile of `f64`.
#[kernel(unlisted, threads = THREADS, min_blocks = 3)]
pub unsafe fn solve_leaves<T: Real>(
    matrices: Tridiagonal,
    size: u32,
    teams: Teams,
    pairs: GlobalMut<Eigenpair>,
    vectors: GlobalMut<T>,
    converged: Status,
) {
    let mut team = teams.own();
    let (first, member) = (team.matrix * u64::from(size), team.member);
    let matrix = first / u64::from(matrices.padded_order);
    let row = (first % u64::from(matrices.padded_order)) as u32 + member;
    let (z, band) = (Tile::<f64>::new(&mut team, size, size), Band::<f64>::new(&mut team, size));
    if member < size {
        let (above, below) = (matrices.above(matrix, row), matrices.above(matrix, row + 1));
        let torn = |is_at_edge: bool, element: f64| if is_at_edge { element.abs() } else { 0.0 };
        let diagonal = matrices.diagonal.at(matrix * u64::from(matrices.order));
        let own = if row < matrices.order { diagonal.load(row) } else { PADDING };
        band.diagonal
            .store(member, own - torn(member == 0, above) - torn(member == size - 1, below));
        band.beside.store(member, below);
        z.set_axis(member, 1.0);
    }
    block::sync();
    let has_converged = band.diagonalise(
        member,
        |block| band.sweep_tridiagonal(block),
        |block| band.rotate(Side::Right, block, z, member),
    );

    if team.is_real && member < size {
        let (place, value) = (band.rank(member, |value| value), band.diagonal.load(member));
        let value = if value == PADDING { f64::INFINITY } else { value };
        pairs
            .at(first)
            .store(place, Eigenpair { value, ends: [z.get(0, member), z.get(size - 1, member)] });
        for i in 0..if vectors.address() == 0 { 0 } else { size } {
            vectors
                .at(first * u64::from(size))
                .store(i * size + place, T::from_f64(z.get(i, member)));
        }
        if !has_converged {
            converged.report(matrix, 0);
        }
    }
}
