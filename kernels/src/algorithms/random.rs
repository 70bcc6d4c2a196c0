//! Fills arrays with random numbers.
//!
//! One draw gives several numbers, which go to places a warp apart in row-major order: so stores
//! coalesce at any alignment, and each number depends on its place alone. The last block to finish
//! moves the generator's position on, so a replayed launch draws afresh.

use warpmat_std::prelude::*;
use warpmat_std::random::{Generator, RandomFloat};

use crate::array::advance;
use crate::{Indexer, Real, Scalar};

pub const THREADS: u32 = 256;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct RandomPlan {
    pub places: Indexer<1>,
    pub size: u64,
    pub seed: u64,
    /// The first item that nothing has drawn from.
    pub position: GlobalMut<u64>,
    /// Zero at launch.
    pub arrivals: GlobalMut<u32>,
    pub stream: u32,
    pub is_contiguous: bool,
}

/// `low + width * uniform`, which rounding must not carry past `highest`.
///
/// # Safety
/// As for `fill`.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn fill_uniform<T: Real + RandomFloat>(
    output: GlobalMut<T>,
    plan: RandomPlan,
    low: T,
    width: T,
    highest: T,
) {
    fill(output, &plan, Generator::uniforms, |x: T| x.mul_add(width, low).least(highest));
}

/// # Safety
/// As for `fill`.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn fill_normal<T: Real + RandomFloat>(
    output: GlobalMut<T>,
    plan: RandomPlan,
    mean: T,
    sd: T,
) {
    fill(output, &plan, Generator::normals, |x: T| x.mul_add(sd, mean));
}

/// From `low` to `low + span`, both included. The sum wraps, so it serves both signs.
///
/// # Safety
/// As for `fill`.
#[kernel(unlisted, threads = THREADS)]
pub unsafe fn fill_integers<W: Scalar>(
    output: GlobalMut<W>,
    plan: RandomPlan,
    low: u64,
    span: u64,
) {
    let finish = |number: u64| low.wrapping_add(number).cast();
    // With a loop of its own, a short range is spared the multiplications of a long one.
    match u32::try_from(span) {
        Ok(short) if short < u32::MAX => {
            fill(output, &plan, |it| it.integers(short.into()), finish)
        }
        _ => fill(output, &plan, |it| it.integers(span), finish),
    }
}

/// Any number of blocks will do.
///
/// # Safety
/// Every thread must call it. The plan must describe `output`, and have a position and a counter
/// that no other launch uses meanwhile.
unsafe fn fill<D: Copy, T: Copy>(
    output: GlobalMut<T>,
    plan: &RandomPlan,
    draw: impl Fn(&mut Generator) -> Pack<D>,
    finish: impl Fn(D) -> T,
) {
    let (warp_size, per_draw) = (u64::from(WARP_SIZE), Pack::<D>::LEN as u64);
    let items = plan.size.div_ceil(warp_size * per_draw) * warp_size;
    let (position, lane) = (plan.position.load(0), u64::from(warp::lane_id()));
    let whole_items =
        if plan.is_contiguous { plan.size / (warp_size * per_draw) * warp_size } else { 0 };
    // The loop is the same for the whole block, which lets its threads share the keys of the draws.
    let mut start = u64::from(block::index()) * u64::from(THREADS);
    while start < items {
        let item = start + u64::from(thread::thread_idx_x());
        let mut numbers =
            draw(&mut Generator::new(plan.seed, plan.stream, position.wrapping_add(item)));
        let mut index = (item - lane) * per_draw + lane;
        if item < whole_items {
            (0..Pack::<D>::LEN)
                .for_each(|i| output.at(index).store(i as u32 * WARP_SIZE, finish(numbers[i])));
        } else {
            for _ in 0..thread::opaque(per_draw as u32) {
                let front = numbers[0];
                if index < plan.size {
                    output.store(plan.places.offsets(index)[0], finish(front));
                }
                advance(&mut numbers, front);
                index += warp_size;
            }
        }
        start += grid::thread_count();
        // Warps share sectors of an offset array, which the cache would write twice if they drifted apart.
        block::sync();
    }
    if grid::is_last_to_arrive(plan.arrivals, thread::grid_dim_x()) && thread::thread_idx_x() == 0 {
        plan.position.store(0, position.wrapping_add(items));
    }
}
