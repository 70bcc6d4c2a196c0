//! Division of integers, which not every pair has.

use core::cell::Cell;

use warpmat_std::prelude::*;

use super::{Input, MapPlan, THREADS, map};
use crate::ops::division::{Division, Whole};

/// The bits of a verdict.
pub const BY_ZERO: u32 = 1;
pub const OVERFLOW: u32 = 2;

/// What the kernel writes to its output.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Written {
    /// Zero where there is none.
    Results,
    /// For a trial, before one of them is overwritten.
    Dividends,
    Divisors,
}

/// Sets bits in `verdict` for the pairs that have no result. It may be null if there are none.
///
/// # Safety
/// As for [`map`].
#[kernel(unlisted, threads = THREADS, min_blocks = if size_of::<T>() == 2 { 3 } else { 0 })]
pub unsafe fn divide<T: Whole>(
    plan: MapPlan,
    output: GlobalMut<T>,
    a: Input<T>,
    b: Input<T>,
    division: Division,
    written: Written,
    verdict: GlobalMut<u32>,
) {
    let faults = Cell::new(0);
    map::<T, _, _, _, _>(&plan, output, (a, b.padded(T::ONE), ()), |(a, b, ())| {
        let result = division.of(a, b).unwrap_or_else(|| {
            faults.set(faults.get() | if b == T::ZERO { BY_ZERO } else { OVERFLOW });
            T::ZERO
        });
        match written {
            Written::Results => result,
            Written::Dividends => a,
            Written::Divisors => b,
        }
    });
    if faults.get() != 0 && faults.get() & !verdict.load_relaxed(0) != 0 {
        verdict.atomic_or(0, faults.get());
    }
}
