//! Plans the cumulative sums of lines that lie side by side.

use warpmat_kernels::algorithms::scan::strips::{BATCH, StripsPlan, THREADS, sum_strips};
use warpmat_kernels::ops::scanners::{Carry, Summand};
use warpmat_std::warp::WARP_SIZE;
use warpmat_std::{Divisor, Global, GlobalMut};

use super::{LONGEST_CROSSED, Lines};
use crate::device::{Grid, Limits, Scratch};
use crate::engine::Shipped;
use crate::layout::{Layout, Walk};
use crate::{Device, Result};

// Tuned on an H100.
/// The elements of a thread on a busy card. Fewer would spend too much on their carries.
const BUSY_STRIP: usize = 4 * BATCH;
/// More would gather too much rounding error.
const MAX_STRIP: usize = 64 * BATCH;
/// A thread walks so long a line in the time that the launches for several strips take.
const LONGEST_WHOLE: usize = 12 * BATCH;
/// So few are read from the cache as quickly in any order.
const FEW_PER_MULTIPROCESSOR: usize = 3072;
/// So many threads keep the memory busy.
const THREADS_PER_MULTIPROCESSOR: usize = 1024;

pub(super) struct Strips {
    /// Across the lines, in the input and the output.
    lines: Walk<2>,
    steps: [i64; 2],
    line_len: usize,
    strip_len: usize,
    /// The lanes that share a strip.
    team: usize,
}

impl Strips {
    /// The plan, if some other axis has closer neighbours than `axis`: in the output, or for long lines in the input.
    pub fn side_by_side(
        input: &Layout,
        output: &Layout,
        axis: usize,
        limits: Limits,
    ) -> Option<Self> {
        let layouts = [input, output];
        let steps = layouts.map(|layout| layout.strides()[axis] as i64);
        let across = Walk::new(layouts.map(|layout| layout.without_axis(axis)).each_ref());
        let gap = |strides: [isize; 2], array: usize| strides[array].unsigned_abs() as u64;
        let has_closer_axis = |&array: &usize| {
            let closer = 1..steps[array].unsigned_abs();
            across.axes().any(|(_, strides)| closer.contains(&gap(strides, array)))
        };
        // Scattered writes cost more than scattered reads, so the output has the first say.
        let leader = [1, 0].into_iter().find(has_closer_axis).filter(|_| input.size() > 0)?;
        let are_few = input.size() <= FEW_PER_MULTIPROCESSOR * limits.multiprocessors;
        if leader == 0 && (are_few || input.shape()[axis] <= LONGEST_CROSSED) {
            return None;
        }
        let mut axes: Vec<_> = across.axes().collect();
        axes.sort_by_key(|&(_, strides)| std::cmp::Reverse(gap(strides, leader)));

        let (line_len, threads) =
            (input.shape()[axis], limits.multiprocessors * THREADS_PER_MULTIPROCESSOR);
        let is_wide = across.size() >= threads / if line_len <= MAX_STRIP { 4 } else { 2 };
        // Where threads are too few anyway, what counts is how soon each is done.
        let least = (2 * input.size() / threads).min(BUSY_STRIP);
        let is_whole = is_wide || line_len <= LONGEST_WHOLE;
        let share = if is_whole { line_len } else { (input.size() / (4 * threads)).max(least) };
        let team = (WARP_SIZE as usize / across.size().next_power_of_two()).max(1);
        let strip_len = team * share.next_multiple_of(BATCH).clamp(BATCH, MAX_STRIP);
        Some(Self { lines: Walk::from_axes(axes), steps, line_len, strip_len, team })
    }

    /// # Safety
    /// The pointers must be those of the two layouts, and the arrays must not overlap.
    pub unsafe fn sum<T: Summand>(
        &self,
        device: &Device,
        input: Global<T>,
        output: GlobalMut<T::Sum>,
    ) -> Result<()> {
        let (lines, strips_per_line) = (self.lines.size(), self.line_len.div_ceil(self.strip_len));
        let width = if self.team > 1 { lines.next_power_of_two() } else { lines };
        let plan = StripsPlan {
            lines: self.lines.indexer(),
            line_count: lines as u64,
            width: Divisor::new(width as u64),
            team: self.team as u32,
            steps: self.steps,
            line_len: self.line_len as u64,
            strips_per_line: strips_per_line as u64,
            strip_len: self.strip_len as u32,
        };
        let strips = lines * strips_per_line;
        let landings = Scratch::new(device, if strips_per_line == 1 { 0 } else { strips })?;
        let walk = |carries: &Scratch<T::Carry>, only_totals| {
            let variant = plan.variant(only_totals);
            let arguments = (input, output, plan, carries.ptr_mut(), landings.ptr_mut(), variant);
            let blocks = (width * self.team * strips_per_line).div_ceil(THREADS as usize);
            // SAFETY: there is a carry and a landing for each strip, unless no line has two.
            unsafe {
                device.launch(
                    sum_strips::<T>::kernel(),
                    Grid::from(blocks).knowing(variant.0),
                    arguments,
                )
            }
        };
        if strips_per_line == 1 {
            return walk(&Scratch::new(device, 0)?, false);
        }
        let (totals, carries) = (Scratch::new(device, strips)?, Scratch::new(device, strips)?);
        walk(&totals, true)?;
        let table = Layout::row_major("cumsum", &[lines, strips_per_line, T::Carry::PARTS])?;
        let rows = Lines::new(&table, &table, Some(1));
        // SAFETY: both tables have this layout, and the totals are written.
        unsafe {
            rows.sum::<<T::Carry as Carry>::Part>(
                device,
                totals.ptr().cast(),
                carries.ptr_mut().cast(),
            )
        }?;
        walk(&carries, false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_arrays_take_few_launches_and_short_strips() {
        let strip_len = |input: Layout, axis| {
            let output = Layout::row_major("", input.shape()).unwrap();
            let h100 = Limits::of(crate::device::Model::H100);
            Strips::side_by_side(&input, &output, axis, h100).map(|strips| strips.strip_len)
        };
        let columns = |rows: usize| Layout::row_major("", &[rows, 100]).unwrap();
        assert_eq!(
            [190, 200, 100_000].map(|rows| strip_len(columns(rows), 0)),
            [192, 16, 64].map(Some)
        );
        let transposed = |len: usize| Layout::from_axes(0, [(20, 1), (len, 20)]);
        assert_eq!([9000, 90_000].map(|len| strip_len(transposed(len), 1)), [None, Some(32)]);
    }

    #[test]
    fn columns_go_in_strips_and_rows_do_not() {
        for limits in Limits::of_all_cards() {
            for columns in [2, 17, 1 << 20] {
                let matrix = Layout::row_major("", &[1 << 16, columns]).unwrap();
                let strips = Strips::side_by_side(&matrix, &matrix, 0, limits).unwrap();
                assert!((BATCH..=MAX_STRIP).contains(&(strips.strip_len / strips.team)));
                assert_eq!(strips.team, if columns == 2 { 16 } else { 1 });
                assert!(Strips::side_by_side(&matrix, &matrix, 1, limits).is_none());
            }
        }
    }
}
