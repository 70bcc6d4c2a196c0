//! Plans and launches the divide and conquer on tridiagonal matrices.

use std::ops::Range;

use warpmat_kernels::linalg::decompositions::divide::deflate::deflate;
use warpmat_kernels::linalg::decompositions::divide::leaves::solve_leaves;
use warpmat_kernels::linalg::decompositions::divide::secular::find_roots;
use warpmat_kernels::linalg::decompositions::divide::vectors::{form_vectors, refit_terms};
use warpmat_kernels::linalg::decompositions::divide::{self as kernels, Level};
use warpmat_kernels::linalg::decompositions::small::Teams;
use warpmat_std::GlobalMut;
use warpmat_std::warp::WARP_SIZE;

use super::super::verdict::Check;
use super::super::{Window, gemm, window};
use super::{Call, Matrices, Values, small};
use crate::device::Scratch;
use crate::engine::Shipped;
use crate::{Device, Float, Result, ix};

const LARGEST_LEAF: usize = 16;
/// An entry has so many lanes that each scans about so many others.
const ENTRIES_PER_LANE: usize = 8;

/// A batch of symmetric tridiagonal matrices, each in its unit.
pub(crate) struct Tridiagonal {
    count: usize,
    order: usize,
    pub(super) diagonal: Scratch<f64>,
    pub(super) beside: Scratch<f64>,
}

impl Tridiagonal {
    pub(super) fn zeros(dev: &Device, count: usize, order: usize) -> Result<Self> {
        let zeros = || Scratch::filled(dev, count * order, 0);
        Ok(Self { count, order, diagonal: zeros()?, beside: zeros()? })
    }

    /// The `wanted` ones of the ascending eigenvalues, and their vectors as columns, which have no rows unless asked for.
    pub fn solve<T: Float>(
        &self,
        call: &Call,
        wanted: Range<usize>,
        with_vectors: bool,
    ) -> Result<(Values<T>, Matrices<T>)> {
        assert!(wanted.end <= self.order);
        let (dev, converged, (leaf, padded)) =
            (&call.device, call.status(Check::Converged), leaves(self.order));
        let matrices = kernels::Tridiagonal {
            order: self.order as u32,
            padded_order: padded as u32,
            diagonal: self.diagonal.ptr(),
            beside: self.beside.ptr(),
        };
        let entries = self.count * padded;
        let (mut halves, mut pairs) = (Scratch::new(dev, entries)?, Scratch::new(dev, entries)?);
        let (members, roots) = (Scratch::new(dev, entries)?, Scratch::new(dev, entries)?);
        let (poles, terms) = (Scratch::new(dev, entries)?, Scratch::new(dev, entries)?);
        // SAFETY: each level writes every value, and the leaves or a product every element of the vectors.
        unsafe {
            let square_blocks =
                |side: usize| call.uninit([entries / side, side * usize::from(with_vectors), side]);
            let or_null = |a: &Matrices<T>| {
                if with_vectors { window(a).data } else { GlobalMut::from_address(0) }
            };
            let (mut values, mut vectors) =
                (call.uninit([self.count, padded])?, square_blocks(leaf)?);
            let teams = Teams::new::<f64>(entries / leaf, [leaf; 2], &[leaf]);
            let arguments =
                (matrices, leaf as u32, teams, halves.ptr_mut(), or_null(&vectors), converged);
            dev.launch(solve_leaves::<T>::kernel(), small::grid(teams), arguments)?;

            for size in (1..=(padded / leaf).ilog2()).map(|level| leaf << level) {
                let level = Level {
                    matrices,
                    entries: entries as u64,
                    size: size as u32,
                    lanes: (size.div_ceil(ENTRIES_PER_LANE).next_power_of_two() as u32)
                        .min(WARP_SIZE),
                    epsilon: T::EPSILON.cast(),
                    halves: halves.ptr(),
                    members: members.ptr_mut(),
                    poles: poles.ptr_mut(),
                    roots: roots.ptr_mut(),
                    terms: terms.ptr_mut(),
                };
                let (shares, blocks) = (square_blocks(size)?, level.blocks());
                dev.launch(deflate::kernel(), blocks, (level,))?;
                dev.launch(find_roots::kernel(), blocks, (level, converged))?;
                dev.launch(refit_terms::kernel(), blocks, (level,))?;
                let arguments = (level, pairs.ptr_mut(), values.data_mut(), or_null(&shares));
                dev.launch(form_vectors::<T>::kernel(), blocks, arguments)?;
                std::mem::swap(&mut halves, &mut pairs);
                vectors = join(
                    call,
                    &vectors,
                    &shares,
                    if size == padded { wanted.clone() } else { 0..size },
                )?;
            }
            Ok((values.slice(ix![.., wanted])?.try_clone()?, vectors))
        }
    }
}

/// The rows of a leaf, and of all, which are a power of two of them.
fn leaves(order: usize) -> (usize, usize) {
    let count = order.div_ceil(LARGEST_LEAF).next_power_of_two().max(2);
    let leaf = order.div_ceil(count);
    (leaf, leaf * count)
}

/// The `wanted` vectors of each join, with its padding.
///
/// # Safety
/// `shares` must be what `form_vectors` wrote for those `halves`.
unsafe fn join<T: Float>(
    call: &Call,
    halves: &Matrices<T>,
    shares: &Matrices<T>,
    wanted: Range<usize>,
) -> Result<Matrices<T>> {
    let (a, [joins, rows, size]) = (window(halves), super::sizes(shares));
    let (columns, size) = (wanted.len() as i64, size as i64);
    let b = Window::new(window(shares).data, [a.columns, size], [1, a.columns])
        .batched(a.count, a.columns * size);
    // SAFETY: the two halves of a join write all its rows.
    unsafe {
        let vectors = call.uninit([joins, rows, wanted.len()])?;
        let c = Window::new(window(&vectors).data, [a.rows, columns], [columns, 1])
            .batched(a.count, a.rows * columns);
        gemm(
            &call.device,
            T::ONE,
            a,
            b.column_block(wanted.start as i64..wanted.end as i64),
            T::ZERO,
            c,
        )?;
        Ok(vectors)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaves_cover_the_matrix_with_little_padding() {
        for order in 1..5000 {
            let (leaf, padded) = leaves(order);
            assert!(
                leaf <= LARGEST_LEAF && (order..order + order / 8 + 2).contains(&padded),
                "{order}"
            );
        }
    }
}
