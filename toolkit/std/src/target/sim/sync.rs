//! Operations that threads do together.

use core::mem::MaybeUninit;

use warpmat_sim::intrinsics::{self as sim, Lanes, lane};

use super::atomic::updated;
use crate::Shared;
use crate::mma::{Narrow, Square};
use crate::target::{Number, Shuffle, Update};

pub fn active_lanes() -> u32 {
    1 << lane()
}

/// # Safety
/// Only on a GPU: here, threads that fail to meet are a fault.
#[track_caller]
pub unsafe fn barrier() {
    sim::barrier();
}

/// # Safety
/// As for [`barrier`].
#[track_caller]
pub unsafe fn sync_warp(mask: u32) {
    sim::sync_warp(mask);
}

/// # Safety
/// The source lane must pass a `T` too.
#[track_caller]
pub unsafe fn shuffle<T: Copy>(shuffle: Shuffle, mask: u32, value: T, operand: u32) -> T {
    let mut value = MaybeUninit::new(value);
    // SAFETY: any value may be seen as bytes that may be uninitialised.
    let bytes =
        unsafe { core::slice::from_raw_parts_mut(value.as_mut_ptr().cast(), size_of::<T>()) };
    shuffle_bytes(shuffle, mask, bytes, operand);
    // SAFETY: the bytes are now those of the source lane's `T`.
    unsafe { value.assume_init() }
}

#[track_caller]
fn shuffle_bytes(shuffle: Shuffle, mask: u32, bytes: &mut [MaybeUninit<u8>], operand: u32) {
    let (lane, operand) = (lane(), operand % 32);
    let source = match shuffle {
        Shuffle::Index => operand,
        Shuffle::Up => lane.wrapping_sub(operand),
        Shuffle::Down => lane + operand,
        Shuffle::Xor => lane ^ operand,
    };
    sim::shuffle(mask, bytes, if source < 32 { source } else { lane });
}

fn lanes_where<I>(lanes: &Lanes<I>, holds: impl Fn(&I) -> bool) -> u32 {
    lanes
        .iter()
        .rev()
        .fold(0, |mask, input| mask << 1 | u32::from(input.as_ref().is_some_and(&holds)))
}

/// # Safety
/// As for [`barrier`].
#[track_caller]
pub unsafe fn ballot(mask: u32, vote: bool) -> u32 {
    sim::warp_collective(mask, vote, |votes| lanes_where(votes, |&vote| vote))
}

/// # Safety
/// As for [`barrier`].
#[track_caller]
pub unsafe fn match_any(mask: u32, value: u32) -> u32 {
    sim::warp_collective(mask, value, move |values| lanes_where(values, |&other| other == value))
}

/// # Safety
/// As for [`barrier`].
#[track_caller]
pub unsafe fn warp_reduce(update: Update, number: Number, mask: u32, value: u32) -> u32 {
    let combine = move |a: u32, b: u32| updated(update, number, false, a.into(), b.into()) as u32;
    sim::warp_collective(mask, value, move |values| {
        values.iter().flatten().copied().reduce(combine).unwrap_or(value)
    })
}

/// # Safety
/// As for [`barrier`].
#[track_caller]
pub unsafe fn mma<const A: usize, const B: usize>(
    a: [f64; A],
    b: [f64; B],
    c: [f64; 4],
) -> [f64; 4] {
    let (mut all_a, mut all_b) = ([0.0; 8], [0.0; 4]);
    all_a[..A].copy_from_slice(&a);
    all_b[..B].copy_from_slice(&b);
    mma_of_depth(4 * B, all_a, all_b, c)
}

/// Not generic, so that it is compiled once, and optimised though its callers may not be.
#[inline(never)]
#[track_caller]
fn mma_of_depth(depth: usize, a: [f64; 8], b: [f64; 4], c: [f64; 4]) -> [f64; 4] {
    let (g, t) = (lane() as usize / 4, lane() as usize % 4);
    sim::warp_collective(u32::MAX, (a, b), move |lanes| {
        let held = |lane: usize| lanes[lane].as_ref().expect("all 32 lanes take part in an mma");
        core::array::from_fn(|i| {
            let term = |sum, k: usize| {
                let a = held(4 * g + k % 4).0[i / 2 + 2 * (k / 4)];
                a.mul_add(held(4 * (2 * t + i % 2) + k % 4).1[k / 4], sum)
            };
            (0..depth).fold(c[i], term)
        })
    })
}

pub fn stay_converged() {}

/// # Safety
/// As for [`barrier`].
#[track_caller]
pub unsafe fn mma_narrow<T: Narrow>(a: [Square; 4], b: [Square; 2], c: [f32; 4]) -> [f32; 4] {
    let (g, t) = (lane() as usize / 4, lane() as usize % 4);
    let pair = |square: Square| [square as u16, (square >> 16) as u16].map(T::widened);
    sim::warp_collective(u32::MAX, (a.map(pair), b.map(pair)), move |lanes| {
        let held = |lane: usize| lanes[lane].as_ref().expect("all 32 lanes take part in an mma");
        core::array::from_fn(|i| {
            let term = |sum, k: usize| {
                let a = held(4 * g + k % 8 / 2).0[i / 2 + 2 * (k / 8)][k % 2];
                sum + a * held(4 * (2 * t + i % 2) + k % 8 / 2).1[k / 8][k % 2]
            };
            (0..16).fold(c[i], term)
        })
    })
}

/// # Safety
/// As for [`crate::mma::load_squares`].
#[track_caller]
pub unsafe fn load_squares<const TRANSPOSES: bool>(address: u32) -> [Square; 4] {
    let (g, t) = (lane() as usize / 4, lane() as usize % 4);
    // SAFETY: as the caller promises.
    let line: [u16; 8] = unsafe { Shared::from_address(address).load_array(0) };
    sim::warp_collective(u32::MAX, line, move |lanes| {
        core::array::from_fn(|square| {
            let element = |column: usize| {
                let (line, along) = if TRANSPOSES { (column, g) } else { (g, column) };
                u32::from(lanes[8 * square + line].expect("all 32 lanes load squares")[along])
            };
            element(2 * t) | element(2 * t + 1) << 16
        })
    })
}
