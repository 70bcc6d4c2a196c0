//! The eigenvalues and eigenvectors of small Hermitian matrices.

use warpmat_std::prelude::*;

use super::super::real_product;
use super::super::reflector::{polar, reflected};
use super::super::units::Unit;
use super::sweeps::{Band, Side};
use super::tile::{BATCH, Tile};
use super::{THREADS, Teams};
use crate::array::in_batches;
use crate::linalg::factors::Status;
use crate::linalg::products::Window;
use crate::{Field, Value};

/// Writes the contiguous `values`, ascending, and `vectors` unless that has no rows.
///
/// # Safety
/// `teams` must be for the lower triangles `a`, with a tile for them and one for any vectors.
#[kernel(unlisted, threads = THREADS, min_blocks = if T::IS_COMPLEX { 2 } else { 3 })]
pub unsafe fn eigh_small<T: Field>(
    a: Window<T>,
    teams: Teams,
    values: GlobalMut<T::Part>,
    vectors: Window<T>,
    finite: Status,
    converged: Status,
) {
    let (mut team, n) = (teams.own(), a.rows as u32);
    let (matrix, member) = (team.matrix, team.member);
    let (tile, z) = (Tile::new(&mut team, n, n), Tile::new(&mut team, vectors.rows as u32, n));
    let spare = team.take::<T>(teams.members);
    let band = Band::new(&mut team, n);
    let unit = tile.load(team, a.matrix(matrix), spare.cast());

    let phase = tridiagonalise(tile, member, spare, band);
    if member < z.rows {
        z.set_axis(member, phase);
        z.accumulate(member, tile, 1, band.rotations);
    }
    block::sync();
    let has_converged = band.diagonalise(
        member,
        |block| band.sweep_tridiagonal(block),
        |block| band.rotate(Side::Right, block, z, member),
    );

    if team.is_real && member < n {
        let place = band.rank(member, |value| value);
        values.at(matrix * u64::from(n)).store(place, unit.restore(band.diagonal.load(member)));
        z.store(member, Value::ONE, vectors.matrix(matrix), place);
        if unit == Unit::NOT_FINITE {
            finite.report(matrix, 0);
        } else if !has_converged {
            converged.report(matrix, 0);
        }
    }
}

/// Leaves the reflectors in the tile, and their weights in the band's rotations. Returns what this member's axis is
/// multiplied by to make the band real.
///
/// # Safety
/// The block must call it, with room for a column in `products`.
unsafe fn tridiagonalise<T: Field>(
    a: Tile<T>,
    member: u32,
    products: Shared<T>,
    band: Band<T::Part>,
) -> T {
    let mut phase = T::ONE;
    for k in 0..a.rows - 1 {
        let reflector = a.make_reflector(member, k + 1, k);
        let (size, turn) = polar(reflector.image);
        if member == k {
            band.beside.store(k, size);
            band.rotations.store(k, reflector.weight);
        }
        let (rest, has_row) = ((k + 1, a.rows, 1), (k + 1..a.rows).contains(&member));
        if has_row {
            let (load, mut sum) = (|j| [a.get(member, j), a.get(j, k)], T::ZERO);
            in_batches::<BATCH, _>(rest, load, |_, [element, v]| {
                sum = sum.plus_product(element, v)
            });
            products.store(member, sum.scaled(reflector.weight));
            phase = phase.times(turn);
        }
        block::sync();
        if has_row {
            let (load, mut sum) = (|j| [a.get(j, k), products.load(j)], T::Part::ZERO);
            in_batches::<BATCH, _>(rest, load, |_, [v, product]| sum += real_product(v, product));
            let excess = sum * reflector.weight * Value::from_f32(0.5);
            let pair = |[v, product]: [T; 2]| [v, product.minus(v.scaled(excess))];
            let own = pair(load(member));
            in_batches::<BATCH, _>(
                rest,
                |j| (a.get(member, j), load(j)),
                |j, (element, theirs)| {
                    a.at(member, j).store(0, reflected(element, own, pair(theirs)));
                },
            );
        }
        block::sync();
    }
    if member < a.rows {
        band.diagonal.store(member, a.get(member, member).parts().0);
    }
    polar(phase).1
}
