//! Circular convolution within a block, for overlap-save and for Bluestein's transform of any length.
//!
//! The passes of a transform run forward, and then from the last to the first, which takes the frequencies in the order
//! that they were left in. Between them, a butterfly multiplies its own by the filter's. It also conjugates them, and the
//! sink the result, which makes the second transform an inverse.

use warpmat_std::prelude::*;

use super::butterfly::{Butterfly, radices};
use super::ends::End;
use super::tile::{Pass, Site, Tile, Tiles, most_threads, resident_blocks};
use crate::array::from_fn;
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

radices!([4, 6, 8, 10, 12, 16], Duties<'_, F>);

/// # Safety
/// The tiles must be valid, with two passes or more, and the ends have their lines. `spectrum` must be as long as the network.
#[kernel(unlisted, threads = most_threads::<F>(), min_blocks = resident_blocks::<F>())]
pub unsafe fn filter_lines<F: Real>(
    tiles: Tiles<F>,
    source: End<F>,
    sink: End<F>,
    spectrum: Global<Complex<F>>,
) {
    let (tile, last) = (Tile::open(&tiles), tiles.network.passes - 1);
    source.bring_in::<true>(&tile);
    for turn in 0..2 * last + 1 {
        let mut pass = tile.pass(turn.min(2 * last - turn));
        if turn == last {
            pass.twiddles = spectrum;
        }
        let (reads, writes) =
            (turn == 0 && source.is_direct(), turn == 2 * last && sink.is_direct());
        let (is_forward, is_backward) = (turn <= last, turn >= last);
        let duties =
            Duties { source: &source, sink: &sink, reads, writes, is_forward, is_backward };
        let deal = if reads { Some(source.deal) } else { writes.then_some(sink.deal) };
        for item in tile.items(pass.count) {
            if let Some(site) = tile.site(pass, deal, item) {
                run(&tile, pass, &site, duties);
            }
        }
        block::sync();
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
