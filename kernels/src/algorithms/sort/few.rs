//! Sorts few keys in one launch: each counts those that go before it.
//!
//! That is a comparison for every pair, but the whole card takes part, and nothing waits. A warp takes a few
//! keys, and its lanes share out all others.

use warpmat_std::prelude::*;

use super::Key;
use super::pass::SortPlan;
use crate::array::from_fn;

pub const THREADS: u32 = 256;
pub const KEYS_PER_BLOCK: usize = (THREADS / WARP_SIZE) as usize * OWN;
/// The keys of a warp, and those of the others that a lane has in flight.
const OWN: usize = 4;
const OTHERS: usize = 8;

/// It uses neither the plan's spare arrays nor its progress.
///
/// # Safety
/// The plan must describe its arrays, of one line with at least one key, with a block for every [`KEYS_PER_BLOCK`].
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn sort_few<K: Key>(plan: SortPlan<K>) {
    let (lane, first) = (warp::lane_id(), grid::thread_index() as u32 / WARP_SIZE * OWN as u32);
    let len = plan.lines.bounds.elements as u32;
    let key_at = |position: u32| plan.keys.load(position.min(len - 1));
    let own: [K; OWN] = from_fn(|i| key_at(first + i as u32).rank(plan.encoding));
    let (mut before, mut start) = ([0; OWN], lane);
    while start < len {
        let position = |other: usize| start + other as u32 * WARP_SIZE;
        let others: [K; OTHERS] = from_fn(|other| key_at(position(other)));
        for other in 0..OTHERS {
            // Past the end it ties with the last of all, and so goes before none.
            let key = if position(other) < len { others[other] } else { K::last(plan.encoding) };
            let rank = key.rank(plan.encoding);
            for i in 0..OWN {
                before[i] += u32::from(
                    (rank < own[i]) | ((rank == own[i]) & (position(other) < first + i as u32)),
                );
            }
        }
        start = position(OTHERS);
    }
    let places = before.map(|count| warp::reduce(count, |a, b| a + b));
    let (position, place) =
        (first + lane, (0..OWN).map(|i| if lane == i as u32 { places[i] } else { 0 }).sum::<u32>());
    if lane >= OWN as u32 || position >= len {
        return;
    }
    if plan.keeps_keys {
        plan.output.keys.store(place, key_at(position));
    }
    let payload =
        if plan.payloads.address() == 0 { position } else { plan.payloads.load(position) };
    match plan.output.payloads {
        unwanted if unwanted.address() == 0 => {}
        wide if plan.widens_payloads => wide.cast::<u64>().store(place, payload.into()),
        narrow => narrow.store(place, payload),
    }
}
