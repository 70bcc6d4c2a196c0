//! The transform of lines that a block holds, by decimation in frequency.
//!
//! A longer line takes a launch for each of its factors. All but the last multiply each frequency by the root whose
//! power is that frequency times the line's index.

use warpmat_std::prelude::*;

use super::butterfly::{Butterfly, radices};
use super::ends::End;
use super::known::OUTER_PASSES;
use super::roots::Roots;
use super::tile::{LARGEST_RADIX, Lane, Pass, Site, Tile, Tiles, most_threads};
use super::{load, product, store};
use crate::closure::heaviest_variant;
use crate::{Complex, Real};

/// The most that the lines of a tile are wide together, if it is multiplied by roots.
const TURNED_BYTES: usize = 256;
/// Odd, so that the lines' factors lie in different banks.
const TURN_PITCH: u32 = LARGEST_RADIX as u32 + 1;
/// Of the kernel's own, beside those of the tile.
pub const STATIC_BYTES: usize = TURNED_BYTES * TURN_PITCH as usize;

pub const fn most_turned_lines<F>() -> usize {
    TURNED_BYTES / size_of::<Complex<F>>()
}

/// What a pass does beside its butterflies.
#[derive(Clone, Copy)]
struct Duties<'a, F> {
    source: &'a End<F>,
    sink: &'a End<F>,
    roots: Roots<F>,
    /// For each line, by how much more each element of a last butterfly is turned than its first.
    turns: Shared<Complex<F>>,
    reads: bool,
    writes: bool,
    is_last: bool,
}

radices!(2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 16);

/// # Safety
/// The tiles must be valid, and the ends have their lines. Only if both are [direct](End::is_direct) may they be the same
/// memory, line for line. With `roots`, a tile may have up to [`most_turned_lines`], and each power must be below their order.
#[kernel(unlisted, threads = most_threads::<F>(), min_blocks = 1)]
pub unsafe fn transform_lines<F: Real>(
    tiles: Tiles<F>,
    source: End<F>,
    sink: End<F>,
    roots: Roots<F>,
) {
    heaviest_variant!(0); // The general kernel, which has every radix and form.
    let (turns, known) =
        (shared![Complex<F>; most_turned_lines::<F>() as u32 * TURN_PITCH], tiles.known.folded());
    let (tiles, [source, sink]) = (known.tiles(tiles), &known.ends([source, sink]));
    let roots = known.roots(roots);
    let (tile, passes) = (Tile::open(&tiles), tiles.network.passes);
    if roots.exist() {
        find_turns(&tile, roots, turns);
    }
    source.bring_in::<false>(&tile);

    let inner = Duties { source, sink, roots, turns, reads: false, writes: false, is_last: false };
    for number in 0..OUTER_PASSES {
        if known.has_after(number) {
            let reads = number == 0 && source.is_direct();
            run_pass(&tile, tile.pass(number), Duties { reads, ..inner });
        }
    }
    for turn in 0..known.or(1, passes) {
        let number = known.or(passes - 1, turn);
        let is_last = number + 1 == passes;
        let (reads, writes) = (number == 0 && source.is_direct(), is_last && sink.is_direct());
        run_pass(&tile, tile.pass(number), Duties { reads, writes, is_last, ..inner });
    }
    sink.send_out::<false>(&tile);
}

/// # Safety
/// The block must call it, as [`transform_lines()`] asks.
unsafe fn find_turns<F: Real>(tile: &Tile<'_, F>, roots: Roots<F>, turns: Shared<Complex<F>>) {
    let last = tile.pass(tile.tiles.network.passes - 1);
    for item in tile.items(tile.tiles.network.len / last.count) {
        let (line, element) = tile.split(item, None);
        let power = element * last.columns * tile.number(line, Lane::Index) as u32;
        store(turns, line * TURN_PITCH + element, roots.get(power));
    }
    block::sync();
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
    let values: [_; R] =
        if duties.reads { duties.source.read::<R, false>(tile, pass, site) } else { site.load() };
    let mut values = values.transformed();
    if !duties.is_last {
        site.turn(pass, &mut values, false);
    } else if duties.roots.exist() {
        turn_by_index(tile, site, duties, &mut values);
    }
    if duties.writes {
        duties.sink.write::<R, false>(tile, pass, site, values)
    } else {
        site.store(values)
    }
}

/// # Safety
/// The site must be of the last pass, and the turns have been found.
unsafe fn turn_by_index<F: Real, const R: usize>(
    tile: &Tile<'_, F>,
    site: &Site<F>,
    Duties { roots, turns, .. }: Duties<'_, F>,
    values: &mut [Complex<F>; R],
) {
    let of_first = roots.get(site.index * tile.number(site.line, Lane::Index) as u32);
    values[0] = product(values[0], of_first);
    for element in 1..R {
        let more = load(turns.at(site.line * TURN_PITCH), element);
        values[element] = product(values[element], product(of_first, more));
    }
}
