//! Shares short lines out among threads.

use warpmat_kernels::algorithms::reduce::{Short, Spread};

use crate::layout::{JointAxis, Walk};

// Tuned on an H100.
/// A thread loads lines so many times, to make up for finding its place...
const TURNS: usize = 2;
/// ...as long as the threads still fill the card this often.
const WAVES: usize = 4;

/// The first line of each thread, and the way to its others. There must be several `lines`, each of which fits
/// a thread's `cells`. The card holds `resident` threads.
pub(in crate::engine) fn share_out<const W: usize>(
    lines: Walk<W>,
    along: JointAxis<W>,
    cells: usize,
    resident: usize,
) -> (Walk<W>, Short<W>) {
    let at_once = Short::<W>::lines_at_once(along.0, cells);
    let wanted = at_once * (lines.size() / (WAVES * resident * at_once)).clamp(1, TURNS);
    // The outermost that is long enough, since that keeps neighbouring threads on neighbouring lines.
    let longest = lines.axes().enumerate().rev().max_by_key(|&(_, (len, _))| len.min(wanted));
    let (axis, (axis_len, across)) = longest.expect("several lines have an axis");
    let spacing = axis_len.div_ceil(wanted);
    let firsts = lines.axes().enumerate();
    let firsts =
        Walk::from_axes(firsts.map(|(at, it)| if at == axis { (spacing, across) } else { it }));
    let inner = lines.axes().skip(axis + 1).map(|(len, _)| len).product();
    let spread = Spread { axis_len, spacing, inner };
    (firsts, Short::new(spread, across, along))
}
