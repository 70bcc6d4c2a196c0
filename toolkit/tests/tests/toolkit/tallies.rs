//! Histograms in shared memory, by safe kernels.

use warpmat::{Device, Error, Result, Vector};
use warpmat_toolkit_tests::tallies::*;

use crate::common::{assert_refused, assert_same, device, in_own_process, large_cases};

#[test]
fn counts_are_added_to_the_totals() -> Result<()> {
    let (dev, mut rng) = (device(), fastrand::Rng::with_seed(1));
    let large = if dev.is_simulator() || !large_cases() { [5000, 192] } else { [1 << 24, 1 << 17] };
    for bins in [1, 63, 64, 65, MAX_BINS] {
        for [len, calls] in [[0, 64], [1, 128], [1000, 64], large] {
            let x = Vec::from_iter((0..len).map(|_| rng.u32(..bins as u32)));
            let mut expected = vec![7; bins];
            let mut totals = dev.vector(&expected)?;
            dev.run(count_values::kernel(), [calls], (&mut totals, &dev.vector(&x)?, calls))?;
            x.iter().for_each(|&value| expected[value as usize] += 1);
            assert_same(&totals.to_vec()?, &expected, (bins, len));
        }
    }
    Ok(())
}

#[test]
fn tallies_follow_each_other_and_wrap() -> Result<()> {
    let (dev, [rows, columns]) = (device(), [7, 11]);
    let x = Vec::from_iter((0..77u32).map(|i| i.wrapping_mul(0x9e37_79b9)));
    let (mut sums, mut digits): (Vector<u32>, Vector<u32>) = (dev.zeros([2])?, dev.zeros([10])?);
    let arguments = (&mut sums, &mut digits, &dev.matrix([rows, columns], &x)?);
    let corners = dev.run(in_turn::kernel(), [rows, columns], arguments)?;
    let those = |bins, bin| x.iter().filter(move |&value| value % bins == bin);
    let sum = |parity| those(2, parity).fold(0u32, |sum, &value| sum.wrapping_add(value));
    assert_eq!(sums.to_vec()?, [0, 1].map(sum));
    assert_eq!(digits.to_vec()?, Vec::from_iter((0..10).map(|bin| those(10, bin).count() as u32)));
    let corner = |at: usize| x[at / columns / 3 * 3 * columns + at % columns / 5 * 5];
    assert_eq!(corners.to_vec()?, Vec::from_iter((0..x.len()).map(corner)));
    Ok(())
}

#[test]
fn each_tile_may_have_its_own_totals() -> Result<()> {
    let dev = device();
    let mut totals: Vector<u32> = dev.zeros([4])?;
    dev.run(by_runs::kernel(), [64], (&mut totals, 32))?;
    assert_eq!(totals.to_vec()?, [240, 256, 752, 768]);
    Ok(())
}

#[test]
fn totals_must_fit_and_be_the_same_for_a_tile() -> Result<()> {
    let dev = Device::checked_simulator(0);
    let (mut totals, x): (Vector<u32>, _) = (dev.zeros([MAX_BINS + 1])?, dev.vector(&[0u32])?);
    let too_many = dev.run(count_values::kernel(), [64], (&mut totals, &x, 64));
    assert_refused(too_many, &["at most 300 bins has 301 totals"]);
    assert_refused(dev.run(by_runs::kernel(), [32], (&mut totals, 16)), &["different totals"]);
    Ok(())
}

#[test]
fn a_bin_with_no_total_is_a_fault() {
    // A fault spoils a GPU for the whole process, and is a finding for a sanitizer.
    let fault = || {
        let dev = device();
        let (mut totals, x) = (dev.vector(&[0u32; 5]).unwrap(), dev.vector(&[4u32, 5]).unwrap());
        let launch = dev.run(count_values::kernel(), [64], (&mut totals, &x, 64));
        let outcome = launch.and_then(|_| totals.to_vec());
        if dev.is_simulator() {
            assert_refused(outcome, &["src/tallies.rs", "[5] is out of bounds for shape [5]"]);
        } else {
            assert!(matches!(outcome, Err(Error::Fault { .. })), "{outcome:?}");
        }
    };
    if large_cases() {
        in_own_process(fault);
    }
}

#[test]
#[cfg_attr(not(feature = "cuda"), ignore = "it needs the PTX")]
fn the_counters_are_atomics_in_shared_memory() {
    let entry = count_values::kernel().parts().0.entry().unwrap();
    assert!(!entry.ptx.is_empty());
    assert!(entry.ptx.iter().all(|(.., ptx)| ptx.contains("atom.relaxed.cta.shared.add.u32")));
}
