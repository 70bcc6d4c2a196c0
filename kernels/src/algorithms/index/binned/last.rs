//! Overwrites: each bin keeps one more than the number of its last item, whose value it then fetches.

use warpmat_std::prelude::*;

use super::{BLOCKS, Binned, NOWHERE, THREADS};

/// So few bins would be too crowded in the L2 cache, and first get their items in shared memory.
pub const LOCAL_BINS: u32 = 4096;

/// A slot is a `u32`.
///
/// # Safety
/// As for `by_words`.
#[kernel(unlisted, threads = THREADS, min_blocks = BLOCKS)]
pub unsafe fn write_last<W: Copy>(plan: Binned) {
    let slots = plan.table.cast::<u32>();
    let fill = |first| {
        if plan.window <= LOCAL_BINS {
            return through_shared_memory(&plan, first);
        }
        plan.for_each_item(
            first,
            |item, _| item + 1,
            |bin, latest| {
                let (slot, latest) = plan.pooled(bin, latest, u32::max);
                if slot != NOWHERE {
                    slots.atomic_max(slot, latest);
                }
            },
        );
    };
    plan.by_words(fill, u32::max, |place, latest| {
        let value: W = plan.values.cast().load(plan.items.offsets_u32(latest - 1)[1]);
        plan.target.cast().store(place, value);
    });
}

/// Where there is room, lanes have copies of their own, and so never meet in a bank.
///
/// # Safety
/// The block must call it, as `by_words` has it fill a window of at most [`LOCAL_BINS`].
unsafe fn through_shared_memory(plan: &Binned, first: u32) {
    let (local, thread) = (shared![u32; LOCAL_BINS], thread::thread_idx_x());
    let copies = 1 << (LOCAL_BINS / plan.window).min(WARP_SIZE).ilog2();
    let for_each_below = |len: u32, visit: &dyn Fn(u32)| {
        (0..len.div_ceil(THREADS))
            .map(|turn| turn * THREADS + thread)
            .filter(|&at| at < len)
            .for_each(visit);
    };
    for_each_below(plan.window * copies, &|slot| local.store(slot, 0));
    block::sync();
    plan.for_each_item(
        first,
        |item, _| item + 1,
        |bin, latest| {
            if bin != NOWHERE {
                local.atomic_max(bin * copies + thread % copies, latest);
            }
        },
    );
    block::sync();
    for_each_below(plan.window, &|bin| {
        let latest = (0..copies)
            .fold(0, |latest, copy| local.load(bin * copies + (copy + bin) % copies).max(latest));
        if latest != 0 {
            plan.table.cast::<u32>().atomic_max(plan.slot(bin, block::index()), latest);
        }
    });
}
