//! Matrix products on tensor cores.
//!
//! A warp holds each matrix spread over its lanes. For `f64`, with `g = lane / 4` and `t = lane % 4`:
//!
//! | Matrix | Size | A lane's `i`th value is at |
//! |---|---|---|
//! | `a` | 16 x K | row `g + 8 * (i % 2)`, column `t + 4 * (i / 2)` |
//! | `b` | K x 8 | row `t + 4 * i`, column `g` |
//! | `c` | 16 x 8 | row `g + 8 * (i / 2)`, column `2 * t + i % 2` |
//!
//! Floats of 16 bits come in [`Square`]s, and are summed as `f32`, with `c` as above.

use crate::{Shared, bf16, f16, target};

/// A lane's part of 8 x 8 floats of 16 bits: columns `2 * t` and `2 * t + 1` of row `g`.
pub type Square = u32;

/// `f16` or `bf16`. It is sealed.
pub trait Narrow: Copy + sealed::Narrow + 'static {
    /// The least [`arch`](crate::thread::arch) whose tensor cores take it.
    const SINCE: u32;
}

pub(crate) mod sealed {
    pub trait Narrow {
        const IS_BF16: bool;
        fn widened(bits: u16) -> f32;
    }
}

macro_rules! narrow {
    ($($float:ident: $since:literal, $is_bf16:literal;)*) => {$(
        impl Narrow for $float {
            const SINCE: u32 = $since;
        }

        impl sealed::Narrow for $float {
            const IS_BF16: bool = $is_bf16;

            fn widened(bits: u16) -> f32 {
                Self::from_bits(bits).to_f32()
            }
        }
    )*};
}
narrow! { f16: 75, false; bf16: 80, true; }

/// Reads four squares. Lane `8 * i + r` points to row `r` of square `i`, or with `TRANSPOSES` to its
/// column `r`.
///
/// # Safety
/// All 32 lanes must make the same call. Each reads eight elements, aligned to 16 bytes, and must keep
/// [the rules of an access](crate::memory#safety).
#[inline(always)]
#[track_caller]
pub unsafe fn load_squares<T: Narrow, const TRANSPOSES: bool>(line: Shared<T>) -> [Square; 4] {
    // SAFETY: as the caller promises.
    unsafe { target::load_squares::<TRANSPOSES>(line.address() as u32) }
}

/// Adds `a * b^T` to `c`, for each `b` and its own `c`. All are 16 x 16. The squares of `a` come column by
/// column, those of each `b` row by row, and each `c` as its two halves of 8 columns.
///
/// # Panics
/// If [`arch`](crate::thread::arch) is below [`Narrow::SINCE`].
///
/// # Safety
/// All 32 lanes must make the same call.
#[inline(always)]
#[track_caller]
pub unsafe fn m16n16k16<T: Narrow>(a: [Square; 4], b: &[[Square; 4]], c: &mut [[[f32; 4]; 2]]) {
    assert!(target::arch() >= T::SINCE, "these tensor cores do not take that type");
    target::stay_converged();
    // SAFETY: as the caller promises.
    unsafe {
        for (b, c) in b.iter().zip(c) {
            c[0] = target::mma_narrow::<T>(a, [b[0], b[1]], c[0]);
            c[1] = target::mma_narrow::<T>(a, [b[2], b[3]], c[1]);
        }
    }
}

/// Returns `a * b + c`, where K is 4, 8 or 16: `a` has K / 2 values a lane, and `b` K / 4.
///
/// # Panics
/// If [`arch`](crate::thread::arch) is below 80.
///
/// # Safety
/// All 32 lanes must make the same call.
#[inline(always)]
#[track_caller]
pub unsafe fn m16n8<const A: usize, const B: usize>(
    a: [f64; A],
    b: [f64; B],
    c: [f64; 4],
) -> [f64; 4] {
    const { assert!(A == 2 * B && matches!(B, 1 | 2 | 4), "K is 4, 8 or 16") };
    assert!(target::arch() >= 80, "FP64 tensor cores need sm_80");
    // SAFETY: as the caller promises.
    unsafe { target::mma(a, b, c) }
}
