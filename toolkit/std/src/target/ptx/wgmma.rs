//! The products of warp groups.

use core::arch::asm;

use super::stay_converged;
use crate::mma::Narrow;
use crate::wgmma::{ALIGNMENT, SIDE, Sums};

/// How far one instruction sums.
const STEP: u32 = 16;
const ELEMENT_BYTES: u32 = 2;
const LINE_BYTES: u32 = SIDE * ELEMENT_BYTES;

/// Tells the tensor cores where an operand lies. Its fields count in units of 16 bytes.
#[inline(always)]
fn descriptor(address: u32) -> u64 {
    const SQUARE_PITCH: u64 = ((SIDE * LINE_BYTES / 16) as u64) << 16;
    const PITCH_OF_EIGHT_LINES: u64 = ((ALIGNMENT / 16) as u64) << 32;
    const SWIZZLED_LINES: u64 = 1 << 62;
    const ADDRESS_MASK: u32 = (1 << 18) - 1;
    SWIZZLED_LINES | PITCH_OF_EIGHT_LINES | SQUARE_PITCH | u64::from((address & ADDRESS_MASK) / 16)
}

#[inline(always)]
pub fn publish_to_warp_groups() {
    // SAFETY: it only orders accesses.
    unsafe { asm!("fence.proxy.async.shared::cta;", options(nostack)) }
}

/// # Safety
/// As for [`crate::wgmma::start`].
#[inline(always)]
pub unsafe fn start_group_product<T: Narrow, const IS_ROW_MAJOR: bool>(
    a: u32,
    b: u32,
    sums: &mut Sums,
) {
    macro_rules! wgmma {
        ($types:literal, $a:ident, $b:ident) => {
            wgmma!($types, $a, $b, 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31)
        };
        ($types:literal, $a:ident, $b:ident, $($n:literal)*) => {
            asm!(
                concat!(
                    "wgmma.mma_async.sync.aligned.m64n256k16.f32.", $types, " {{{}, {}, {}, {}",
                    $(wgmma!(@block $n),)* "}}, {}, {}, 1, 1, 1, 0, {};"
                ),
                inout(reg32) sums[0][0], inout(reg32) sums[0][1], inout(reg32) sums[0][2], inout(reg32) sums[0][3],
                $(inout(reg32) sums[$n][0], inout(reg32) sums[$n][1], inout(reg32) sums[$n][2], inout(reg32) sums[$n][3],)*
                in(reg64) $a, in(reg64) $b, const !IS_ROW_MAJOR as u32,
                options(nostack),
            )
        };
        (@block $n:literal) => { ", {}, {}, {}, {}" };
    }
    stay_converged();
    // SAFETY: as the caller promises.
    unsafe {
        asm!("wgmma.fence.sync.aligned;", options(nostack));
        for step in 0..SIDE / STEP {
            let [along, across] =
                [ELEMENT_BYTES, LINE_BYTES].map(|bytes| u64::from(step * STEP * bytes / 16));
            let (a, b) =
                (descriptor(a) + along, descriptor(b) + if IS_ROW_MAJOR { along } else { across });
            if T::IS_BF16 { wgmma!("bf16.bf16", a, b) } else { wgmma!("f16.f16", a, b) }
        }
        asm!("wgmma.commit_group.sync.aligned;", options(nostack));
    }
}

/// No use of `results` moves ahead of the wait.
///
/// # Safety
/// The whole group must make the same call.
#[inline(always)]
pub unsafe fn wait_for_group_products<const PENDING: u32>(results: &mut [f32]) {
    stay_converged();
    // SAFETY: as the caller promises; the rest are comments.
    unsafe {
        asm!("wgmma.wait_group.sync.aligned {};", const PENDING, options(nostack));
        for result in results {
            asm!("// {}", inout(reg32) * result, options(nostack));
        }
    }
}
