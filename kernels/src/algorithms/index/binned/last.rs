//! Overwrites: each bin keeps one more than the number of its last item, whose value it then fetches.

use warpmat_std::prelude::*;

use super::{BLOCKS, Binned, NOWHERE, THREADS};

/// With so many items for each slot, most come too late, and a load that says so is quicker than an atomic.
const CROWDED: u32 = 4;

/// A slot is a `u32`.
///
/// # Safety
/// As for `by_words`.
#[kernel(unlisted, threads = THREADS, min_blocks = BLOCKS)]
pub unsafe fn write_last<W: Copy>(plan: Binned) {
    let (slots, local) = (plan.table.cast::<u32>(), plan.local);
    let is_crowded = plan.item_count / CROWDED > plan.bin_count << plan.copy_bits;
    let raise = |bin: u32, latest: u32| {
        if !local.is_used() {
            let (slot, latest) = plan.pooled(bin, latest, u32::max);
            if slot != NOWHERE && !(is_crowded && slots.load_relaxed(slot) > latest) {
                slots.post_max(slot, latest);
            }
        } else if bin != NOWHERE {
            local.raise(bin, latest);
        }
    };
    let flush = |bin: u32| match local.greatest(bin) {
        0 => {}
        latest => slots.post_max(plan.slot(bin, block::index()), latest),
    };
    let fill = |first| local.around(|| plan.for_each_item(first, |item, _| item + 1, raise), flush);
    plan.by_words(fill, u32::max, |place, latest| {
        let value: W = plan.values.cast().load(plan.items.offsets_u32(latest - 1)[1]);
        plan.target.cast().store(place, value);
    });
}
