//! Operations that threads do together.
//!
//! They are LLVM intrinsics because those are convergent. An `asm!` is not, and would be copied
//! into the arms of a branch.

use core::arch::asm;
use core::mem::MaybeUninit;

use crate::mma::{Narrow, Square};
use crate::target::{Number, Shuffle, Update};

/// A register's worth of a value, which may hold padding.
type Word = MaybeUninit<u32>;

// SAFETY: these are LLVM's signatures. All but `active_lanes` need their threads to call together.
llvm_intrinsics! {
    #[link_name = "llvm.nvvm.barrier.cta.sync.aligned.all"]
    fn barrier_sync(barrier: u32);
    #[link_name = "llvm.nvvm.bar.warp.sync"]
    pub fn sync_warp(mask: u32);
    #[link_name = "llvm.nvvm.shfl.sync.idx.i32"]
    fn shuffle_index(mask: u32, word: Word, operand: u32, limit: u32) -> Word;
    #[link_name = "llvm.nvvm.shfl.sync.up.i32"]
    fn shuffle_up(mask: u32, word: Word, operand: u32, limit: u32) -> Word;
    #[link_name = "llvm.nvvm.shfl.sync.down.i32"]
    fn shuffle_down(mask: u32, word: Word, operand: u32, limit: u32) -> Word;
    #[link_name = "llvm.nvvm.shfl.sync.bfly.i32"]
    fn shuffle_xor(mask: u32, word: Word, operand: u32, limit: u32) -> Word;
    #[link_name = "llvm.nvvm.vote.ballot.sync"]
    pub fn ballot(mask: u32, vote: bool) -> u32;
    #[link_name = "llvm.nvvm.match.any.sync.i32"]
    pub fn match_any(mask: u32, value: u32) -> u32;
    #[link_name = "llvm.nvvm.activemask"]
    pub safe fn active_lanes() -> u32;
}

/// # Safety
/// Every thread of the block must reach this very call.
#[inline(always)]
pub unsafe fn barrier() {
    // SAFETY: as the caller promises.
    unsafe { barrier_sync(0) }
}

/// # Safety
/// The lanes of `mask` must make the same call, and the source must be one of them.
#[inline(always)]
pub unsafe fn shuffle<T: Copy>(shuffle: Shuffle, mask: u32, value: T, operand: u32) -> T {
    const LAST_LANE: u32 = 31;
    /// The value, padded to whole words.
    #[repr(C, align(4))]
    struct Words<T>(MaybeUninit<T>);
    let mut words = Words(MaybeUninit::new(value));
    // SAFETY: the words lie within `words`, and end up as those of the source lane's `T`.
    unsafe {
        for i in 0..size_of::<Words<T>>() / 4 {
            let word = (&raw mut words).cast::<Word>().add(i);
            *word = match shuffle {
                Shuffle::Index => shuffle_index(mask, *word, operand, LAST_LANE),
                Shuffle::Up => shuffle_up(mask, *word, operand, 0),
                Shuffle::Down => shuffle_down(mask, *word, operand, LAST_LANE),
                Shuffle::Xor => shuffle_xor(mask, *word, operand, LAST_LANE),
            };
        }
        words.0.assume_init()
    }
}

/// The `mma` intrinsic is not convergent, and moves into branches. An `asm!` right after a warp
/// sync stays where it is, and ptxas drops the sync.
///
/// # Safety
/// As for [`crate::mma::m16n8`].
#[inline(always)]
pub unsafe fn mma<const A: usize, const B: usize>(
    a: [f64; A],
    b: [f64; B],
    mut c: [f64; 4],
) -> [f64; 4] {
    macro_rules! mma {
        ($k:literal, $operands:literal, [$($i:literal)*], [$($j:literal)*]) => {
            asm!(
                concat!("mma.sync.aligned.m16n8k", $k, ".row.col.f64.f64.f64.f64 {{{0}, {1}, {2}, {3}}}, ", $operands, ", {{{0}, {1}, {2}, {3}}};"),
                inout(reg64) c[0], inout(reg64) c[1], inout(reg64) c[2], inout(reg64) c[3],
                $(in(reg64) a[$i],)* $(in(reg64) b[$j],)*
                options(nomem, nostack),
            )
        };
    }
    // SAFETY: as the caller promises.
    unsafe {
        sync_warp(u32::MAX);
        match B {
            // Before sm_90 there are only products of 8 x 4 by 4 x 8.
            _ if super::arch() < 90 => {
                for i in 0..A {
                    asm!(
                        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {{{0}, {1}}}, {{{2}}}, {{{3}}}, {{{0}, {1}}};",
                        inout(reg64) c[i % 2 * 2], inout(reg64) c[i % 2 * 2 + 1],
                        in(reg64) a[i], in(reg64) b[i / 2],
                        options(nomem, nostack),
                    );
                }
            }
            1 => mma!(4, "{{{4}, {5}}}, {{{6}}}", [0 1], [0]),
            2 => mma!(8, "{{{4}, {5}, {6}, {7}}}, {{{8}, {9}}}", [0 1 2 3], [0 1]),
            _ => {
                mma!(16, "{{{4}, {5}, {6}, {7}, {8}, {9}, {10}, {11}}}, {{{12}, {13}, {14}, {15}}}", [0 1 2 3 4 5 6 7], [0 1 2 3])
            }
        }
    }
    c
}

