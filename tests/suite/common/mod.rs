//! What the tests share: their device, seeded data, and assertions.
#![allow(dead_code)]

mod data;
mod layouts;
mod process;

use std::io::Write;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

#[allow(unused_imports)]
pub(crate) use data::{Sample, around, for_each_element, positions, values};
#[allow(unused_imports)]
pub use layouts::{Stored, in_every_layout};
#[allow(unused_imports)]
pub use process::{in_own_process, in_own_process_with};
use warpmat::{Device, Result};

/// A checked simulator of the test's own, or the GPU that all tests share.
pub fn device() -> Device {
    let dev = unchecked_device();
    let seed = std::env::var("WARPMAT_TEST_SEED").map_or(0, |seed| seed.parse().unwrap());
    if dev.is_simulator() { Device::checked_simulator(seed) } else { dev }
}

/// For cases of millions of elements, which the checks would take too long over.
pub fn unchecked_device() -> Device {
    static SHARED: LazyLock<Device> = LazyLock::new(|| Device::from_env().unwrap());
    if SHARED.is_simulator() { Device::simulator() } else { SHARED.clone() }
}

/// As [`device`], but a simulator plans for as many multiprocessors as an H100 has.
pub fn large_device() -> Device {
    let dev = device();
    let h100 = || Device::__simulated_cards(0).find(|&(card, _)| card == "H100").unwrap().1;
    if dev.is_simulator() { h100() } else { dev }
}

/// A device with a queue and a pool of its own, for tests that measure memory.
pub fn private_device() -> Device {
    Device::from_env().unwrap()
}

/// Says that the running test was skipped.
#[allow(clippy::explicit_write, reason = "the harness would capture `eprintln!`")]
pub fn skip(why: &str) {
    let thread = std::thread::current();
    writeln!(std::io::stderr(), "skipped {}: {why}", thread.name().unwrap_or("a test")).unwrap();
}

/// Whether to run a case that takes too long under a sanitizer. If not, says so.
pub fn large_cases() -> bool {
    let wanted = std::env::var_os("WARPMAT_TEST_SMALL").is_none();
    if !wanted {
        skip("WARPMAT_TEST_SMALL leaves out large cases");
    }
    wanted
}

/// `large`, or `small` where there are no [`large_cases`]. Racecheck follows only a few million
/// accesses to shared memory a second.
pub fn large_or<T>(large: T, small: T) -> T {
    if large_cases() { large } else { small }
}

/// Of a matrix that has some thousands of elements for each multiprocessor of `dev`.
pub fn rows_to_fill(dev: &Device, columns: usize) -> usize {
    (if has_few_multiprocessors(dev) { 13_000 } else { 800_000 }) / columns + 1
}

/// Whether a few blocks fill `dev`: the simulator, or a GPU that is told to plan for a small card.
pub fn has_few_multiprocessors(dev: &Device) -> bool {
    dev.is_simulator() || std::env::var("WARPMAT_MULTIPROCESSORS").is_ok_and(|count| count == "3")
}

/// A GPU for a case of many gigabytes, and the turn that keeps two such cases from running at once.
pub fn gpu_for_huge_case() -> Option<(MutexGuard<'static, ()>, Device)> {
    static TURN: Mutex<()> = Mutex::new(());
    if unchecked_device().is_simulator() {
        skip("it needs a GPU");
        return None;
    }
    large_cases().then(|| (TURN.lock().unwrap_or_else(PoisonError::into_inner), private_device()))
}

/// Asserts that the call failed, with all of `words` in its message.
#[track_caller]
pub fn assert_refused<T>(result: Result<T>, words: &[&str]) {
    let Err(error) = result else { panic!("expected an error that says {words:?}") };
    let message = error.to_string();
    assert!(words.iter().all(|word| message.contains(word)), "`{message}` should say {words:?}");
}

/// Asserts that two slices are equal, NaN to NaN too, and shows only the first difference.
#[track_caller]
pub fn assert_same<T: PartialEq + std::fmt::Debug>(
    found: &[T],
    expected: &[T],
    context: impl std::fmt::Debug,
) {
    compare(found, expected, &context);
}

/// Compiled once for each type of element, whatever the context.
#[track_caller]
#[inline(never)]
fn compare<T: PartialEq + std::fmt::Debug>(
    found: &[T],
    expected: &[T],
    context: &dyn std::fmt::Debug,
) {
    assert_eq!(found.len(), expected.len(), "lengths, in {context:?}");
    #[allow(clippy::eq_op, reason = "only NaN differs from itself")]
    let differ = |&i: &usize| {
        found[i] != expected[i] && (found[i] == found[i] || expected[i] == expected[i])
    };
    if let Some(i) = (0..found.len()).find(differ) {
        panic!("element {i} is {:?}, not {:?}, in {context:?}", found[i], expected[i]);
    }
}

/// Asserts that `found` is within `tolerance` of `expected`, or that both are the same NaN or infinity.
#[track_caller]
pub fn assert_close(found: f64, expected: f64, tolerance: f64, context: impl std::fmt::Debug) {
    let is_close = found == expected
        || (found - expected).abs() <= tolerance
        || (found.is_nan() && expected.is_nan());
    assert!(is_close, "{found:e} is not within {tolerance:e} of {expected:e}, in {context:?}");
}

/// Asserts that `call` needs no more scratch than a tenth of its input plus 16 MiB, beside what it
/// returns. `dev` must be a [`private_device`].
#[track_caller]
pub fn assert_little_scratch<T>(
    dev: &Device,
    input_bytes: usize,
    call: impl FnOnce() -> Result<T>,
) {
    dev.synchronize().and_then(|()| dev.reset_peak()).unwrap();
    let _result = call().unwrap();
    let memory = dev.synchronize().and_then(|()| dev.memory()).unwrap();
    let scratch = memory.peak - memory.in_use;
    assert!(
        scratch <= input_bytes / 10 + (16 << 20),
        "{scratch} bytes of scratch for {input_bytes} of input"
    );
}
