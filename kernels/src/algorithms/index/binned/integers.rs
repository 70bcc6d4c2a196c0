//! Adds integers, whose sums wrap alike in any order.

use warpmat_std::atomic::AtomicInteger;
use warpmat_std::prelude::*;

use super::{BLOCKS, Binned, NOWHERE, THREADS};
use crate::Scalar;

/// A slot is a `u64`: the sum of its items.
///
/// # Safety
/// As for `by_words`.
#[kernel(unlisted, threads = THREADS, min_blocks = BLOCKS)]
pub unsafe fn add_integers<T: Scalar>(plan: Binned) {
    let (target, values) = (plan.target.cast::<T>(), plan.values.cast::<T>());
    let (slots, local) = (plan.table.cast::<u64>(), plan.local);
    let add = |bin: u32, term: T| {
        if !local.is_used() {
            let (slot, sum) = plan.pooled(bin, term.cast(), u64::wrapping_add);
            if slot != NOWHERE {
                slots.post_add(slot, sum);
            }
        } else if bin != NOWHERE {
            local.add(0, bin, term.cast());
        }
    };
    let flush = |bin: u32| slots.post_add(plan.slot(bin, block::index()), local.total(0, bin));
    let fill = |first| {
        local.around(|| plan.for_each_item(first, |_, offset| values.load(offset), add), flush)
    };
    plan.by_words(fill, u64::wrapping_add, |place, sum| {
        target.store(place, target.load(place).plus(sum.cast()))
    });
}

/// The target is its own table, which the items go into once all indices are checked.
///
/// # Safety
/// Every thread of a cooperative launch must call it. The plan must describe its arrays, with one window and no copies.
#[kernel(unlisted, threads = THREADS, min_blocks = BLOCKS)]
pub unsafe fn add_in_place<W: AtomicInteger + Scalar>(plan: Binned) {
    plan.for_each_item(0, |_, _| (), |_, ()| {});
    grid::sync(plan.barrier);
    if plan.lookup.verdict.is_bad_so_far() {
        return;
    }
    plan.for_each_item(
        0,
        |_, offset| plan.values.cast::<W>().load(offset),
        |bin, term| {
            let (bin, sum) = plan.pooled(bin, term, W::plus);
            if bin != NOWHERE {
                plan.target.cast::<W>().post_add(plan.places.offsets_u32(bin)[0], sum);
            }
        },
    );
}
