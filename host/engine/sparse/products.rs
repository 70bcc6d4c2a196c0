//! A sparse matrix times a vector or a dense matrix.

use warpmat_kernels::algorithms::segments::balance::Pass;
use warpmat_kernels::sparse::Entries;
use warpmat_kernels::sparse::matrix::{Dense, multiply_sparse_matrix};
use warpmat_kernels::sparse::vector::multiply_sparse_vector;
use warpmat_std::warp::WARP_SIZE;
use warpmat_std::{Divisor, Pack};

use crate::engine::Shipped;
use crate::{ArrayRef, Float, Jagged, Rank, Result, Vector};

// Tuned on an H100.
const BLOCKS_PER_MULTIPROCESSOR: usize = 8;
/// In lanes, unless the dense matrix is narrower still.
const NARROWEST_TEAM: usize = 8;
const MOST_SHARES: usize = 32;

/// The column of each entry of a matrix.
pub(crate) struct Pattern {
    columns: Vector<u32>,
    width: usize,
}

impl Pattern {
    /// The caller has made sure that the `columns` are below `width`.
    pub fn new(columns: Vector<u32>, width: usize) -> Self {
        Self { columns: columns.into_fixed_indices_for(width), width }
    }

    pub fn columns(&self) -> &ArrayRef<u32, Rank<1>> {
        &self.columns
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// Overwrites a contiguous `output` with the matrix of these `rows` times the matrix `factor`.
    pub fn multiply<T: Float>(
        &self,
        rows: &Jagged<T>,
        factor: &ArrayRef<T>,
        output: &mut ArrayRef<T>,
    ) -> Result<()> {
        let (segments, width) = (rows.segments(), factor.shape()[1]);
        segments.assert_holds(&self.columns);
        assert!(factor.shape() == [self.width, width] && output.shape() == [rows.len(), width]);
        assert!(
            output.is_contiguous()
                && factor.device() == rows.device()
                && output.device() == rows.device()
        );
        if output.is_empty() || self.columns.is_empty() {
            return output.zero();
        }
        let entries = Entries { columns: self.columns.data(), values: rows.values().data() };
        if width == 1 {
            let (vector, step, output) =
                (factor.data(), factor.strides()[0] as i64, output.data_mut());
            return segments.reduce(|blocks, job| {
                let arguments = (entries, vector, step, output, job);
                // SAFETY: each column is one of the vector's, and the launch is as planned.
                unsafe {
                    rows.device().launch(multiply_sparse_vector::<T>::kernel(), blocks, arguments)
                }
            });
        }

        let copy = (factor.strides()[1] != 1).then(|| factor.try_clone()).transpose()?;
        let factor = copy.as_deref().unwrap_or(factor);
        let (pitch, pack) = (factor.strides()[0], Pack::<T>::LEN);
        let is_packed = width.is_multiple_of(pack)
            && pitch % pack as isize == 0
            && [factor.data(), output.data()]
                .iter()
                .all(|it| it.is_aligned_to(size_of::<Pack<T>>()));
        let (kernel, lanes) = match pack {
            _ if !is_packed => (multiply_sparse_matrix::<T, 1, 8>::kernel(), width),
            2 => (multiply_sparse_matrix::<T, 2, 4>::kernel(), width / 2),
            _ => (multiply_sparse_matrix::<T, 4, 4>::kernel(), width / 4),
        };
        // Where tiles are few, narrower teams make more blocks, and more teams for a long row.
        let wanted = BLOCKS_PER_MULTIPROCESSOR * rows.device().limits().multiprocessors;
        let that_fill_card = (lanes * segments.tiles() / wanted).max(NARROWEST_TEAM);
        let team = lanes.min(that_fill_card).next_power_of_two().min(WARP_SIZE as usize);
        let strips = lanes.div_ceil(team);
        let share_bits = (wanted / (segments.tiles() * strips)).clamp(1, MOST_SHARES).ilog2();
        let dense = Dense {
            factor: factor.data(),
            pitch: pitch as i64,
            output: output.data_mut(),
            width: width as u64,
            team_bits: team.ilog2(),
            strips: Divisor::new(strips as u64),
            share_bits,
        };
        segments.reduce_with_states_of(width * size_of::<T>(), |_, job| {
            let share_bits = if matches!(job.pass, Pass::WithinTiles) { share_bits } else { 0 };
            let (dense, blocks) =
                (Dense { share_bits, ..dense }, (segments.tiles() * strips) << share_bits);
            // SAFETY: each column is a row of the factor, and there is a block for each tile, strip and share.
            unsafe { rows.device().launch(kernel, blocks, (entries, dense, job)) }
        })
    }
}