/// Keeps the `asm!` after it from being copied into branches. Unlike a warp sync, it leaves ptxas free
/// to put loads between the products.
#[inline(always)]
pub fn stay_converged() {
    active_lanes();
}

/// # Safety
/// The lanes of `mask` must make the same call, on sm_80 or later. `update` must be no swap.
#[inline(always)]
pub unsafe fn warp_reduce(update: Update, number: Number, mask: u32, value: u32) -> u32 {
    let result;
    macro_rules! redux {
        ($op:literal) => {
            asm!(concat!("redux.sync.", $op, " {}, {}, {};"), out(reg32) result, in(reg32) value, in(reg32) mask, options(nomem, nostack))
        };
    }
    stay_converged();
    // SAFETY: as the caller promises.
    unsafe {
        match (update, number) {
            (Update::Min, Number::I32) => redux!("min.s32"),
            (Update::Min, _) => redux!("min.u32"),
            (Update::Max, Number::I32) => redux!("max.s32"),
            (Update::Max, _) => redux!("max.u32"),
            (Update::And, _) => redux!("and.b32"),
            (Update::Or, _) => redux!("or.b32"),
            (Update::Xor, _) => redux!("xor.b32"),
            _ => redux!("add.u32"),
        }
    }
    result
}

/// # Safety
/// As for [`crate::mma::m16n16k16`], with no branch since [`stay_converged`].
#[inline(always)]
pub unsafe fn mma_narrow<T: Narrow>(a: [Square; 4], b: [Square; 2], mut c: [f32; 4]) -> [f32; 4] {
    macro_rules! mma {
        ($form:literal, $operands:literal, [$($i:literal)*], [$($j:literal)*]) => {
            asm!(
                concat!("mma.sync.aligned.", $form, ".f32 {{{0}, {1}, {2}, {3}}}, ", $operands, ", {{{0}, {1}, {2}, {3}}};"),
                inout(reg32) c[0], inout(reg32) c[1], inout(reg32) c[2], inout(reg32) c[3],
                $(in(reg32) a[$i],)* $(in(reg32) b[$j],)*
                options(nomem, nostack),
            )
        };
    }
    // SAFETY: as the caller promises.
    unsafe {
        if T::IS_BF16 {
            mma!("m16n8k16.row.col.f32.bf16.bf16", "{{{4}, {5}, {6}, {7}}}, {{{8}, {9}}}", [0 1 2 3], [0 1]);
        } else if super::arch() >= 80 {
            mma!("m16n8k16.row.col.f32.f16.f16", "{{{4}, {5}, {6}, {7}}}, {{{8}, {9}}}", [0 1 2 3], [0 1]);
        } else {
            mma!("m16n8k8.row.col.f32.f16.f16", "{{{4}, {5}}}, {{{6}}}", [0 1], [0]);
            mma!("m16n8k8.row.col.f32.f16.f16", "{{{4}, {5}}}, {{{6}}}", [2 3], [1]);
        }
    }
    c
}

/// # Safety
/// As for [`crate::mma::load_squares`].
#[inline(always)]
pub unsafe fn load_squares<const TRANSPOSES: bool>(address: u32) -> [Square; 4] {
    let (a, b, c, d);
    macro_rules! load {
        ($form:literal) => {
            asm!(
                concat!("ldmatrix.sync.aligned.m8n8.x4", $form, ".shared.b16 {{{}, {}, {}, {}}}, [{}];"),
                out(reg32) a, out(reg32) b, out(reg32) c, out(reg32) d, in(reg32) address,
                options(nostack),
            )
        };
    }
    stay_converged();
    // SAFETY: as the caller promises.
    unsafe { if TRANSPOSES { load!(".trans") } else { load!("") } }
    [a, b, c, d]
}
