//! Eigenvalues and singular values in one launch, for matrices that a team of threads holds.

use warpmat_kernels::linalg::decompositions::small::eigh::eigh_small;
use warpmat_kernels::linalg::decompositions::small::svd::svd_small;
use warpmat_kernels::linalg::decompositions::small::{THREADS, Teams};

use super::super::verdict::Check;
use super::super::window;
use super::units::Each;
use super::{Batch, Call, Matrices, Values, sizes};
use crate::device::Grid;
use crate::engine::Shipped;
use crate::{Field, Float, Result, Triangle};

/// Beyond these orders a team's rotations, which wait for each other, take longer than dividing and conquering: for a few
/// matrices, and for a batch that fills the card.
const LARGEST_EIGH: [usize; 2] = [36, 48];
const LARGEST_SVD: [usize; 2] = [44, 64];

fn largest(call: &Call, matrices: usize, [for_few, for_many]: [usize; 2]) -> usize {
    if 2 * matrices <= call.device.limits().multiprocessors { for_few } else { for_many }
}

pub(super) fn grid(teams: Teams) -> Grid {
    Grid::of_blocks(teams.blocks(), teams.threads()).shared_bytes(teams.shared_bytes())
}

/// The values, and vectors that have no rows unless they are wanted. `None` if the matrices are too large.
#[allow(clippy::type_complexity, reason = "it is a pair")]
pub(crate) fn eigh<T: Field>(
    call: &Call,
    a: &Batch<T>,
    triangle: Triangle,
    with_vectors: bool,
) -> Result<Option<(Values<T::Modulus>, Matrices<T>)>> {
    let [count, n, columns] = sizes(a);
    assert!(n == columns && !a.is_empty());
    // Whether vectors are wanted must not change the way, nor so the values.
    let teams = |rows| Teams::new::<T>(count, [n, n], &[n, rows]);
    if n > largest(call, count, LARGEST_EIGH)
        || teams(n).shared_bytes() > call.device.limits().shared_bytes
    {
        return Ok(None);
    }
    let rows = if with_vectors { n } else { 0 };
    let [finite, converged] = [Check::Finite, Check::Converged].map(|check| call.status(check));
    // SAFETY: the teams are for these matrices, and write every element.
    unsafe {
        let (mut values, vectors) = (call.uninit([count, n])?, call.uninit([count, rows, n])?);
        let lower = Each::Hermitian(triangle).window(a);
        let arguments =
            (lower, teams(rows), values.data_mut(), window(&vectors), finite, converged);
        call.device.launch(eigh_small::<T>::kernel(), grid(teams(rows)), arguments)?;
        Ok(Some((values, vectors)))
    }
}

/// Whether [`svd`] takes matrices of this shape, which is not wide.
pub(crate) fn suits_svd<T: Float>(call: &Call, [count, m, n]: [usize; 3]) -> bool {
    n <= largest(call, count, LARGEST_SVD)
        && m <= THREADS as usize
        && Teams::new::<T>(1, [m, n], &[m, m, n]).shared_bytes()
            <= call.device.limits().shared_bytes
}

/// Writes the singular values of `a`, and its thin U and V unless those have no rows.
pub(crate) fn svd<T: Float>(
    call: &Call,
    a: &Batch<T>,
    [u, v]: [&mut Batch<T>; 2],
) -> Result<Values<T>> {
    let [count, m, n] = sizes(a);
    let [left_rows, right_rows] = if u.is_empty() { [0, 0] } else { [m, n] };
    assert!(m >= n && !a.is_empty() && suits_svd::<T>(call, [count, m, n]));
    assert_eq!([sizes(u), sizes(v)], [[count, left_rows, n], [count, right_rows, n]]);
    let teams = Teams::new::<T>(count, [m, n], &[m, left_rows, right_rows]);
    let [finite, converged] = [Check::Finite, Check::Converged].map(|check| call.status(check));
    // SAFETY: the teams are for these matrices, and write every value.
    unsafe {
        let mut values = call.uninit([count, n])?;
        let arguments =
            (window(a), teams, values.data_mut(), window(u), window(v), finite, converged);
        call.device.launch(svd_small::<T>::kernel(), grid(teams), arguments)?;
        Ok(values)
    }
}
