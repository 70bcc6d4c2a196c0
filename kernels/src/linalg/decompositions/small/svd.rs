//! The singular values and vectors of small matrices, by the method of Golub and Kahan.

use warpmat_std::prelude::*;

use super::super::reflector::polar;
use super::super::units::Unit;
use super::sweeps::{Band, Side};
use super::tile::Tile;
use super::{THREADS, Teams};
use crate::Real;
use crate::linalg::factors::Status;
use crate::linalg::products::Window;

/// Writes the contiguous `values`, descending, and the thin U and V unless those have no rows.
///
/// # Safety
/// `a` must not be wide, and `teams` be for it, with a tile for it and one each for any U and V.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn svd_small<T: Real>(
    a: Window<T>,
    teams: Teams,
    values: GlobalMut<T>,
    left: Window<T>,
    right: Window<T>,
    finite: Status,
    converged: Status,
) {
    let (mut team, n) = (teams.own(), a.columns as u32);
    let (matrix, member) = (team.matrix, team.member);
    let [tile, u, v] = [a, left, right].map(|it| Tile::new(&mut team, it.rows as u32, n));
    let peaks = team.take(teams.members);
    let band = Band::new(&mut team, n);
    let unit = tile.load(team, a.matrix(matrix), peaks);

    let weights = [band.rotations, band.rotations.at(n)];
    bidiagonalise(tile, member, band, weights);
    if member < v.rows {
        u.set_axis(member, T::ONE);
        u.accumulate(member, tile, 0, weights[0]);
        v.set_axis(member, T::ONE);
        v.accumulate(member, tile.t(), 1, weights[1]);
    }
    block::sync();
    let rotate = |block| {
        band.rotate(Side::Left, block, u, member);
        band.rotate(Side::Right, block, v, member);
    };
    let has_converged = band.diagonalise(member, |block| band.sweep_bidiagonal(block), rotate);

    if team.is_real && member < n {
        let (place, (size, sign)) =
            (band.rank(member, |it| -it.abs()), polar(band.diagonal.load(member)));
        values.at(matrix * u64::from(n)).store(place, unit.restore(size));
        u.store(member, sign, left.matrix(matrix), place);
        v.store(member, T::ONE, right.matrix(matrix), place);
        if unit == Unit::NOT_FINITE {
            finite.report(matrix, 0);
        } else if !has_converged {
            converged.report(matrix, 0);
        }
    }
}

/// Leaves the reflectors of the left side in the columns of the tile, and those of the right in its rows.
///
/// # Safety
/// The block must call it, with room for the `weights` of each side.
unsafe fn bidiagonalise<T: Real>(a: Tile<T>, member: u32, band: Band<T>, weights: [Shared<T>; 2]) {
    for step in 0..2 * a.columns - 1 {
        let (k, is_right) = (step / 2, step % 2 == 1);
        let (tile, head) = if is_right { (a.t(), k + 1) } else { (a, k) };
        let reflector = tile.make_reflector(member, head, k);
        if member == 0 {
            if is_right { band.beside } else { band.diagonal }.store(k, reflector.image);
            if is_right { weights[1] } else { weights[0] }.store(k, reflector.weight);
        }
        if (k + 1..tile.columns).contains(&member) {
            tile.reflect(member, (tile, head, k), reflector.weight);
        }
        block::sync();
    }
}
