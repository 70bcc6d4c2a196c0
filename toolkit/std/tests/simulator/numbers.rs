//! Where a GPU's arithmetic is not the host's.

use std::sync::atomic::Ordering::Relaxed;

use warpmat_std::atomic::AtomicF32;
use warpmat_std::prelude::*;

use crate::{outcomes, place};

#[test]
fn atomic_sums_drop_subnormal_numbers_only_in_global_memory() {
    let tiny = f32::MIN_POSITIVE / 4.0;
    let kernel = |words: GlobalMut<u32>| unsafe {
        if place() == (0, 0) {
            let (global, shared) = (words.cast::<f32>(), shared![f32; 1]);
            shared.store(0, 0.0);
            global.atomic_add(0, tiny);
            shared.atomic_add(0, tiny);
            assert_eq!((global.load(0), shared.load(0)), (0.0, tiny));

            let outside = AtomicF32::new(tiny);
            outside.fetch_add(f32::MIN_POSITIVE, Relaxed);
            assert_eq!(outside.load(Relaxed), f32::MIN_POSITIVE);
        }
    };
    outcomes(false, kernel).for_each(|outcome| outcome.unwrap());
}
