//! Circular convolution within a block, for overlap-save and for Bluestein's transform of any length.
//!
//! The passes of a transform run forward, and then from the last to the first, which takes the frequencies in the order
//! that they were left in. Between them, a butterfly multiplies its own by the filter's. It also conjugates them, and the
//! sink the result, which makes the second transform an inverse.

use core::hint::select_unpredictable;

use warpmat_std::prelude::*;

use super::butterfly::{Butterfly, radices};
use super::ends::End;
use super::known::OUTER_PASSES;
use super::tile::{Pass, Site, Tile, Tiles, most_threads};
use crate::array::from_fn;
use crate::closure::heaviest_variant;
use crate::{Complex, Field, Real};

#[derive(Clone, Copy)]
struct Duties<'a, F> {
    source: &'a End<F>,
    sink: &'a End<F>,
    reads: bool,
    writes: bool,
    /// Whether a butterfly comes before the twiddles.
    is_forward: bool,
    /// Whether one comes after them.
    is_backward: bool,
}

radices!(4, 6, 8, 10, 12, 16);

/// # Safety
/// The tiles must be valid, with two passes or more, and the ends have their lines. `spectrum` must be as long as the network.
#[kernel(unlisted, threads = most_threads::<F>(), min_blocks = 1)]
pub unsafe fn filter_lines<F: Real>(
    tiles: Tiles<F>,
    source: End<F>,
    sink: End<F>,
    spectrum: Global<Complex<F>>,
) {
    heaviest_variant!(0); // The general kernel, which has every radix and form.
    let known = tiles.known.folded();
    let (tiles, [source, sink]) = (known.tiles(tiles), &known.ends([source, sink]));
    let (tile, last) = (Tile::open(&tiles), tiles.network.passes - 1);
    source.bring_in::<true>(&tile);

    let inner =
        Duties { source, sink, reads: false, writes: false, is_forward: false, is_backward: false };
    for number in 0..OUTER_PASSES {
        if known.has_after(number) {
            let reads = number == 0 && source.is_direct();
            run_pass(&tile, tile.pass(number), Duties { reads, is_forward: true, ..inner });
        }
    }
    for turn in 0..known.or(1, 2 * last + 1) {
        let turn = known.or(last, turn);
        let mut pass = tile.pass(select_unpredictable(turn > last, 2 * last - turn, turn));
        pass.twiddles = select_unpredictable(turn == last, spectrum, pass.twiddles);
        let (reads, writes) =
            (turn == 0 && source.is_direct(), turn == 2 * last && sink.is_direct());
        let (is_forward, is_backward) = (turn <= last, turn >= last);
        run_pass(&tile, pass, Duties { reads, writes, is_forward, is_backward, ..inner });
    }
    for turn in 0..OUTER_PASSES {
        let number = OUTER_PASSES - 1 - turn;
        if known.has_after(number) {
            let writes = number == 0 && sink.is_direct();
            run_pass(&tile, tile.pass(number), Duties { writes, is_backward: true, ..inner });
        }
    }
    sink.send_out::<true>(&tile);
}

/// # Safety
/// The site must be of the pass, and of radix `R`.
unsafe fn run_butterfly<F: Real, const R: usize>(
    tile: &Tile<'_, F>,
    pass: Pass<F>,
    site: &Site<F>,
    duties: Duties<'_, F>,
) where
    [Complex<F>; R]: Butterfly,
{
    let Duties { source, sink, reads, writes, is_forward, is_backward } = duties;
    let mut values: [_; R] =
        if reads { source.read::<R, true>(tile, pass, site) } else { site.load() };
    if is_forward {
        values = values.transformed();
    }
    site.turn(pass, &mut values, is_forward && is_backward);
    if is_forward && is_backward {
        values = from_fn(|element| values[element].conjugate());
    }
    if is_backward {
        values = values.transformed();
    }
    if writes { sink.write::<R, true>(tile, pass, site, values) } else { site.store(values) }
}
